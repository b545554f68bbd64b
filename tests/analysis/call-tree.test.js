import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { open } from 'perf-data';
import { analyze, callTrees } from 'perf-data/analysis';
import { enter, events, exit, log } from '../support/mprof.js';
import { counted, u32, u64 } from '../support/pack.js';
import { example, fixture, fixtureText } from '../support/paths.js';
import { jitProfile, openAlone, ProfileWriter } from '../support/profiles.js';
import { recordingPath } from '../support/reading.js';
import { skipWithout } from '../support/skip.js';
import { weightsByPath } from '../support/trees.js';

const EVENT_DESC = 12;

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** The samples and period of each path that has any of its own. */
function pathsOf(tree) {
  return weightsByPath(tree, (i) => [tree.nodes.selfSamples[i], tree.nodes.selfPeriod[i]]);
}

describe('callTrees', () => {
  it('weighs by period and by samples, and keeps events apart', async () => {
    const trace = await jitProfile(
      [
        [['A'], { period: 900 }],
        ...Array(9).fill([['B'], { period: 10 }]),
        [['A'], { attr: 1, period: 7 }],
      ],
      { attrs: [{}, { config: 2 }] },
    );
    const [clock, faults, ...others] = await callTrees(trace);
    assert.deepEqual(others, []);
    assert.deepEqual(
      [clock.event, clock.unit, clock.samples, clock.period],
      ['cpu-clock', 'nanoseconds', 10, 990],
    );
    assert.deepEqual(
      clock.functions.map(({ name, selfSamples, selfPeriod }) => [name, selfSamples, selfPeriod]),
      [
        ['A', 1, 900],
        ['B', 9, 90],
      ],
    );
    assert.deepEqual(
      [faults.event, faults.unit, faults.samples, faults.period],
      ['page-faults', undefined, 1, 7],
    );
  });

  it('agrees with counting the stacks one by one, upright and inverted', async () => {
    const stack = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 1, maxLength: 6 });
    const samples = fc.array(fc.tuple(stack, fc.record({ period: fc.nat(1000) })), {
      minLength: 1,
      maxLength: 40,
    });
    const property = fc.asyncProperty(samples, fc.boolean(), async (all, inverted) => {
      const trace = await jitProfile(all);
      const [tree] = await callTrees(trace, {}, { inverted });
      trace.close();
      const weigh = (chosen) => [chosen.length, sum(chosen, ([, { period }]) => period)];
      const pathOf = (names) => (inverted ? names.toReversed() : names).join(';');
      const wanted = all.map(([own]) => [
        pathOf(own),
        weigh(all.filter(([names]) => `${names}` === `${own}`)),
      ]);
      assert.deepEqual(pathsOf(tree), Object.fromEntries(wanted));
      assert.deepEqual(Object.keys(pathsOf(tree)), Object.keys(pathsOf(tree)).sort());
      for (const f of tree.functions) {
        assert.deepEqual(
          [f.selfSamples, f.selfPeriod],
          weigh(all.filter(([names]) => names.at(-1) === f.name)),
        );
        assert.deepEqual(
          [f.totalSamples, f.totalPeriod],
          weigh(all.filter(([names]) => names.includes(f.name))),
        );
      }
      const { parent, selfPeriod, totalPeriod } = tree.nodes;
      for (const [i, total] of totalPeriod.entries()) {
        assert.equal(
          total,
          selfPeriod[i] +
            sum(
              totalPeriod.filter((_, j) => parent[j] === i),
              Number,
            ),
        );
      }
    });
    await fc.assert(property, { seed: 21, numRuns: 40 });
  });

  it("ends a precise event's stack at its address, not where the interrupt came", async () => {
    const [inMain, inCallee] = [0x10, 0x20];
    const stacks = [
      [['main', 'callee']],
      [['main'], { ip: inCallee }],
      [['main'], { ip: inMain + 4 }],
    ];
    const [tree] = await callTrees(await jitProfile(stacks));
    assert.deepEqual(pathsOf(tree), { main: [1, 1], 'main;callee': [2, 2] });
  });

  it('takes the deepest stack that a record can hold', async () => {
    const names = Array.from({ length: 8000 }, (_, i) => `f${i % 3}`);
    const [{ nodes, functions }] = await callTrees(await jitProfile([[names]]));
    assert.deepEqual([nodes.length, nodes.depth.at(-1), nodes.selfSamples.at(-1)], [8000, 7999, 1]);
    assert.deepEqual(
      functions.map(({ totalSamples }) => totalSamples),
      [1, 1, 1],
    );
  });

  it('takes a Mono stack of 10,000 frames', async () => {
    const methods = Array.from({ length: 10_000 }, (_, i) => 1 + (i % 4));
    const calls = [
      methods.map((id) => enter(id, 1)),
      methods.toReversed().map((id) => exit(id, 1)),
    ];
    const trace = await open(log([events(1, 0, calls)]));
    for (const inverted of [false, true]) {
      const [{ nodes, functions }] = await callTrees(trace, { name: 'mono:exit' }, { inverted });
      assert.equal(Math.max(...nodes.depth), 9999);
      assert.deepEqual(
        functions.map(({ selfSamples }) => selfSamples),
        [2500, 2500, 2500, 2500],
      );
    }
  });

  it('puts threads on top, and honours the query', async () => {
    const trace = await openAlone(example('profile.data'), example('symbols'));
    const [tree] = await callTrees(trace, { comm: ['calc', 'sorter'] }, { byThread: true });
    const roots = [...tree.nodes.parent.keys()].filter((i) => tree.nodes.parent[i] < 0);
    assert.deepEqual(
      roots.map((i) => [tree.functions[tree.nodes.function[i]].name, tree.nodes.totalSamples[i]]),
      ['calc', 'sorter'].map((comm) => [comm, [...trace.events({ comm })].length]),
    );
  });

  it('gives each counter of a group the gains that perf shows, under a query too', async () => {
    const rows = [
      ...fixtureText('stacks/group-leader-read.stacks.txt.gz').matchAll(
        / (\d+)\.(\d{9}): +(\d+) +(\S+): /g,
      ),
    ].map(([, seconds, nanoseconds, period, event]) => ({
      time: BigInt(seconds + nanoseconds),
      period: Number(period),
      event,
    }));
    const trace = await openAlone(recordingPath('group-leader-read'));
    for (const from of [0n, rows[100].time]) {
      const trees = await callTrees(trace, { from });
      const chosen = rows.filter(({ time }) => time >= from);
      assert.equal(trees[0].event, 'cpu-clock');
      assert.equal(
        sum(trees, ({ samples }) => samples),
        chosen.length,
      );
      for (const { event, period } of trees) {
        assert.equal(
          period,
          sum(
            chosen.filter((row) => row.event === event),
            (row) => row.period,
          ),
        );
      }
    }
  });

  it('leaves out tracepoints without stacks only when asked', async () => {
    const trace = await openAlone(example('scheduler.data'));
    assert.deepEqual(await callTrees(trace, {}, { profilesOnly: true }), []);
    const trees = await callTrees(trace);
    assert.equal(
      sum(trees, ({ samples }) => samples),
      (await analyze(trace)).overview.count,
    );
    assert.ok(trees.every(({ hasStacks }) => !hasStacks));
  });

  it("takes a Mono log's stacks", async () => {
    const trace = await open(fixture('mono/calls_threads.mprof.gz'));
    const trees = await callTrees(trace, {}, { profilesOnly: true });
    assert.ok(trees.length > 0);
    for (const tree of trees) {
      const wanted = {};
      for (const { stack, period = 1n } of trace.events({ name: tree.event })) {
        if (!stack) continue;
        const key = stack
          .map(({ symbol }) => symbol)
          .reverse()
          .join(';');
        wanted[key] = [(wanted[key]?.[0] ?? 0) + 1, (wanted[key]?.[1] ?? 0) + Number(period)];
      }
      assert.deepEqual(pathsOf(tree), wanted);
    }
  });

  it('has the top functions of perf report, for a new recording and with no flags', async function () {
    // Not a scratchDir(): perf takes any path that starts with /tmp/perf- for a JIT's map.
    const folder = mkdtempSync(path.join(os.tmpdir(), 'busy-'));
    process.on('exit', () => rmSync(folder, { recursive: true }));
    const [program, data] = ['busy', 'busy.data'].map((name) => path.join(folder, name));
    const flags = ['-O0', '-fno-omit-frame-pointer', fixture('stacks/busy.c'), '-o', program];
    const record = ['record', '-N', '-g', '-e', 'cpu-clock:u', '-F', '2000', '-o', data, program];
    if (spawnSync('cc', flags).status !== 0 || spawnSync('perf', record).status !== 0) {
      skipWithout(this, 'cc, and a perf that may record');
    }
    const reported = (...options) => {
      const call = ['report', '-i', data, '--stdio', '-q', '-g', 'none', ...options];
      const lines = execFileSync('perf', call, { encoding: 'utf8', stdio: 'pipe' }).split('\n');
      return lines.map((line) => line.trim().split(/\s+/)).filter((row) => row[2] === 'busy');
    };
    const [tree] = await callTrees(await open(data));
    const own = new Map(
      tree.functions.filter(({ binary }) => binary === program).map((f) => [f.name, f]),
    );
    const selves = reported('--no-children', '-F', 'sample,period,dso,sym');
    assert.ok(selves.length >= 3);
    for (const [samples, period, , , name] of selves) {
      const { selfSamples, selfPeriod } = own.get(name);
      assert.deepEqual([selfSamples, selfPeriod], [Number(samples), Number(period)]);
    }
    const totals = reported('--children', '--sort', 'dso,sym');
    assert.equal(totals.length, own.size);
    for (const [share, , , , name] of totals) {
      const ours = (100 * own.get(name).totalPeriod) / tree.period;
      assert.ok(Math.abs(ours - Number.parseFloat(share)) <= 0.0051, name);
    }
  });
});

describe('off-CPU time in a range', () => {
  it('is the part of each wait that is inside it', async () => {
    const w = new ProfileWriter([{ config: 10 }]);
    const name = [u32(1), u32(128), w.attr(w.attrs[0]), u32(1), counted('offcpu-time'), u64(1)];
    const waits = [100, 300, 500, 700].map((time) => w.stack([0x1000], { time, period: 100 }));
    const trace = await openAlone(w.file(waits, { [EVENT_DESC]: name }));
    const [{ samples, period }] = await callTrees(trace, { from: 70n, to: 420n });
    assert.deepEqual([samples, period], [3, 30 + 100 + 20]);
  });
});
