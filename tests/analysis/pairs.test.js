import assert from 'node:assert/strict';
import { open } from 'perf-data';
import { timeline } from 'perf-data/analysis';
import { exportFile } from 'perf-data/export';
import { cliOutput, runCli } from '../support/cli.js';
import { example, fixture } from '../support/paths.js';
import { collect, recordingPath } from '../support/reading.js';
import { assertSameSpans, pairUp, scriptLines, spansOf } from '../support/spans.js';
import { storyTeller } from '../support/story.js';

const work = fixture('analysis/kernel-work.data');
const openWork = () => open(work, { symbols: [fixture('analysis/kernel-work.kallsyms')] });
const is = (pattern) => (line) => new RegExp(`^${pattern}$`).test(line.event);
const LOCKS = { WRITE: 'rwsem write', READ: 'rwsem read', SPIN: 'spinlock' };

/** Category, start, end, whose it is, and where perf's line has the name. */
const KNOWN = [
  ['irq', 'irq:irq_handler_entry', 'irq:irq_handler_exit', 'cpu', /name=(\S+)/],
  ['irq', 'irq_vectors:.*_entry', 'irq_vectors:.*_exit', 'cpu', /:(\w+)_entry/],
  ['ipi', 'csd:.*_entry', 'csd:.*_exit', 'cpu', /func=(\w+)/],
  ['softirq', 'irq:softirq_entry', 'irq:softirq_exit', 'cpu', /action=(\w+)/],
  ['timer', 'timer:timer_.*entry', 'timer:timer_.*exit', 'cpu', /function=(\S+)/],
  ['timer', 'timer:hrtimer_.*entry', 'timer:hrtimer_.*exit', 'cpu', /function=(\S+)/],
  ['work', 'workqueue:.*start', 'workqueue:.*end', 'tid', /function (\S+)/],
  ['reclaim', '.*reclaim_begin', '.*reclaim_end', 'tid', /mm_vmscan_(\w+)_begin/],
  ['shrinker', '.*slab_start', '.*slab_end', 'tid', / (\S+)/],
  ['compaction', 'compaction:.*begin', 'compaction:.*end', 'tid', /(compaction)/],
];

function expectedKnown(lines) {
  const simple = KNOWN.flatMap(([category, start, end, owner, name]) =>
    pairUp(lines, is(start), is(end), (line) => line[owner]).map(([first, last]) => ({
      ...{ category, name: name.exec(`${first.event} ${first.text}`)[1] },
      ...{ start: first.time, end: last.time, cpu: last.cpu },
      tid: owner === 'tid' ? first.tid : undefined,
    })),
  );
  const waits = new Map();
  const locks = lines.filter(is('lock:.*')).flatMap(({ event, text, time, tid, cpu }) => {
    const key = `${tid} ${text.split(' ')[0]}`;
    const wait = waits.get(key);
    if (event.endsWith('end')) return waits.delete(key) ? [{ ...wait, end: time, cpu }] : [];
    const flags = /flags=(.*)\)/.exec(text)[1];
    const name = flags.includes('MUTEX') ? 'mutex' : LOCKS[flags];
    if (!wait) waits.set(key, { category: 'lock', name, start: time, tid });
    return [];
  });
  return [...simple, ...locks];
}

const { tracepoint, openStory } = await storyTeller([work]);
const at = (time, tid = 5, cpu = 0) => ({ time, tid, cpu });
const brief = ({ all }) => all.map(({ name, start, end }) => `${name} ${start}-${end}`);

describe('known pairs', () => {
  it("agree with perf's text", async () => {
    assertSameSpans(
      (await spansOf(await openWork())).all,
      expectedKnown(scriptLines('kernel-work')),
    );
  });

  it('have the slowest and a histogram for each category, and one for each name', async () => {
    const { spans, categories, all } = await spansOf(await openWork());
    assert.equal(categories.length, 9);
    for (const { category, name, histogram, slowest } of [...spans, ...categories]) {
      const lengths = all
        .filter((span) => span.category === category && span.name === (name ?? span.name))
        .map(({ start, end }) => end - start)
        .sort((a, b) => b - a);
      const binned = histogram.map(({ from, to }) => lengths.filter((n) => n >= from && n < to));
      assert.equal(binned.flat().length, lengths.length);
      assert.deepEqual(
        histogram.map(({ count }) => count),
        binned.map(({ length }) => length),
      );
      if (!slowest) continue;
      assert.deepEqual(
        slowest.map(({ duration }) => duration),
        lengths,
      );
    }
  });

  it("leave interrupts out of a thread's spans", async () => {
    const expected = expectedKnown(scriptLines('kernel-work'));
    for (const [query, isChosen] of [
      [{ tid: 157 }, ({ tid }) => tid === 157],
      [{ cpu: 1 }, ({ cpu }) => cpu === 1],
      [{ where: 'vec == "RCU"', name: 'irq:*' }, ({ name }) => name === 'RCU'],
    ]) {
      assertSameSpans((await spansOf(await openWork(), query)).all, expected.filter(isChosen));
    }
  });

  it('make no spans of an event whose other end is not recorded', async () => {
    assert.equal(await spansOf(await open(recordingPath('perf61-sched'))), undefined);
  });

  it('time the spinlock that a sleeping lock begins with, apart from that lock', async () => {
    const begin = (time, flags) =>
      tracepoint('lock:contention_begin', at(time), { lock_addr: 64, flags });
    const end = (time) => tracepoint('lock:contention_end', at(time, 5, 1), { lock_addr: 64 });
    const trace = await openStory([begin(10, 8), begin(20, 1), end(30), end(40)]);
    assert.deepEqual(brief(await spansOf(trace)), ['rt-mutex 10-40', 'spinlock 20-30']);
  });

  it('give no time across a loss, unless it is on another CPU than an interrupt', async () => {
    const lines = scriptLines('pairs-lost');
    const samples = lines.filter(({ event }) => event !== 'PERF_RECORD_LOST');
    const gaps = lines.filter(is('PERF_RECORD_LOST')).map(({ cpu, time }) => {
      const own = samples.filter((line) => line.cpu === cpu && line.time <= time);
      return { cpu, from: own.at(-2).time, to: own.at(-1).time };
    });
    const { all, spans, unmatched } = await spansOf(
      await open(fixture('analysis/pairs-lost.data')),
    );
    const crossed = ({ start, end }) => gaps.filter(({ from, to }) => start < to && end > from);
    const spoils = (span) => (gap) => span.tid !== undefined || gap.cpu === span.cpu;
    assert.deepEqual(
      all.filter((span) => crossed(span).some(spoils(span))),
      [],
    );
    assert.ok(all.some((span) => crossed(span).length > 0));
    const count = (pattern) => samples.filter(is(pattern)).length;
    const [disk] = spans.filter(({ category }) => category === 'block');
    assert.equal(disk.durations.count + disk.unfinished, count('block:block_rq_issue'));
    assert.ok(unmatched >= count('irq:irq_handler_exit') - count('irq:irq_handler_entry'));
    assert.ok(disk.unfinished > 0 && unmatched > 0);
  });
});

describe('probes', () => {
  it('pair on each thread, through recursion, a longjmp and an entry after the prologue', async () => {
    const lines = scriptLines('probes');
    const calls = (name, end = `${name}__return`, from = lines) =>
      pairUp(from, is(name), is(end), ({ tid }) => tid).map(([first, last]) => {
        return { name, start: first.time, end: last.time, tid: first.tid };
      });
    const { all, spans, unmatched } = await spansOf(await open(fixture('analysis/probes.data')));
    // The first descent is 71 calls deep, and the kernel reports 64 returns. The second is 4 deep.
    const shallow = lines.filter(is('app:descend.*')).slice(-8);
    assertSameSpans(all, [
      ...calls('app:fib'),
      ...calls('app:outer'),
      ...calls('app:open', 'app:opened'),
      ...calls('app:descend', undefined, shallow),
    ]);
    assert.deepEqual(Object.fromEntries(spans.map(({ name, unfinished }) => [name, unfinished])), {
      ...{ 'app:fib': 0, 'app:outer': 0, 'app:open': 0 },
      ...{ 'app:descend': 71, 'app:escape': 4 },
    });
    assert.equal(unmatched, 64);
  });
});

describe('chosen pairs', () => {
  const lines = scriptLines('kernel-work');
  const timers = { start: 'timer:hrtimer_expire_entry', end: 'timer:hrtimer_expire_exit' };
  const times = ([first, last]) => ({ start: first.time, end: last.time });

  it('replace the known ones, and are named by a label', async () => {
    const pairs = [{ ...timers, on: ['hrtimer'], by: 'function' }];
    const keyOf = ({ text }) => text.split(' ')[0];
    assertSameSpans(
      (await spansOf(await openWork(), {}, pairs)).all,
      pairUp(lines, is(timers.start), is(timers.end), keyOf).map((both) => ({
        ...times(both),
        category: 'pair',
        name: `${timers.start} to ${timers.end}: ${/function=(\S+)/.exec(both[0].text)[1]}`,
      })),
    );
  });

  it('go from each event to the next like it, by a text', async () => {
    const start = 'irq:irq_handler_entry';
    assertSameSpans(
      (await spansOf(await openWork(), {}, [{ start, end: start, on: ['name'] }])).all,
      pairUp(lines, is(start), is(start), ({ text }) => text).map(times),
    );
  });

  it('match the text of a star, and nest on a thread', async () => {
    const trace = await open(fixture('analysis/probes.data'));
    const { all } = await spansOf(trace, {}, [{ start: 'app:f*', end: 'app:f*__return' }]);
    assertSameSpans(
      all,
      pairUp(scriptLines('probes'), is('app:fib'), is('app:fib__return'), ({ tid }) => tid).map(
        (both) => ({ ...times(both), name: 'app:fib to app:fib__return' }),
      ),
    );
  });

  it('compare fields of different names', async () => {
    const pairs = [{ start: 'irq:softirq_entry', end: 'irq:irq_handler_exit', on: ['vec=irq'] }];
    const trace = await openStory([
      tracepoint(pairs[0].start, at(10), { vec: 1 }),
      tracepoint(pairs[0].start, at(20), { vec: 1 }),
      tracepoint(pairs[0].end, at(30), { irq: 2 }),
      tracepoint(pairs[0].end, at(40, 6, 1), { irq: 1 }),
      tracepoint(pairs[0].end, at(50), { irq: 1 }),
    ]);
    const { all, unfinished, unmatched } = await spansOf(trace, {}, pairs);
    assertSameSpans(all, [{ start: 20, end: 40, tid: 5 }]);
    assert.deepEqual([unfinished, unmatched], [1, 2]);
  });

  it("give EventHeader's own spans when paired by activity", async () => {
    const trace = await open(example('eventheader.data'));
    const own = (await spansOf(trace, { name: 'Demo_Web:*' })).all;
    const pairs = [{ start: 'Demo_Web:*Start', end: 'Demo_Web:*Stop', on: ['$activity'] }];
    assertSameSpans(
      (await spansOf(trace, {}, pairs)).all,
      own.map(({ start, end, tid }) => ({ start, end, tid })),
    );
  });

  it('keep the newest starts when ends do not come', async () => {
    const count = 250_010;
    const start = Buffer.from(tracepoint(timers.start, at(1), { hrtimer: 0x7777 }));
    const place = start.indexOf(Buffer.from([0x77, 0x77]));
    const starts = Buffer.alloc(count * start.length, start);
    for (let i = 0; i < count; i++) starts.writeUInt32LE(i, i * start.length + place);
    const end = (hrtimer) => tracepoint(timers.end, at(2), { hrtimer });
    const trace = await openStory([starts, end(0), end(125_000), end(count - 1)]);
    const { all, unfinished, unmatched } = await spansOf(trace, {}, [
      { ...timers, on: ['hrtimer'] },
    ]);
    assert.deepEqual([all.length, unfinished, unmatched], [2, count - 2, 1]);
    assert.equal(trace.warnings.find(({ code }) => code === 'too-many-open-spans').count, 125_000);
  });

  it('are flags of the commands, which name a mistake', () => {
    const pair = ['--pair', `${timers.start},${timers.end}`];
    const count = lines.filter(is(timers.end)).length;
    const { spans } = JSON.parse(cliOutput(['report', work, '--json', ...pair, '--on', 'hrtimer']));
    assert.deepEqual(
      spans.spans.map(({ durations }) => durations.count),
      [count],
    );
    const chrome = cliOutput(['export', work, '-f', 'chrome', ...pair, '--on', '$cpu']);
    assert.equal(JSON.parse(chrome).traceEvents.filter(({ ph }) => ph === 'b').length, count);
    for (const [flags, message] of [
      [
        [...pair, '--on', 'now'],
        /cannot use now of timer:hrtimer_expire_exit. It can use hrtimer,/,
      ],
      [['--pair', `${timers.start},nothing`], /names nothing, but the recording has no such/],
      [['--pair', timers.start], /takes two events/],
      [['--on', 'hrtimer'], /--on needs a --pair/],
    ]) {
      const { status, stderr } = runCli(['report', work, ...flags]);
      assert.notEqual(status, 0);
      assert.match(stderr, message);
    }
  });
});

describe('the tracks of spans', () => {
  const recordings = [work, fixture('analysis/probes.data'), fixture('analysis/pairs-lost.data')];

  it("are a CPU's, a disk's or a thread's on the timeline, and hold every span whole", async () => {
    for (const path of recordings) {
      const trace = await open(path);
      const drawn = await timeline(trace);
      const placed = drawn.tracks
        .filter(({ kind }) => kind === 'spans')
        .flatMap(({ id, name, thread, cpu }) =>
          Array.from(drawn.intervals(id), ({ start, duration }) => ({
            ...{ start: Number(start), end: Number(start) + duration },
            owner: name ?? (thread ? `thread ${thread.tid}` : `CPU ${cpu}`),
          })),
        );
      const ownerOf = ({ category, name, tid, cpu }) =>
        category.startsWith('block') ? `Disk ${name}` : tid ? `thread ${tid}` : `CPU ${cpu}`;
      const { all } = await spansOf(trace);
      assertSameSpans(
        all.map((span) => ({ ...span, owner: ownerOf(span) })),
        placed,
      );
    }
  });

  it('are named rows whose slices nest, or asynchronous pairs, in the chrome export', async () => {
    for (const path of recordings) {
      const trace = await open(path);
      const { traceEvents } = JSON.parse(Buffer.concat(await collect(exportFile(trace, 'chrome'))));
      const named = (what, pid, tid) =>
        traceEvents.find((entry) => entry.name === what && entry.pid === pid && entry.tid === tid)
          .args.name;
      const nanoseconds = (microseconds) => Math.round(microseconds * 1000);
      const found = traceEvents
        .filter(({ ph, cat }) => ph === 'b' || (ph === 'X' && cat !== 'lost'))
        .map(({ ph, ts, dur, id, pid, tid, cat, name }) => {
          const last = ph === 'b' && traceEvents.find((end) => end.ph === 'e' && end.id === id);
          const end = last ? nanoseconds(last.ts) : nanoseconds(ts) + nanoseconds(dur);
          const row = named(last ? 'process_name' : 'thread_name', pid, tid);
          return { category: cat, name, start: nanoseconds(ts), end, row, isSlice: !last };
        });
      const rowOf = ({ category, name, tid, cpu }) => {
        if (category.startsWith('block')) return `Disk ${name}`;
        return tid ? `${tid} spans` : `Interrupts on CPU ${cpu}`;
      };
      assertSameSpans(
        found.map((span) => ({ ...span, row: span.row.replace(/^.* (\d+ spans)$/, '$1') })),
        (await spansOf(trace)).all.map((span) => {
          const { category, name, start, end } = span;
          return { category, name, start, end, row: rowOf(span) };
        }),
      );
      const slices = found.filter(({ isSlice }) => isSlice);
      const crosses = (a, b) =>
        a.row === b.row && a.start < b.start && b.start < a.end && a.end < b.end;
      assert.ok(!slices.some((a) => slices.some((b) => crosses(a, b))));
    }
  });
});
