import assert from 'node:assert/strict';
import fc from 'fast-check';
import { open } from 'perf-data';
import { analyze, compare } from 'perf-data/analysis';
import { example, fixture, fixtureText } from '../support/paths.js';
import { jitProfile, namedText, openAlone, ProfileWriter } from '../support/profiles.js';
import { recordingPath, traceError } from '../support/reading.js';

const built = (name) => fixture(`analysis/builds/${name}`);
const shapes = (name, symbols = built('')) => openAlone(built(`${name}.data`), symbols);
const rowOf = ({ functions }, name) => functions.find((row) => row.name === name);
const selves = ({ functions }) =>
  Object.fromEntries(functions.map(({ name, self }) => [name, [self.old, self.new]]));

/** The period that `perf report` gives the symbol that starts with `mangled`. */
const perfPeriod = (name, mangled) =>
  Number(
    fixtureText(`analysis/builds/${name}.txt`)
      .split('\n')
      .find((line) => line.includes(` ${mangled}`))
      .trim()
      .split(' ')[0],
  );

/** `counts` has the samples of each stack, such as `'main;work'`. */
const profileOf = (counts, period = 1) =>
  jitProfile(
    Object.entries(counts).flatMap(([stack, count]) =>
      Array(count).fill([stack.split(';'), { period }]),
    ),
  );
const compared = async (old, latest, options) =>
  compare(await profileOf(old), await profileOf(latest), {}, options);

/** One sample in each of these functions, which are the kernel's so that a text can name them. */
function compiled(names) {
  const writer = new ProfileWriter();
  const address = (i) => 0xffffffff81000000n + BigInt(256 * i);
  const symbols = ['_text', ...names, '_etext'].map(
    (name, i) => `${address(i).toString(16)} T ${name}\n`,
  );
  const file = writer.file([
    writer.kernelMap('[kernel.kallsyms]_text', address(0), 2 ** 20, address(0)),
    names.map((_, i) => writer.kernelStack([address(i + 1) + 4n])),
  ]);
  return openAlone(file, namedText('kallsyms', symbols.join('')));
}

describe('compare()', () => {
  it("matches two real builds, and gives each function perf's periods", async () => {
    const comparison = await compare(await shapes('before'), await shapes('after'));
    const symbols = {
      'draw(double)': '_Z4drawd',
      'draw(int)': '_Z4drawi',
      fill: '_ZL4fillli',
      outline: '_Z7outlinel',
    };
    for (const [name, mangled] of Object.entries(symbols)) {
      const periods = [perfPeriod('before', mangled), perfPeriod('after', mangled)];
      assert.deepEqual(selves(comparison)[name], periods, name);
    }
    const changed = comparison.functions.filter(({ self }) => !self.isNoise);
    assert.deepEqual(changed, [comparison.functions[0]]);
    assert.equal(changed[0].name, 'draw(double)');
    assert.match(comparison.notes.join(), /old build of before has no debug information/);
  });

  it('compares a binary as a whole if one side lacks its symbols', async () => {
    const comparison = await compare(await shapes('before', []), await shapes('after'));
    assert.equal(rowOf(comparison, 'draw(double)'), undefined);
    const whole = (name) =>
      ['_Z4drawd', '_Z4drawi', '_ZL4fillli'].reduce((sum, one) => sum + perfPeriod(name, one), 0);
    assert.deepEqual(selves(comparison)['[after]'], [whole('before'), whole('after')]);
    assert.match(comparison.notes.join(), /old recording lacks symbols for before/);
  });

  it("leaves out compilers' suffixes, and adds up the pieces of a function", async () => {
    const old = ['a.isra.0', 'b.llvm.123', 'c', 'c.cold', 'd::e::h0123456789abcdef', 'f.func1'];
    const latest = ['a.constprop.0.isra.1', 'b.llvm.9', 'c.part.0', 'd::e::hfedcba9876543210'];
    assert.deepEqual(selves(await compare(await compiled(old), await compiled([...latest, 'f']))), {
      a: [1, 1],
      b: [1, 1],
      c: [2, 1],
      'd::e': [1, 1],
      'f.func1': [1, 0],
      f: [0, 1],
    });
  });

  it("follows a JIT's function through its tiers, folders and lines", async () => {
    const comparison = await compared(
      { 'JS:~run /v1/app.js:10:3': 1, 'JS:*run /v1/app.js:10:3': 2, 'JS:*run /v1/db.js:1:1': 5 },
      { 'JS:^run /v2/app.js:14:3': 4 },
    );
    assert.deepEqual(selves(comparison), {
      'JS:run /v2/app.js:14:3': [3, 4],
      'JS:run /v1/db.js:1:1': [5, 0],
    });
  });

  it('merges any two trees, with the weights of both', async () => {
    const stack = fc.array(fc.constantFrom(...'abcd'), { minLength: 1, maxLength: 5 });
    const counts = fc.dictionary(
      stack.map((names) => names.join(';')),
      fc.integer({ min: 1, max: 4 }),
      { minKeys: 1, maxKeys: 12, noNullPrototype: true },
    );
    const sumOf = (side, holds) =>
      Object.entries(side).reduce((sum, [key, count]) => sum + (holds(key) ? count : 0), 0);
    const property = fc.asyncProperty(counts, counts, async (old, latest) => {
      const { nodes, functions } = await compared(old, latest);
      const paths = [];
      for (let node = 0; node < nodes.length; node++) {
        const { name } = functions[nodes.function[node]];
        const path = nodes.parent[node] < 0 ? name : `${paths[nodes.parent[node]]};${name}`;
        paths.push(path);
        const isBelow = (key) => key.startsWith(path);
        assert.deepEqual(
          ['oldSelf', 'newSelf', 'oldTotal', 'newTotal', 'depth'].map((key) => nodes[key][node]),
          [
            old[path] ?? 0,
            latest[path] ?? 0,
            sumOf(old, isBelow),
            sumOf(latest, isBelow),
            path.length >> 1,
          ],
        );
      }
      assert.deepEqual(paths, [...new Set(paths)].sort());
      assert.ok(Object.keys({ ...old, ...latest }).every((key) => paths.includes(key)));
      const heavy = (await compared(old, latest, { minPercent: 23 })).nodes;
      const whole = sumOf(old, Boolean) + sumOf(latest, Boolean);
      const isHeavy = (_, node) => nodes.oldTotal[node] + nodes.newTotal[node] >= 0.23 * whole;
      for (const key of ['function', 'depth', 'oldSelf', 'newTotal']) {
        assert.deepEqual(heavy[key], nodes[key].filter(isHeavy));
      }
      for (const { name, total } of functions) {
        const holds = (key) => key.includes(name);
        assert.deepEqual([total.old, total.new], [sumOf(old, holds), sumOf(latest, holds)]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('takes no draw from one distribution for a change, at any two rates', async () => {
    let state = 1;
    const random = () => {
      state = (state * 48271) % 2147483647;
      return state / 2147483647;
    };
    const draw = (period) =>
      jitProfile(
        Array.from({ length: 3000 / period }, () => [
          [`f${Math.floor(300 ** random())}`],
          { period },
        ]),
      );
    for (const period of [1, 1, 3, 10, 100, 1000]) {
      const { functions } = await compare(await draw(period), await draw(1), {}, { variation: 0 });
      assert.ok(functions.length > 200);
      assert.deepEqual(
        functions.filter(({ self }) => !self.isNoise),
        [],
      );
    }
  });

  it('asks more of each function when there are more of them', async () => {
    const many = Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [`f${i}`, 1]));
    const isNoise = async (others) =>
      rowOf(await compared({ a: 1, ...others }, { a: 28, ...others }), 'a').self.isNoise;
    assert.deepEqual([await isNoise({}), await isNoise(many)], [false, true]);
  });

  it('tells a slower machine from one slower function', async () => {
    const old = { a: 4000, b: 4000, c: 1000 };
    const slower = { a: 4800, b: 4800, c: 1200 };
    assert.equal((await compared(old, slower)).profile.clearChange, 0);
    assert.equal((await compared(old, slower, { variation: 0.05 })).profile.clearChange, 1800);
    const { profile, functions } = await compared(old, { ...old, c: 2800 });
    assert.ok(profile.isNoise);
    assert.equal(Math.round(profile.clearChange), 1800 - functions[0].self.noise);
  });

  it('matches an event whatever its precision', async () => {
    const PRECISE = [15, 16, 18];
    const precise = await jitProfile([[['a']]], { attrs: [{ flags: PRECISE }] });
    const { profile } = await compare(await profileOf({ a: 2 }), precise);
    assert.match(profile.event, /^cpu-clock:ppp/);
    assert.deepEqual([profile.old, profile.new], [2, 1]);
  });

  it('compares no callers if one side has no stacks', async () => {
    const bare = await jitProfile([[['work']]], {
      attrs: [{ sample: ['identifier', 'ip', 'tid', 'time', 'period'] }],
    });
    const comparison = await compare(bare, await profileOf({ 'main;work': 50 }));
    assert.deepEqual(selves(comparison).work, [1, 50]);
    assert.equal(rowOf(comparison, 'main').total.change, 0);
    assert.match(comparison.notes[0], /old recording has no stacks/);
  });

  it('applies transforms to both sides', async () => {
    const transforms = [{ kind: 'merge', function: 'helper' }];
    const comparison = await compared({ a: 3 }, { 'a;helper': 4 }, { transforms });
    assert.deepEqual(selves(comparison), { a: [3, 4] });
  });

  it('compares shares when asked', async () => {
    const comparison = await compared({ a: 30, b: 10 }, { a: 60, b: 60 }, { normalize: true });
    assert.deepEqual(selves(comparison), { a: [90, 60], b: [30, 60] });
  });

  it('compares system calls, spans and counts of events', async () => {
    const calls = await open(fixture('analysis/syscalls.data'));
    const { processes } = (await analyze(calls)).overview;
    const traced = /^ +read +(\d+)/gm;
    const reads = [...fixtureText('analysis/syscalls.perf-trace.txt.gz').matchAll(traced)];
    const same = await compare(calls, calls);
    assert.ok(processes.length > 1 && same.profile === undefined && same.nodes.length === 0);
    const count = reads.reduce((sum, [, some]) => sum + Number(some), 0);
    assert.deepEqual(same.syscalls.find(({ name }) => name === 'read').count, {
      old: count,
      new: count,
      change: 0,
    });
    const shop = await open(example('eventheader.data'));
    const { spans, events } = await compare(shop, shop, { name: 'Demo_Web:*' });
    assert.deepEqual(
      spans.map(({ name, count }) => [name, count.new]),
      [['Demo_Web:RequestStart', 180]],
    );
    assert.equal(events.find(({ name }) => name === 'Demo_Web:RequestStart').old, 180);
  });

  it('leaves out the events that only one recording looked for', async () => {
    const { events, notes } = await compare(
      await open(example('scheduler.data')),
      await open(recordingPath('pipe-tracepoints')),
    );
    assert.ok(events.some(({ name }) => name === 'sched:sched_switch'));
    assert.ok(!events.some(({ name }) => name === 'sched:sched_stat_runtime'));
    assert.match(notes.join(), /Only the old recording has [^.]*sched:sched_stat_runtime/);
  });

  it('refuses other events, an empty side and wrong options', async () => {
    const [user, all] = [await shapes('before'), await openAlone(example('profile.data'), [])];
    await assert.rejects(
      compare(user, all),
      traceError('not-comparable', /old one has cpu-clock:u, and the new one has cpu-clock\./),
    );
    await assert.rejects(
      compare(user, await shapes('after'), { comm: 'before' }),
      traceError('not-comparable', /new one has no samples/),
    );
    await assert.rejects(compare(user, user, {}, { variation: -1 }), traceError('bad-argument'));
    await assert.rejects(compare(user, 'after.data'), traceError('bad-argument'));
  });
});
