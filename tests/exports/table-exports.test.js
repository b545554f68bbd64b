import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import fc from 'fast-check';
import { open } from 'perf-data';
import { exportDataset, exportFile, exportFiles } from 'perf-data/export';
import { sql } from '../support/duckdb.js';
import { openEvents } from '../support/eventheader-recording.js';
import { save } from '../support/exports.js';
import { counted } from '../support/pack.js';
import { example, scratchDir } from '../support/paths.js';
import { randomSeries } from '../support/random-events.js';
import { assertSameList, collect, recordingPath, traceError } from '../support/reading.js';
import { leave, openStory, rename } from '../support/story.js';
import { FEATURE, Writer } from '../support/writer.js';

const RESERVED =
  /^(time|wall_time|wall_ns|cpu|pid|tid|comm|period|ip|callchain|(related_)?activity|event|host)$/i;

const hex = (bytes) =>
  Buffer.from(bytes)
    .toString('hex')
    .toUpperCase()
    .replace(/..(?!$)/g, '$& ');

/** A value in a form that does not depend on who read it. */
function plain(value) {
  if (value === null || value === undefined) return null;
  if (typeof value !== 'object') return String(value);
  if (value instanceof Uint8Array) return hex(value);
  if (
    Array.isArray(value) ||
    (value.toArray?.length === 0 && value.type) ||
    ArrayBuffer.isView(value)
  ) {
    return Array.from(value, plain);
  }
  return Object.values(value.toJSON?.() ?? value).map(plain);
}

/** The digits of a 32-bit float give it back only as a 32-bit float. */
function widened(got, wanted) {
  if (Array.isArray(got)) return got.map((item, i) => widened(item, wanted?.[i]));
  if (got === '-0') return '0';
  return /[.e]/.test(got) && String(Math.fround(got)) === wanted ? wanted : got;
}

/** A cell of CSV, as `plain` gives the other formats' values. */
function fromCsv(cell, wanted) {
  if (cell === null) return wanted === '' ? '' : null;
  if (!Array.isArray(wanted)) return cell.replace(/^'/, '');
  const quoted = cell.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.e+-]*)/g, (all, digits) =>
    digits ? `"${all}"` : all,
  );
  return plain(JSON.parse(quoted));
}

const READERS = {
  csv: (file) =>
    sql(
      `FROM read_csv('${file}', header = true, all_varchar = true, delim = ',', quote = '"', escape = '"', allow_quoted_nulls = false)`,
    ),
  arrow: (file) =>
    tableFromIPC(readFileSync(file))
      .toArray()
      .map((row) => row.toJSON()),
  parquet: (file) => sql(`FROM read_parquet('${file}')`),
};

function columnsOf(event) {
  const { time, cpu, pid, tid, comm, period, ip, callchain, fields } = event;
  const named = Object.entries(fields).map(([name, value]) => [
    RESERVED.test(name) ? `${name}#2` : name || '_',
    value,
  ]);
  const columns = {
    time,
    cpu,
    pid,
    tid,
    comm,
    period,
    ip,
    callchain,
    ...Object.fromEntries(named),
  };
  // This one is recorded as 2, which a column of booleans cannot hold.
  return 'bool2' in columns ? { ...columns, bool2: true } : columns;
}

describe('tables', () => {
  const recordings = [
    'zstd-tracepoints',
    'odd-names',
    'minimal-no-time',
    's390x-cpu-clock',
    'armhf-tracepoints-zstd',
  ]
    .map(recordingPath)
    .concat(example('eventheader.data'));
  for (const [format, read] of Object.entries(READERS)) {
    for (const recording of recordings) {
      it(`as ${format} hold every value of ${path.basename(recording)}`, async () => {
        const trace = await open(recording);
        const names = new Set(Array.from(trace, ({ name }) => name));
        assert.equal((await save(exportFiles(trace, format))).length, names.size);
        for (const name of names) {
          const [file] = await save(exportFiles(trace, format, { name }));
          const rows = await read(file);
          const events = Array.from(trace.events({ name }), columnsOf);
          assert.equal(rows.length, events.length);
          // Both readers lose a column with this name when they make objects of rows.
          for (const key of Object.keys(events[0]).filter((column) => column !== '__proto__')) {
            const wanted = events.map((event) => plain(event[key]));
            const got = rows.map((row, i) =>
              format === 'csv'
                ? widened(fromCsv(row[key] ?? null, wanted[i]), wanted[i])
                : plain(row[key]),
            );
            assert.deepEqual(got, wanted, `${name} ${key}`);
          }
        }
      });
    }

    it(`as ${format} keep 64-bit values and their order over many chunks`, async () => {
      const edges = [
        0n,
        -1n,
        2n ** 32n,
        -(2n ** 32n),
        2n ** 53n + 1n,
        2n ** 63n - 1n,
        -(2n ** 63n),
      ];
      const values = [
        ...edges,
        ...fc.sample(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), { seed: 1, numRuns: 993 }),
      ];
      const results = Array.from({ length: 70_000 }, (_, i) => values[i % values.length]);
      const records = results.map((ret, i) => leave({ time: i + 1, tid: 7, cpu: 0 }, 0, ret));
      const [file] = await save(exportFiles(await openStory(records), format));
      assertSameList(
        (await read(file)).map(({ ret }) => String(ret)),
        results.map(String),
      );
    });
  }

  it('as parquet keep times of any size, in any order', async () => {
    const times = [5n, 2n ** 64n - 2n, 1n, 2n ** 63n, 2n ** 63n - 1n, 2n ** 53n + 1n];
    const trace = await openStory(times.map((time) => leave({ time, tid: 7, cpu: 0 }, 0)));
    const [file] = await save(exportFiles(trace, 'parquet', { order: 'file' }));
    assert.deepEqual(
      (await READERS.parquet(file)).map(({ time }) => time),
      times,
    );
  });

  it('as parquet hold the nested fields of random events', async () => {
    const holds = async (events) => {
      const trace = await openEvents(...events);
      const read = async (format) => {
        const [file] = await save(exportFiles(trace, format));
        return (await READERS[format](file)).map(plain);
      };
      assert.deepEqual(await read('parquet'), await read('arrow'));
    };
    // Both readers lose a member with this name.
    const series = randomSeries.filter(
      ([{ fields }]) => !JSON.stringify(fields, ['name', 'members']).includes('__proto__'),
    );
    await fc.assert(fc.asyncProperty(series, holds), { seed: 5, numRuns: 60 });
  });

  it('as parquet hold runs of any length, and state their true bounds', async () => {
    const value = fc.oneof(fc.bigInt(-3n, 3n), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n));
    const runs = fc.array(fc.tuple(value, fc.integer({ min: 1, max: 20 })), {
      minLength: 1,
      maxLength: 300,
      size: 'max',
    });
    const holds = async (pairs) => {
      const results = pairs.flatMap(([ret, length]) => Array(length).fill(ret));
      const records = results.map((ret, i) => leave({ time: 1 + i * i, tid: 7, cpu: 0 }, 0, ret));
      const [file] = await save(exportFiles(await openStory(records), 'parquet'));
      assertSameList(
        (await READERS.parquet(file)).map(({ time, ret }) => `${time} ${ret}`),
        results.map((ret, i) => `${1 + i * i} ${ret}`),
      );
      const sorted = BigInt64Array.from(results).sort();
      assert.deepEqual(
        await sql(`SELECT stats_min_value AS least, stats_max_value AS greatest
          FROM parquet_metadata('${file}') WHERE path_in_schema = 'ret'`),
        [{ least: String(sorted[0]), greatest: String(sorted.at(-1)) }],
      );
    };
    await fc.assert(fc.asyncProperty(runs, holds), { seed: 5, numRuns: 15 });
  });

  it('are typed', async () => {
    const trace = await open(recordingPath('s390x-tracepoints-zstd'));
    const query = { name: 'raw_syscalls:sys_enter' };
    const [first] = trace.events(query);
    const [parquet] = await save(exportFiles(trace, 'parquet', query));
    const types = Object.fromEntries(
      (await sql(`DESCRIBE FROM '${parquet}'`)).map((row) => [row.column_name, row.column_type]),
    );
    assert.deepEqual(
      [types.time, types.wall_time, types.pid, types.comm, types.id, types.args],
      ['UBIGINT', 'TIMESTAMP', 'INTEGER', 'VARCHAR', 'BIGINT', 'UBIGINT[]'],
    );
    const [row] = await sql(`SELECT wall_ns, epoch_us(wall_time) AS us FROM '${parquet}' LIMIT 1`);
    assert.deepEqual(row, { wall_ns: first.wallTime, us: first.wallTime / 1000n });
    const [{ count }] = await sql(
      `SELECT count(*) AS count FROM '${parquet}' WHERE ip = ${first.ip}`,
    );
    assert.equal(Number(count), [...trace.events(query)].length);
    const [arrow] = await save(exportFiles(trace, 'arrow', query));
    const column = tableFromIPC(readFileSync(arrow)).getChild('wall_time');
    assert.deepEqual(
      [`${column.type}`, column.data[0].values[0]],
      ['Timestamp<NANOSECOND, UTC>', first.wallTime],
    );
    const [csv] = await save(exportFiles(trace, 'csv', query));
    assert.deepEqual(
      (await READERS.csv(csv)).map(({ wall_time }) => wall_time),
      Array.from(trace.events(query), ({ time }) => trace.clock.toISOString(time)),
    );
  });

  it('as csv have the shortest digits of each float, and the sign of zero', async () => {
    const trace = await open(example('eventheader.data'));
    const query = { name: 'Demo_Edge:Floats' };
    const csv = String(Buffer.concat(await collect(exportFile(trace, 'csv', query))));
    assert.ok(csv.includes(',"[0,-0,""NaN"",""Infinity"",""-Infinity"",1e+308,5e-324,0.1,'), csv);
    assert.ok(csv.includes(',"[0.1,""NaN"",3.4028235e+38,1e-45,16777216]"'), csv);
  });

  it('are refused of what is not a trace', async () => {
    const trace = await open(example('scheduler.data'));
    const calls = [exportFile('perf.data', 'csv'), exportDataset([trace]), exportDataset()];
    for (const call of calls) await assert.rejects(collect(call), { code: 'bad-argument' });
  });

  it('as csv have no cell that a spreadsheet would run', async () => {
    const names = [
      '=1+1',
      '+1',
      '-A1',
      '@SUM(A1)',
      '\t=1',
      ' =1',
      '\r=1',
      "'=1",
      '＝1',
      'a b 12',
      'x;y',
      'a\n"b",',
    ];
    const records = names.flatMap((name, i) => [
      rename(1, i + 1, name),
      leave({ time: i + 2, tid: i + 1, cpu: 0 }, 0, -5),
    ]);
    const [file] = await save(exportFiles(await openStory(records), 'csv'));
    const rows = await READERS.csv(file);
    for (const { comm } of rows) assert.doesNotMatch(comm, /^(\s*[=+\-@＝]|[\t\r])/);
    assert.deepEqual(
      rows.map(({ comm }) => comm.replace(/^'/, '')),
      names,
    );
    assert.equal(rows[0].ret, '-5');
  });

  it('go to one file only when there is one', async () => {
    const trace = await open(example('scheduler.data'));
    await assert.rejects(
      collect(exportFile(trace, 'csv')),
      traceError('bad-argument', /one table/),
    );
    await assert.rejects(collect(exportFile(trace, 'csv', { tid: 5e6 })), traceError('no-events'));
    await assert.rejects(collect(exportFile(trace, 'xml')), traceError('bad-argument', /parquet/));
  });
});

/** A recording with a sample of a tracepoint for each of `names`, all with one field. */
function openNamed(names, { host = 'h', field = 'int x', size = 4, value = 1 } = {}) {
  const attrs = names.map((_, i) => ({
    type: 2,
    config: i + 1,
    ids: [i + 1],
    sample: ['identifier', 'tid', 'time', 'raw'],
  }));
  const writer = new Writer({ attrs });
  const raw = Buffer.alloc(8);
  raw.writeBigInt64LE(BigInt(value));
  const formats = names.map((name, i) => ({
    name: `events/s/e${i}/format`,
    bytes: Buffer.from(
      `name: ${name}\nID: ${i + 1}\nformat:\n\n\tfield:${field};\toffset:0;\tsize:${size};\tsigned:1;\n\nprint fmt: ""\n`,
    ),
  }));
  const samples = names.map((_, attr) => writer.sample({ attr, time: 1 + attr, raw }));
  return open(writer.file(samples, { [FEATURE.hostname]: counted(host) }), { formats });
}

describe("tables' names", () => {
  const names = ['../../up', '/etc/x', '..\\w', 'a', 'A', 'a/b', 'a_b', '%2F=.', 'é'.repeat(300)];

  it('stay in the folder, and apart', async () => {
    const pieces = await collect(exportFiles(await openNamed(names), 'csv'));
    for (const piece of pieces) assert.match(piece.path, /^\w[\w-]{0,130}(\.\d)?\.csv$/);
    assert.equal(new Set(pieces.map((piece) => piece.path.toLowerCase())).size, names.length);
  });

  it('come back from the partitions of a dataset', async () => {
    const folder = scratchDir();
    const trace = await openNamed(names, { host: '../../h=1' });
    const files = await save(exportDataset([{ trace, name: '../x' }]), folder);
    for (const file of files)
      assert.match(path.relative(folder, file), /^event=[^/\\]+.host=[^/\\]+.[\w.-]+$/);
    const rows = await sql(`SELECT event, host FROM '${folder}/*/*/*.parquet' ORDER BY time`);
    assert.equal(rows.length, names.length);
    assert.deepEqual(
      rows.slice(0, -1),
      names.slice(0, -1).map((name) => ({ event: `s:${name}`, host: '../../h=1' })),
    );
  });
});

describe('a dataset', () => {
  const read = (folder, event) =>
    `read_parquet('${folder}/event=${event}/*/*.parquet', hive_partitioning = true, union_by_name = true)`;

  it('holds the events of several machines, with wall time where it is known', async () => {
    const names = ['s390x-tracepoints-zstd', 'armhf-tracepoints-zstd', 'zstd-tracepoints'];
    const traces = await Promise.all(names.map((name) => open(recordingPath(name))));
    const folder = scratchDir();
    await save(exportDataset(traces.map((trace, i) => ({ trace, host: `h${i}` }))), folder);
    const wanted = traces.map((trace, i) => {
      const events = [...trace.events({ name: 'sched:sched_switch' })];
      const idle = BigInt(events.filter(({ fields }) => fields.next_pid === 0).length);
      return {
        host: `h${i}`,
        count: BigInt(events.length),
        idle,
        first: events[0].wallTime ?? null,
      };
    });
    const rows =
      await sql(`SELECT host, count(*) AS count, count_if(next_pid = 0) AS idle, min(wall_ns) AS first
      FROM ${read(folder, 'sched%3Asched_switch')} GROUP BY host ORDER BY host`);
    assert.deepEqual(rows, wanted);
    assert.ok(wanted[0].first && !wanted[2].first);
  });

  it('stays queryable where kernels differ in their fields', async () => {
    const folder = scratchDir();
    const kernels = [
      { host: 'a' },
      { host: 'b', field: 'long x', size: 8, value: 2n ** 60n + 1n },
      { host: 'c', field: 'int y' },
    ];
    const recordings = await Promise.all(
      kernels.map(async (kernel) => ({ trace: await openNamed(['e'], kernel) })),
    );
    await save(exportDataset(recordings), folder);
    assert.deepEqual(await sql(`SELECT x, y FROM ${read(folder, 's%3Ae')} ORDER BY host`), [
      { x: 1n, y: null },
      { x: 2n ** 60n + 1n, y: null },
      { x: null, y: 1n },
    ]);
  });
});
