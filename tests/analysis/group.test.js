import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { open } from 'perf-data';
import { group } from 'perf-data/analysis';
import { exportFile } from 'perf-data/export';
import { sql } from '../support/duckdb.js';
import { example, fixture, fixtureText, scratchDir } from '../support/paths.js';
import { chunked, collect, recordingBytes, recordingPath, traceError } from '../support/reading.js';
import { leave, openStory } from '../support/story.js';

const ALLOCATIONS = fixture('analysis/allocations.data');
const KALLSYMS = { symbols: [fixture('analysis/allocations.kallsyms')], findSymbols: false };
const PERCENTS = [50, 90, 99];
const folder = scratchDir();

/** Loads one event's exported table as `events`. */
async function exported(trace, name) {
  const file = path.join(folder, 'table.parquet');
  writeFileSync(file, Buffer.concat(await collect(exportFile(trace, 'parquet', { name }))));
  await sql(`CREATE OR REPLACE TABLE events AS FROM '${file}'`);
}

const column = (field) => field.replace('$', '');
const lineOf = (values) => values.map(String).join('|');

/** Sums are HUGEINTs, and each percentile is picked by its rank. */
async function duckGroups({ by, sum, stats, every }, start) {
  const keys = [...by.map(column), ...(every ? [`(time - ${start}) // ${every} * ${every}`] : [])];
  const ranked = (field) =>
    PERCENTS.map((p) => `list_sort(list(${field}))[(count(*) * ${p} + 99) // 100]`);
  const values = [
    ...[...keys, 'count(*)'],
    ...sum.map((field) => `sum(${column(field)})`),
    ...stats.map(column).flatMap((field) => [`min(${field})`, ...ranked(field), `max(${field})`]),
  ];
  const selected = values.map((value, i) => `(${value})::VARCHAR AS c${i}`);
  const rows = await sql(`SELECT ${selected} FROM events ${keys.length ? `GROUP BY ${keys}` : ''}`);
  return rows.map((row) => lineOf(Object.values(row))).sort();
}

function linesOf(groups) {
  return groups
    .map(({ by, elapsed, count, sum, stats }) =>
      lineOf([
        ...[...Object.values(by), ...(elapsed === undefined ? [] : [elapsed]), count],
        ...[...Object.values(sum), ...Object.values(stats).flatMap(Object.values)],
      ]),
    )
    .sort();
}

const exits = (values) =>
  openStory(values.map(([id, ret], i) => leave({ time: 1000 + i, cpu: 0, tid: 7 }, id, ret)));

describe('group', () => {
  const TABLES = [
    [
      example('scheduler.data'),
      'sched:sched_switch',
      'prev_comm next_comm',
      'prev_pid next_prio prev_state',
    ],
    [fixture('analysis/syscalls.data'), 'raw_syscalls:sys_exit', '', 'id ret'],
    [ALLOCATIONS, 'kmem:kmalloc', '', 'call_site ptr bytes_req node'],
    [
      recordingPath('s390x-tracepoints-zstd'),
      'sched:sched_switch',
      'next_comm',
      'next_pid prev_prio',
    ],
  ];
  for (const [file, name, texts, integers] of TABLES) {
    it(`agrees with DuckDB on ${name} of ${path.basename(file)}`, async () => {
      const trace = await open(file);
      const [{ time: start }] = trace;
      await exported(trace, name);
      const numbers = [...integers.split(' '), '$cpu', '$tid', '$period', '$time'];
      const questions = fc.record({
        by: fc.shuffledSubarray([...numbers, ...texts.split(' ').filter(Boolean), '$comm'], {
          maxLength: 3,
        }),
        sum: fc.shuffledSubarray(numbers, { maxLength: 2 }),
        stats: fc.shuffledSubarray(numbers, { maxLength: 2 }),
        every: fc.option(fc.bigInt(1n, 50_000_000n), { nil: undefined }),
      });
      const agrees = async (question) => {
        const groups = await group(await open(file), { name }, { ...question, labels: false });
        assert.deepEqual(linesOf(groups), await duckGroups(question, start));
      };
      await fc.assert(fc.asyncProperty(questions, agrees), { seed: 16, numRuns: 15 });
    });
  }

  it('adds any 64-bit integers exactly, as DuckDB does, and puts the largest sum first', async () => {
    const wide = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-3n, 3n));
    const agrees = async (values) => {
      const trace = await exits(values);
      await exported(trace, 'raw_syscalls:sys_exit');
      const question = { by: ['id'], sum: ['ret'], stats: ['ret'] };
      const groups = await group(trace, {}, { ...question, labels: false });
      assert.deepEqual(linesOf(groups), await duckGroups(question));
      assert.ok(groups.slice(1).every(({ sum }, i) => sum.ret <= groups[i].sum.ret));
    };
    const values = fc.array(fc.tuple(fc.nat(3), wide), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    });
    await fc.assert(fc.asyncProperty(values, agrees), { seed: 16, numRuns: 15 });
  });

  it('has exact percentiles up to 4,096 distinct values, and within 1% past that', async () => {
    for (const distinct of [4096, 4097, 9000]) {
      const values = Array.from(
        { length: 9000 },
        (_, i) => BigInt(((i * 7919) % distinct) - 3000) ** 3n,
      );
      const trace = await exits(values.map((value) => [0, value]));
      const [{ stats }] = await group(trace, {}, { stats: 'ret', histograms: true });
      values.sort((a, b) => Number(a - b));
      assert.deepEqual([stats.ret.min, stats.ret.max], [values[0], values.at(-1)]);
      for (const percent of PERCENTS) {
        const wanted = Number(values[(values.length * percent) / 100 - 1]);
        const error = Math.abs(Number(stats.ret[`p${percent}`]) - wanted);
        assert.ok(error <= (distinct > 4096 ? Math.abs(wanted) / 100 : 0), `p${percent}`);
      }
      const isIn = (from, to) => (v) => (from < 0 ? v > from && v <= to : v >= from && v < to);
      for (const { from, to, count } of stats.ret.histogram) {
        assert.equal(count, values.filter(isIn(from, to)).length);
      }
      assert.equal(
        stats.ret.histogram.reduce((sum, { count }) => sum + count, 0),
        values.length,
      );
    }
  });

  it('sums by the labels that perf script prints', async () => {
    const wanted = {};
    const lines = fixtureText('analysis/allocations.script.txt.gz');
    for (const [, site, bytes] of lines.matchAll(/call_site=(\S+) .* bytes_alloc=(\d+)/g)) {
      wanted[site] = (wanted[site] ?? 0n) + BigInt(bytes);
    }
    const groups = await group(
      await open(ALLOCATIONS, KALLSYMS),
      {},
      { by: 'call_site', sum: 'bytes_alloc' },
    );
    const found = groups.map(({ by, sum }) => [by.call_site, sum.bytes_alloc]);
    assert.deepEqual(Object.fromEntries(found), wanted);
  });

  it('adds floats, and every element of an array', async () => {
    const trace = await open(example('eventheader.data'));
    const prices = [...trace].flatMap(
      ({ fields }) => fields.lines?.map((line) => line.price) ?? [],
    );
    const [{ sum, stats }] = await group(trace, {}, { sum: 'lines.price', stats: 'lines.price' });
    assert.equal(
      sum['lines.price'],
      prices.reduce((total, price) => total + price),
    );
    assert.equal(stats['lines.price'].max, Math.max(...prices));
  });

  const SYMBOLS = { symbols: [example('symbols')], findSymbols: false };
  const FILTERED = [
    [example('scheduler.data'), {}, { by: ['prev_state', '$cpu'], every: '150ms' }],
    [example('scheduler.data'), {}, { by: ['comm', '$name'] }],
    [example('profile.data'), SYMBOLS, { by: ['$function', '$binary'], top: 20 }],
    [example('profile.data'), SYMBOLS, { by: '$stack', top: 20 }],
    [ALLOCATIONS, KALLSYMS, { by: ['call_site.function', 'gfp_flags'] }],
    [recordingPath('odd-names'), {}, { by: '$comm' }],
    [recordingPath('minimal-no-time'), {}, { by: '$cpu', every: 1000 }],
    [fixture('analysis/syscalls.data'), {}, { by: ['id', 'ret'], top: 30 }],
    [fixture('analysis/syscalls.data'), {}, { by: 'args', top: 10 }],
    ...'lines.sku lines.length customer.address.city f32 f64 bytes nullInt ip6 badUtf8 bool2 i64 __proto__ $text'
      .split(' ')
      .map((by) => [example('eventheader.data'), {}, { by, top: 10 }]),
  ];
  for (const [file, options, question] of FILTERED) {
    it(`gives a filter for each group by ${question.by} of ${path.basename(file)}`, async () => {
      const trace = await open(file, options);
      const groups = await group(trace, {}, question);
      assert.notEqual(groups.length, 0);
      for (const { where, count } of groups) {
        assert.equal([...trace.events({ where })].length, count, where);
      }
      const total = groups.reduce((sum, { count }) => sum + count, 0);
      if (!question.top) assert.equal(total, [...trace].length);
    });
  }

  it('names threads and counts steps as time order does, from a stream too', async () => {
    for (const name of ['pid-reuse', 'pipe-tracepoints', 'overwrite']) {
      const events = [...(await open(recordingPath(name)))];
      for (const every of [undefined, 5_000_000n]) {
        const wanted = {};
        for (const { comm, time } of events) {
          const key = `${comm ?? null} ${every && (time - events[0].time) / every}`;
          wanted[key] = (wanted[key] ?? 0) + 1;
        }
        for (const source of [recordingPath(name), chunked(recordingBytes(name))]) {
          const groups = await group(await open(source), {}, { by: '$comm', every });
          const keyOf = ({ by, elapsed }) => `${by.$comm} ${every && elapsed / every}`;
          assert.deepEqual(
            Object.fromEntries(groups.map((row) => [keyOf(row), row.count])),
            wanted,
          );
        }
      }
    }
  });

  it('keeps the largest groups of each time step', async () => {
    const trace = await open(example('scheduler.data'));
    const all = await group(trace, {}, { by: '$cpu', every: '0.1' });
    const firsts = all.filter(({ time }, i) => time !== all[i - 1]?.time);
    assert.deepEqual(await group(trace, {}, { by: '$cpu', every: '100ms', top: 1 }), firsts);
    assert.ok(firsts.length > 1 && firsts.slice(1).every(({ time }, i) => time > firsts[i].time));
  });

  it('refuses a wrong question before it uses up a stream', async () => {
    const trace = await open(chunked(recordingBytes('pipe-tracepoints')));
    for (const [options, code, message] of [
      [{ by: 'nxt_pid' }, 'bad-query', /Did you mean next_pid/],
      [{ sum: 'next_comm' }, 'bad-query', /not a number/],
      [{ by: 'next_pid +' }, 'bad-query', /only a field's name/],
      [{ by: Array.from({ length: 16 }, (_, i) => `f${i}`) }, 'bad-query', /at most 15/],
      [{ every: 0 }, 'bad-argument', /length of time/],
      [{ top: -1 }, 'bad-argument', /a count/],
      [{ bye: 'x' }, 'bad-argument', /"bye"/],
    ]) {
      await assert.rejects(group(trace, {}, options), traceError(code, message));
    }
    assert.equal(
      (await group(trace))[0].count,
      [...(await open(recordingPath('pipe-tracepoints')))].length,
    );
    const shop = await open(example('eventheader.data'));
    await assert.rejects(group(shop, {}, { by: 'customer' }), traceError('bad-query', /a struct/));
  });
});
