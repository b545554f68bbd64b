import assert from 'node:assert/strict';
import { createReadStream } from 'node:fs';
import fc from 'fast-check';
import { open } from 'perf-data';
import { analyze, timeline } from 'perf-data/analysis';
import { example } from '../support/paths.js';
import { recordingPath, traceError } from '../support/reading.js';
import { enter, leave, lost, openStory, swap, wake } from '../support/story.js';

const endOf = ({ start, duration }) => start + BigInt(duration);

function countBy(items, key) {
  const counts = new Map();
  for (const item of items) counts.set(item[key], (counts.get(item[key]) ?? 0) + 1);
  return counts;
}

/** Viewports from a nanosecond to more than the whole recording. */
function viewports({ from, to }) {
  const moment = fc.bigInt(from - 1000n, to);
  const span = fc.integer({ min: 0, max: 40 }).chain((bits) => fc.bigInt(1n, 1n << BigInt(bits)));
  return fc
    .tuple(moment, span, fc.integer({ min: 1, max: 900 }))
    .map(([start, size, width]) => ({ from: start, to: start + size, width }));
}

const pixelOf = (time, { from, to, width }) =>
  Number(((time - from) * BigInt(width)) / (to - from));

describe('the overview', () => {
  for (const name of ['zstd-tracepoints', 'eventheader-collect-circular', 'odd-names']) {
    it(`counts the events of ${name}`, async () => {
      const trace = await open(recordingPath(name));
      const events = [...trace];
      const { overview } = await analyze(trace);
      const counts = (list, key) => {
        const sums = new Map();
        for (const row of list) sums.set(row[key], (sums.get(row[key]) ?? 0) + row.count);
        return sums;
      };
      assert.equal(overview.count, events.length);
      assert.deepEqual(counts(overview.events, 'name'), countBy(events, 'name'));
      const known = (key) => events.filter((event) => event[key] >= 0);
      assert.deepEqual(counts(overview.cpus, 'cpu'), countBy(known('cpu'), 'cpu'));
      assert.deepEqual(counts(overview.threads, 'tid'), countBy(events, 'tid'));
      assert.deepEqual(counts(overview.processes, 'pid'), countBy(events, 'pid'));
      assert.deepEqual([overview.start, overview.end], [events[0].time, events.at(-1).time]);
    });
  }

  it('keeps the processes of one pid apart', async () => {
    const { overview } = await analyze(await open(recordingPath('pid-reuse')));
    const lives = overview.processes.filter(({ pid }) => pid === 20001);
    assert.ok(new Set(lives.map(({ comm }) => comm)).size > 1);
  });

  it('counts lost events once', async () => {
    const trace = await open(recordingPath('lost-events'));
    const { overview } = await analyze(trace);
    assert.equal(overview.lost, trace.warnings.find(({ code }) => code === 'lost-samples').count);
  });

  it('invents no time or CPU for samples that have none', async () => {
    const drawn = await timeline(await open(recordingPath('minimal-no-time')));
    const { count, start, end, cpus } = drawn.analysis.overview;
    assert.deepEqual([count, start, end, cpus], [428, undefined, undefined, []]);
    assert.deepEqual([drawn.tracks, drawn.from, drawn.to], [[], 0n, 0n]);
  });

  it('is the same from a stream', async () => {
    const file = recordingPath('zstd-pipe');
    const streamed = await analyze(await open(createReadStream(file, { highWaterMark: 999 })));
    assert.deepEqual(streamed, await analyze(await open(file)));
  });
});

describe('spans', () => {
  it('pair start and stop events by activity id', async () => {
    const trace = await open(example('eventheader.data'));
    const [starts, wanted] = [new Map(), []];
    for (const event of trace) {
      const { opcode, activity } = event.header;
      const start = starts.get(activity);
      if (opcode === 1) starts.set(activity, event);
      if (opcode === 2) wanted.push([start.name, start.tid, start.time, event.time].join());
    }
    const drawn = await timeline(trace, {}, { slowest: 1000 });
    const text = (span) => [span.name, span.thread.tid, span.start, endOf(span)].join();
    const tracks = drawn.tracks.filter(({ kind }) => kind === 'spans');
    assert.equal(wanted.length, 275);
    assert.deepEqual(drawn.analysis.spans.slowest.map(text).sort(), wanted.sort());
    assert.deepEqual(tracks.flatMap(({ id }) => [...drawn.intervals(id)].map(text)).sort(), wanted);
  });

  it('count the ends whose beginnings were overwritten', async () => {
    const trace = await open(recordingPath('eventheader-collect-circular'));
    const { spans, unmatched } = (await analyze(trace)).spans;
    const opcodes = countBy(
      [...trace].map(({ header }) => header),
      'opcode',
    );
    const sum = (read) => spans.reduce((total, span) => total + read(span), 0);
    const paired = sum(({ durations }) => durations?.count ?? 0);
    assert.ok(unmatched > 0);
    assert.equal(paired + unmatched, opcodes.get(2));
    assert.equal(paired + sum(({ unfinished }) => unfinished), opcodes.get(1));
  });
});

describe('the timeline', () => {
  let events;
  let drawn;
  before(async () => {
    const trace = await open(recordingPath('zstd-tracepoints'));
    events = [...trace];
    drawn = await timeline(trace);
  });

  it('has the samples of each pixel', () => {
    const tracks = drawn.tracks.filter(({ kind }) => kind === 'events');
    const property = fc.property(fc.constantFrom(...tracks), viewports(drawn), (track, view) => {
      const wanted = new Uint32Array(view.width);
      for (const { time, cpu, tid } of events) {
        const isOwn = (track.cpu ?? cpu) === cpu && (track.thread?.tid ?? tid) === tid;
        if (isOwn && time >= view.from && time < view.to) wanted[pixelOf(time, view)]++;
      }
      assert.deepEqual(drawn.density(track.id, view), wanted);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('draws each interval in view once, in slices that never overlap', () => {
    const tracks = drawn.tracks.filter(({ kind }) => kind !== 'events');
    const property = fc.property(fc.constantFrom(...tracks), viewports(drawn), ({ id }, view) => {
      const inView = [...drawn.intervals(id)].filter(
        (interval) =>
          interval.start < view.to && (endOf(interval) > view.from || interval.start === view.from),
      );
      assert.deepEqual([...drawn.intervals(id, view)], inView);
      const { length, left, right, count, fill } = drawn.slices(id, view);
      let first = 0;
      for (let i = 0; i < length; i++) {
        assert.ok(left[i] >= (right[i - 1] ?? 0) && left[i] < right[i] && right[i] <= view.width);
        assert.ok(Math.abs(left[i] - Math.max(pixelOf(inView[first].start, view), 0)) <= 1);
        assert.ok(fill[i] >= 0 && fill[i] <= 1);
        first += count[i];
      }
      assert.equal(first, inView.length);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('labels a pixel by what fills it, and finds the interval at a time', async () => {
    const at = (time) => ({ time: 2 ** 32 + time, tid: 7, cpu: 0 });
    const records = [enter(at(-10), 0), leave(at(-5), 0), enter(at(10), 1), leave(at(55), 1, -9)];
    const story = await timeline(await openStory(records));
    const { id } = story.tracks.find(({ kind }) => kind === 'syscalls');
    const time = (offset) => BigInt(at(offset).time);
    const { label, count, fill } = story.slices(id, { from: time(-10), to: time(90), width: 1 });
    assert.deepEqual([story.labels[label[0]], count[0], fill[0]], ['write', 2, 0.5]);
    assert.deepEqual(
      [...story.density(0, { from: time(-50), to: time(100), width: 3 })],
      [2, 1, 1],
    );
    assert.equal(story.at(id, time(20)).error, 'EBADF');
    assert.equal(story.at(id, time(0)), undefined);
    assert.equal(story.at(id, time(0), 100).name, 'read');
  });

  it('shows where events were lost', async () => {
    const trace = await open(recordingPath('lost-events'));
    const lossy = await timeline(trace);
    const gaps = [...lossy.intervals(lossy.tracks.find(({ kind }) => kind === 'lost').id)];
    const records = [...trace.records({ name: 'lost' })];
    assert.deepEqual(
      gaps.map(({ lost }) => BigInt(lost)),
      records.map(({ fields }) => fields.lost),
    );
    for (const { time } of trace) {
      assert.ok(!gaps.some((gap) => gap.start < time && time < endOf(gap)));
    }
  });

  it('refuses a wrong track or viewport, and any use after close()', async () => {
    const view = { from: drawn.from, to: drawn.to, width: 10 };
    for (const wrong of [
      { width: 0 },
      { width: 1e6 },
      { to: view.from },
      { from: -1n },
      { from: 1 },
    ]) {
      assert.throws(() => drawn.density(0, { ...view, ...wrong }), traceError('bad-argument'));
    }
    assert.throws(() => drawn.slices(0, view), traceError('bad-argument', /density/));
    assert.throws(() => drawn.at(1e6, 0n), traceError('bad-argument'));
    const other = await timeline(await open(example('scheduler.data')));
    other.close();
    assert.throws(() => other.density(0, view), traceError('closed'));
  });
});

describe('several tracks of a timeline', () => {
  let drawn;
  before(async () => {
    drawn = await timeline(await open(recordingPath('zstd-tracepoints')));
  });
  const ids = (tracks) => tracks.map(({ id }) => id);
  const some = (isWanted) => fc.subarray(drawn.tracks.filter(isWanted));
  const overlap = (interval, from, to) =>
    Math.max(
      0,
      Math.min(Number(to - interval.start), interval.duration) -
        Math.max(0, Number(from - interval.start)),
    );
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

  it('add up to the time that they are busy in each pixel', () => {
    const tracks = some(({ kind }) => kind !== 'events');
    const property = fc.property(tracks, viewports(drawn), (chosen, wide) => {
      const view = { ...wide, to: wide.to + 9n, width: 1 + (wide.width % 9) };
      const busy = chosen
        .flatMap(({ id }) => [...drawn.intervals(id, view)])
        .filter(({ kind }) => ['running', 'syscall', 'span'].includes(kind));
      const width = BigInt(view.width);
      const edge = (x) => view.from + ((view.to - view.from) * BigInt(x) + width - 1n) / width;
      for (const [x, load] of drawn.load(ids(chosen), view).entries()) {
        const time = sum(busy.map((interval) => overlap(interval, edge(x), edge(x + 1))));
        assert.ok(Math.abs(load - time / Number(edge(x + 1) - edge(x))) < 1e-5);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('are active where they have a sample, or an interval other than sleep', () => {
    const isActive = ({ id, kind }, view) =>
      kind === 'events'
        ? drawn.density(id, view).some(Boolean)
        : [...drawn.intervals(id, view)].some(({ kind }) => !/sleeping|unknown/.test(kind));
    const property = fc.property(viewports(drawn), (view) => {
      const wanted = drawn.tracks.map((track) => Number(isActive(track, view)));
      assert.deepEqual([...drawn.active(view)], wanted);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('have the totals that an analysis of the range gives', async () => {
    const third = (drawn.to - drawn.from) / 3n;
    const range = { from: drawn.from + third, to: drawn.to - third };
    const { scheduling, overview } = await analyze(
      await open(recordingPath('zstd-tracepoints')),
      range,
    );
    const totals = drawn.totals(ids(drawn.processes.flatMap(({ tracks }) => tracks)), range);
    const brief = (threads) =>
      threads
        .filter(({ running }) => running)
        .map(({ tid, running, runnable, sleeping, blocked }) => [
          tid,
          running,
          runnable,
          sleeping,
          blocked,
        ]);
    assert.ok(brief(totals.threads).length > 1);
    assert.deepEqual(brief(totals.threads), brief(scheduling.threads));
    assert.equal(totals.events, overview.count);
    const calls = drawn.tracks
      .filter(({ kind }) => kind === 'syscalls')
      .flatMap(({ id }) => [...drawn.intervals(id, range)]);
    assert.ok(calls.length > 0);
    assert.equal(sum(totals.syscalls.map(({ count }) => count)), calls.length);
    assert.equal(
      sum(totals.syscalls.map(({ duration }) => duration)),
      sum(calls.map((call) => overlap(call, range.from, range.to))),
    );
  });

  it('come by process, with the longest running first and the idle task last', () => {
    const { processes, tracks } = drawn;
    assert.deepEqual(
      processes.flatMap((process) => process.tracks),
      tracks.filter(({ thread }) => thread),
    );
    for (const { pid, tracks: own } of processes)
      assert.ok(own.every(({ thread }) => thread.pid === pid));
    const running = processes.map((process) =>
      sum(process.tracks.filter(({ kind }) => kind === 'states').map(({ busy }) => busy)),
    );
    assert.deepEqual(
      running,
      running.toSorted((a, b) => b - a),
    );
    assert.equal(processes.at(-1).pid, 0);
  });

  it('hold every span, however many overlap', async () => {
    const at = (time) => ({ time, tid: 7, cpu: 0 });
    const numbers = [...Array(300).keys()];
    const trace = await openStory([
      ...numbers.map((id) => enter(at(1000 + id), id)),
      ...numbers.map((id) => leave(at(2000 + id), id)),
      ...[enter(at(2500), 0), leave(at(3000), 0)],
    ]);
    const pairs = [{ start: 'raw_syscalls:sys_enter', end: 'raw_syscalls:sys_exit', on: ['id'] }];
    const story = await timeline(trace, {}, { pairs });
    const rows = story.tracks.filter(({ kind }) => kind === 'spans');
    assert.deepEqual(
      rows.map(({ count }) => count),
      numbers.map((row) => (row ? 1 : 2)),
    );
    assert.deepEqual([...story.load(ids(rows), { from: 1500n, to: 1600n, width: 1 })], [300]);
  });
});

describe("a timeline's wake-ups", () => {
  const at = (time, tid, cpu, flags) => ({ time, tid, cpu, flags });
  const [SLEEPS, PREEMPTED, IN_INTERRUPT] = [1, 0, 0x08];

  async function wakersAt(times, between) {
    const story = await timeline(
      await openStory([
        swap(at(100, 0, 0), PREEMPTED, 5),
        swap(at(110, 0, 1), PREEMPTED, 6),
        swap(at(200, 5, 0), SLEEPS, 7),
        ...between,
        swap(at(400, 7, 0), PREEMPTED, 5),
        swap(at(500, 5, 0), PREEMPTED, 7),
        swap(at(600, 7, 0), SLEEPS, 5),
        swap(at(700, 5, 0), SLEEPS, 0),
      ]),
    );
    const { id } = story.tracks.find(({ kind, thread }) => kind === 'states' && thread.tid === 5);
    return times.map((time) => {
      const found = story.wakeUp(id, BigInt(time));
      return found && (found.interrupt ?? found.waker.tid);
    });
  }

  it('belong to the sleep, the delay and the run, but not to a preemption', async () => {
    assert.deepEqual(await wakersAt([150, 250, 350, 450, 550, 650], [wake(at(300, 6, 1), 5)]), [
      undefined,
      6,
      6,
      6,
      undefined,
      undefined,
    ]);
  });

  it('are not blamed on the thread that an interrupt came upon', async () => {
    assert.deepEqual(await wakersAt([250], [wake(at(300, 6, 1, IN_INTERRUPT), 5)]), ['hardirq']);
  });

  it('are unknown where events were lost', async () => {
    const between = [wake(at(300, 6, 1), 5), lost(at(350, 6, 1), 3)];
    assert.deepEqual(await wakersAt([250, 350, 450], between), [undefined, undefined, undefined]);
  });
});

describe("a profile's timeline", () => {
  it('has each sample in a run of its thread and of its CPU', async () => {
    const trace = await open(example('profile.data'));
    const samples = [...trace].filter(({ tid }) => tid !== 0);
    const drawn = await timeline(trace);
    const tracks = drawn.tracks.filter(({ kind }) => kind === 'sampled');
    const runs = tracks
      .filter(({ thread }) => thread)
      .flatMap(({ id }) => [...drawn.intervals(id)]);
    assert.ok(runs.length < samples.length / 4);
    for (const { start, duration, thread, samples: count } of runs) {
      const own = samples.filter(({ tid }) => tid === thread.tid);
      const end = endOf({ start, duration });
      const inside = own.filter(
        ({ time }) => time <= end && (time > start || (time === drawn.from && time === start)),
      );
      assert.equal(count, inside.length);
      assert.ok(duration <= 1.5 * count * Number(own[0].period));
    }
    assert.equal(
      runs.reduce((sum, run) => sum + run.samples, 0),
      samples.length,
    );
  });
});
