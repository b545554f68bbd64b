import assert from 'node:assert/strict';
import fc from 'fast-check';
import { open } from 'perf-data';
import { analyze, callTrees } from 'perf-data/analysis';
import * as m from '../support/mprof.js';
import { fixture } from '../support/paths.js';
import { stretchesOf } from '../support/trees.js';

const TICK = 1000;
const ticks = (from, to) => ({ from: BigInt(from * TICK), to: BigInt(to * TICK) });
const treeOf = async (trace, event, query, options) =>
  (await callTrees(trace, query, { profilesOnly: true, ...options })).find(
    (tree) => tree.event === event,
  );
const ownTimes = (tree) =>
  Object.fromEntries(
    (tree?.functions ?? [])
      .filter(({ selfPeriod }) => selfPeriod)
      .map(({ name, selfPeriod }) => [name, selfPeriod / TICK]),
  );

/** A thread's events from steps `[method, ticks]`, where method 0 returns, and who ran each tick. */
function play(steps) {
  const [items, running, calls] = [[], [], []];
  const step = ([method, delay]) => {
    running.push(...Array(delay).fill(calls.at(-1)));
    if (method || !calls.length) {
      calls.push(method || 1);
      items.push(m.enter(calls.at(-1), delay));
    } else {
      items.push(m.exit(calls.pop(), delay));
    }
  };
  steps.forEach(step);
  while (calls.length) step([0, 2]);
  return { items, running };
}

describe('the call trees of a Mono log', () => {
  it('have the times at which each method ran inside a range', async () => {
    const step = fc.tuple(fc.constantFrom(0, 0, 0, 1, 2, 3, 4), fc.nat(6));
    const threads = fc.array(fc.array(step, { minLength: 1, maxLength: 20, size: 'max' }), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.asyncProperty(threads, fc.nat(50), fc.nat(40), async (all, from, size) => {
      const played = all.map(play);
      const expected = {};
      for (const method of played.flatMap(({ running }) => running.slice(from, from + size))) {
        const name = method && `C.${m.METHODS[method - 1]}`;
        if (name) expected[name] = (expected[name] ?? 0) + 1;
      }
      const trace = await open(m.log(played.map(({ items }, i) => m.events(i + 1, 0, items))));
      const tree = await treeOf(trace, 'mono:exit', ticks(from, from + size), {
        withSequence: true,
      });
      assert.deepEqual(ownTimes(tree), expected);
      const replayed = played.map(() => []);
      for (const { tid, path, start, end } of tree ? stretchesOf(tree) : []) {
        for (let tick = Number(start) / TICK; tick < Number(end) / TICK; tick++) {
          replayed[tid - 1].push([tick, path.split(';').at(-1)]);
        }
      }
      const ticksIn = ({ running }) =>
        running
          .map((method, tick) => [tick, method && `C.${m.METHODS[method - 1]}`])
          .slice(from, from + size)
          .filter(([, name]) => name);
      assert.deepEqual(replayed, played.map(ticksIn));
      trace.close();
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('take a range from the start of the log', async () => {
    const trace = await open(m.log([m.events(1, 100, [m.enter(1, 0), m.exit(1, 50)])]));
    const query = { from: '+0.000010', to: '+0.000030' };
    assert.deepEqual(ownTimes(await treeOf(trace, 'mono:exit', query)), { 'C.a': 20 });
  });

  it('cut a call the same when its callees are not chosen', async () => {
    const { items } = play([
      [1, 0],
      [2, 10],
      [0, 10],
      [0, 10],
    ]);
    const trace = await open(m.log([m.events(1, 0, items)]));
    const query = { ...ticks(5, 22), where: 'method == "a"' };
    assert.deepEqual(ownTimes(await treeOf(trace, 'mono:exit', query)), { 'C.a': 7 });
  });

  it('of adjoining ranges add up to the whole of a real log', async () => {
    const trace = await open(fixture('mono/calls_threads.mprof.gz'));
    const { start, end } = (await analyze(trace)).overview;
    const cuts = [0n, 1n, 2n, 3n, 4n].map((i) => start + ((end - start) * i) / 4n);
    let sum = 0;
    for (const [i, to] of cuts.slice(1).entries()) {
      const tree = await treeOf(trace, 'mono:exit', { from: cuts[i], to }, { byThread: true });
      for (const { isThread, totalPeriod } of tree.functions) {
        if (isThread) assert.ok(totalPeriod <= to - cuts[i]);
      }
      sum += tree.period;
    }
    assert.equal(sum, (await treeOf(trace, 'mono:exit')).period);
  });

  it('count calls, with a root for each thread', async () => {
    const blocks = [7, 8].map((tid) => m.events(tid, 0, play(Array(tid).fill([1, 1])).items));
    const tree = await treeOf(await open(m.log(blocks)), 'mono:enter', {}, { byThread: true });
    assert.deepEqual(
      tree.functions.filter(({ isThread }) => isThread).map((f) => [f.name, f.totalSamples]),
      [
        ['thread 8', 8],
        ['thread 7', 7],
      ],
    );
  });

  it('weigh a lock wait by its length', async () => {
    const trace = await open(fixture('mono/monitor_gc.mprof'));
    const since = new Map();
    const waits = [];
    for (const { tid, time, fields, stack } of trace.events({ name: 'mono:monitor' })) {
      if (fields.event === 'contention') since.set(tid, time);
      else if (stack) waits.push(Number(time - since.get(tid)));
    }
    const { samples, period, unit } = await treeOf(trace, 'mono:monitor');
    assert.deepEqual(
      [samples, period, unit],
      [waits.length, waits.reduce((a, b) => a + b), 'nanoseconds'],
    );
  });

  it('say whether their samples have times', async () => {
    const sampled = await open(fixture('mono/stat_chains.mprof.gz'));
    assert.equal((await treeOf(sampled, 'mono:sample')).hasTimes, false);
    const timed = await open(fixture('mono/monitor_gc.mprof'));
    assert.equal((await treeOf(timed, 'mono:monitor')).hasTimes, true);
  });
});
