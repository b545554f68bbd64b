// The trees of elapsed time.
import assert from 'node:assert/strict';
import { createReadStream } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { open } from 'perf-data';
import { analyze, callTrees } from 'perf-data/analysis';
import { Profile } from 'pprof-format';
import { cliOutput } from '../support/cli.js';
import { counted, u32, u64 } from '../support/pack.js';
import { fixture, fixtureText } from '../support/paths.js';
import { namedText, openAlone, ProfileWriter } from '../support/profiles.js';
import { recordingPath } from '../support/reading.js';
import { stretchesOf, weightsByPath } from '../support/trees.js';
import { RECORD } from '../support/writer.js';

const DATA = fixture('stacks/waiter/waiter.data');
const BINARY = fixture('stacks/waiter/waiter');
const OPTIONS = { symbols: [BINARY], findSymbols: false, inline: false };
const MARKS = { S: '[sleeping]', D: '[blocked]', R: '[preempted]' };

/** From perf script's text: each switch's stack and state, its time, and that of the next run. */
function perfWaits() {
  const text = fixtureText('stacks/waiter/script.txt.gz');
  const WAIT =
    /(\d+\.\d+): +sched:sched_switch: .* prev_state=(\w).*\n((?:\t.*\n)+)[\s\S]*?(\d+\.\d+): PERF_RECORD_SWITCH IN/g;
  const nanoseconds = (time) => BigInt(time.replace('.', ''));
  return [...text.matchAll(WAIT)].map(([, start, state, frames, end]) => ({
    path: [...frames.match(/\S+$/gm).reverse(), MARKS[state]].join(';'),
    start: nanoseconds(start),
    end: nanoseconds(end),
  }));
}

function sumsOf(waits) {
  const sums = {};
  for (const { path, start, end } of waits) {
    if (end > start) sums[path] = (sums[path] ?? 0) + Number(end - start);
  }
  return sums;
}

const treeOf = async (trace, query, event = 'off-cpu') =>
  (await callTrees(trace, query, { event }))[0];

describe('the off-CPU tree', () => {
  const waits = perfWaits();

  it("weighs each switch's stack by the time until the thread ran again", async () => {
    assert.equal(waits.length, 50);
    for (const input of [DATA, createReadStream(DATA)]) {
      const tree = await treeOf(await open(input, OPTIONS));
      assert.deepEqual([tree.unit, weightsByPath(tree)], ['nanoseconds', sumsOf(waits)]);
    }
  });

  it("comes after the recorded events, and adds up to the thread's states", async () => {
    const trace = await open(DATA, OPTIONS);
    const trees = await callTrees(trace);
    const { period } = trees.find(({ event }) => event === 'off-cpu');
    const [{ runnable, sleeping, blocked, unknown }] = (await analyze(trace)).scheduling.threads;
    assert.deepEqual(
      [trees[0].event, period, unknown],
      ['cpu-clock/freq=999/', runnable + sleeping + blocked, 0],
    );
  });

  it('has each wait in its sequence', async () => {
    const options = { event: 'off-cpu', withSequence: true };
    const [tree] = await callTrees(await open(DATA, OPTIONS), {}, options);
    const { samples, period } = tree;
    assert.deepEqual(tree.threads, [{ pid: 9788, tid: 9788, comm: 'waiter', samples, period }]);
    assert.deepEqual(
      stretchesOf(tree),
      waits.map((wait) => ({ tid: 9788, ...wait })),
    );
  });

  it('cuts waits to a range, and chooses them by their first switch', async () => {
    const trace = await open(DATA, OPTIONS);
    const [from, to] = [waits[3].start + 100n, waits[30].end - 100n];
    const cut = waits.map(({ path, start, end }) => ({
      path,
      start: start > from ? start : from,
      end: end < to ? end : to,
    }));
    assert.deepEqual(weightsByPath(await treeOf(trace, { from, to })), sumsOf(cut));
    const blocked = waits.filter(({ path }) => path.endsWith('[blocked]'));
    assert.deepEqual(
      weightsByPath(await treeOf(trace, { where: 'prev_state == 2' })),
      sumsOf(blocked),
    );
  });

  it('reaches folded stacks, pprof and the flame graph', () => {
    const flags = [
      'export',
      DATA,
      '--symbols',
      BINARY,
      '--no-find-symbols',
      '--no-inline',
      '--event',
      'off-cpu',
      '--format',
    ];
    const lines = Object.entries(sumsOf(waits)).map(([path, time]) => `waiter;${path} ${time}`);
    assert.deepEqual(
      cliOutput([...flags, 'folded'])
        .trim()
        .split('\n')
        .sort(),
      lines.sort(),
    );
    const profile = Profile.decode(
      gunzipSync(cliOutput([...flags, 'pprof'], { encoding: 'buffer' })),
    );
    const sum = (values) => values.reduce((all, value) => all + Number(value), 0);
    assert.equal(profile.stringTable.strings[profile.sampleType[1].unit], 'nanoseconds');
    assert.equal(
      sum(profile.sample.map(({ value }) => value[1])),
      sum(Object.values(sumsOf(waits))),
    );
    assert.match(cliOutput([...flags, 'svg']), /\[preempted\]/);
  });

  it('says what it needs of a recording that has no switches', async () => {
    await assert.rejects(treeOf(await open(recordingPath('profile-pipe'))), /--switch-events/);
  });
});

describe('made-up waits', () => {
  const [EVENT_DESC, SWITCH, OUT, PREEMPTED] = [12, 14, 1 << 13, 1 << 14];
  const ADDRESSES = { read: 0x14, work: 0x24 };
  const MAP = namedText('perf-1.map', '10 10 read\n20 10 work\n');

  /** Each story has a profile's event, and then `leaving`, whose samples are at switches. */
  function story(name, leaving, tell) {
    const w = new ProfileWriter([{}, leaving]);
    const names = ['cpu-clock', name].map((each, i) => [
      w.attr(w.attrs[i]),
      u32(1),
      counted(each),
      u64(i + 1),
    ]);
    const records = tell({
      runs: (time) => w.stack([ADDRESSES.work], { time }),
      leaves: (time) => w.stack([ADDRESSES.read], { time, attr: 1 }),
      off: (time, misc = 0) => w.kernelRecord(SWITCH, [], { time, misc: OUT | misc }),
      on: (time) => w.kernelRecord(SWITCH, [], { time, misc: 0 }),
      lost: (time) => w.kernelRecord(RECORD.lost, [u64(1), u64(5)], { time }),
    });
    const file = w.file([w.map('//anon', 0, 2 ** 30), records], {
      [EVENT_DESC]: [u32(2), u32(128), names],
    });
    return openAlone(file, MAP);
  }
  const switches = (tell) => story('context-switches', { config: 3 }, tell);
  const simpleperf = (tell) => story('sched:sched_switch', { type: 2, config: 47 }, tell);

  it('gives no stack to a switch that had no sample, and no time to one that never ends', async () => {
    const trace = await switches(({ leaves, off, on }) => [
      ...[leaves(99), off(100), on(130), off(200, PREEMPTED), on(207), leaves(299), off(300)],
    ]);
    assert.deepEqual(weightsByPath(await treeOf(trace)), {
      'read;[sleeping]': 30,
      '[preempted]': 7,
    });
  });

  it('leaves out a wait during which events were lost, and counts it', async () => {
    const trace = await switches(({ leaves, off, on, lost }) => [
      ...[leaves(99), off(100), lost(500), on(900), leaves(999), off(1000), on(1020)],
    ]);
    const tree = await treeOf(trace);
    assert.deepEqual([weightsByPath(tree), tree.unknownWaits], [{ 'read;[sleeping]': 20 }, 1]);
  });

  it("weighs simpleperf's samples by the time to the next, in no stack across a loss", async () => {
    const trace = await simpleperf(({ runs, leaves, lost }) => [
      ...[runs(100), runs(110), leaves(115), runs(400), lost(450), runs(460), leaves(470)],
    ]);
    const wanted = { work: 25, 'read;[off-cpu]': 285, '[lost]': 60 };
    assert.deepEqual(weightsByPath(await treeOf(trace, {}, 'wall-time')), wanted);
  });
});
