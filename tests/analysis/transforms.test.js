// Callers, callees, binaries and transforms. The expected values are perf report's.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { open } from 'perf-data';
import { callTrees, profile } from 'perf-data/analysis';
import { cliOutput, runCli } from '../support/cli.js';
import { fixture, fixtureText } from '../support/paths.js';
import { jitProfile } from '../support/profiles.js';
import { weightsByPath } from '../support/trees.js';

const DATA = fixture('stacks/waiter/waiter.data');
const BINARY = fixture('stacks/waiter/waiter');
const EVENT = 'cpu-clock/freq=999/';
const openWaiter = (options) => open(DATA, { symbols: [BINARY], findSymbols: false, ...options });

/** The first event's rows in one of perf's reports, each with the periods of its folded chains. */
function perfRows(name) {
  const text = fixtureText(`stacks/waiter/${name}.txt`).split('# Samples')[1];
  const rows = [];
  for (const line of text.trim().split('\n').slice(1)) {
    const [, period, chain] = /^(\d+) (.*)/.exec(line) ?? [];
    if (chain) rows.at(-1).chains[chain.replaceAll('|', ';')] = Number(period);
    else rows.push({ cells: line.split('|').map((cell) => cell.trim()), chains: {} });
  }
  return rows;
}

const addTo = (sums, key, more) => Object.assign(sums, { [key]: (sums[key] ?? 0) + more });

describe('a profile', () => {
  for (const relation of ['callers', 'callees']) {
    it(`has the ${relation} that perf report gives, under recursion too`, async () => {
      const stacks = await profile(await openWaiter({ inline: false }));
      const rows = perfRows(relation).filter(({ cells }) => cells[2].startsWith('[.]'));
      assert.ok(rows.some(({ cells }) => cells[2] === '[.] descend'));
      for (const { cells, chains } of rows) {
        const name = cells[2].slice(4);
        // For a function that was itself running, perf's chains start at the outermost caller.
        if (relation === 'callees' && cells[1] !== '0.00%') continue;
        // perf's chains lack the kernel's address, since the recording has only user frames.
        const transforms = [{ kind: 'merge', function: '[kernel.kallsyms]' }];
        const tree = stacks[relation](name, { transforms });
        assert.deepEqual(weightsByPath(tree), chains, name);
        assert.equal(`${((100 * tree.period) / tree.allPeriod).toFixed(2)}%`, cells[0]);
      }
    });
  }

  it("gives a function's own lines, and takes a function of a tree", async () => {
    const stacks = await profile(await openWaiter());
    const descend = stacks.tree().functions.find(({ name }) => name === 'descend');
    const source = fixtureText('stacks/waiter/waiter.c').split('\n');
    const { lines } = stacks.tree({ linesOf: descend });
    const texts = lines.map(({ line }) => source[line - 1].trim());
    assert.deepEqual(texts, ['spin(10000000);', 'if (depth) descend(depth - 1);']);
    assert.equal(lines[0].totalPeriod, descend.totalPeriod);
    const merged = stacks.tree({ transforms: [{ kind: 'merge', function: 'spin' }] });
    assert.equal(source[merged.lines[0].line - 1].trim(), 'spin(10000000);');
  });

  it('has callers for inlined code', async () => {
    const stacks = await profile(await openWaiter());
    const tree = stacks.callers('call', { event: 'sched:sched_switch' });
    assert.deepEqual(weightsByPath(tree), {
      'call;poll_for_work;serve;run;_start': 5,
      'call;save;serve;run;_start': 20,
    });
  });

  it('refuses a wrong view, and any after it is closed', async () => {
    const stacks = await profile(await openWaiter());
    const wrong = [{ transforms: [{ kind: 'toString', function: 'a' }] }, { top: -1 }];
    for (const view of wrong) assert.throws(() => stacks.tree(view), { code: 'bad-argument' });
    assert.equal(stacks.tree({ event: 'none' }), undefined);
    assert.equal(stacks.callers('none').nodes.length, 0);
    stacks.close();
    stacks.close();
    assert.throws(() => stacks.tree(), { code: 'closed' });
  });

  it('transforms any stacks as the types say', async () => {
    const MODEL = {
      keep: (stack, name) => (stack.includes(name) ? stack : []),
      drop: (stack, name) => (stack.includes(name) ? [] : stack),
      merge: (stack, name) => stack.filter((each) => each !== name),
      focus: (stack, name) => (stack.includes(name) ? stack.slice(stack.indexOf(name)) : []),
      prune: (stack, name) => stack.slice(0, stack.lastIndexOf(name) + 1),
      collapse: (stack, name) =>
        stack.filter((_, i) => i < stack.indexOf(name) || i >= stack.lastIndexOf(name)),
    };
    const name = fc.constantFrom(...'abcde');
    const sample = fc.tuple(
      fc.array(name, { minLength: 1, maxLength: 7 }),
      fc.integer({ min: 1, max: 99 }),
    );
    const transform = fc.record({ kind: fc.constantFrom(...Object.keys(MODEL)), function: name });
    const view = fc.record({
      transforms: fc.array(transform, { maxLength: 3 }),
      inverted: fc.boolean(),
    });
    const check = async (samples, options) => {
      const trace = await jitProfile(samples.map(([stack, period]) => [stack, { period }]));
      const [paths, selves, totals] = [{}, {}, {}];
      for (const [recorded, period] of samples) {
        const stack = options.transforms.reduce(
          (left, each) => MODEL[each.kind](left, each.function),
          recorded,
        );
        if (stack.length === 0) continue;
        addTo(paths, (options.inverted ? stack.toReversed() : stack).join(';'), period);
        for (const each of new Set(stack)) {
          addTo(totals, each, period);
          addTo(selves, each, each === stack.at(-1) ? period : 0);
        }
      }
      const stacks = await profile(trace);
      const tree = stacks.tree(options);
      const by = (key) => Object.fromEntries(tree.functions.map((each) => [each.name, each[key]]));
      assert.deepEqual(
        [weightsByPath(tree), by('selfPeriod'), by('totalPeriod')],
        [paths, selves, totals],
      );

      const small = stacks.tree({ ...options, top: 1, minPercent: 25 });
      const heavy = tree.nodes.totalPeriod.filter((period) => period * 4 >= tree.period);
      assert.deepEqual(small.nodes.totalPeriod, heavy);
      assert.deepEqual(
        [small.functions[0], small.functionCount],
        [tree.functions[0], tree.functions.length],
      );
      assert.deepEqual(await callTrees(trace, {}, options), [tree]);
      trace.close();
    };
    const samples = fc.array(sample, { minLength: 1, maxLength: 12 });
    await fc.assert(fc.asyncProperty(samples, view, check), { seed: 16, numRuns: 60 });
  });
});

describe('the report of a profile', () => {
  const base = ['report', DATA, '--symbols', BINARY, '--no-find-symbols', '--event', EVENT];
  const rowsOf = (...flags) =>
    cliOutput([...base, ...flags])
      .split('\n')
      .filter((line) => /^ +\d/.test(line))
      .map((line) => line.trim().split(/ {2,}/));

  it('totals by binary as perf report --sort dso does', () => {
    const wanted = perfRows('binaries').map(({ cells }) => [cells[0], cells[1], cells[3]]);
    const rows = rowsOf('--stdio', '--sort', 'dso');
    assert.deepEqual(
      rows.map((row) => [row[3], row[0], row[6].split('/').at(-1)]),
      wanted,
    );
  });

  it('ranks by totals with --children, and has none with --no-children', () => {
    const wanted = perfRows('callers').map(({ cells }) => cells);
    const children = rowsOf('--sort', 'sym,dso', '--children', '--no-inline', '--top', '7');
    assert.deepEqual(
      children.map((row) => row[3]),
      wanted.slice(0, 7).map(([total]) => total),
    );
    const [first, ...rest] = rowsOf('--sort', 'symbol', '--no-children');
    const spin = wanted.find((cells) => cells[2] === '[.] spin');
    assert.deepEqual([first[0], first.slice(3), rest.length], [spin[1], ['waiter', 'spin'], 1]);
  });

  it('shows callers, with a recursion collapsed', () => {
    const rows = rowsOf('--callers', 'descend', '--collapse', 'descend', '--merge', 'run');
    const [total] = perfRows('callers').find(({ cells }) => cells[2] === '[.] descend').cells;
    const names = ['descend', 'parse', 'serve', '_start'];
    assert.deepEqual(
      rows.map((row) => [row[0], row[2]]),
      names.map((name) => [total, name]),
    );
  });

  for (const [flags, message] of [
    [['--sort', 'comm,dso'], /--sort takes symbol.*perf-data group/],
    [['--callers', 'spim'], /No stack has a function named "spim"/],
    [['--callers', 'scen'], /named "scen"\. Did you mean "descend"\?/],
    [['--drop', 'spim'], /No stack has a function named "spim"/],
    [['--section', 'callees'], /needs --callees FUNCTION/],
    [['--children', '--no-children'], /either/],
  ]) {
    it(`refuses ${flags.join(' ')}`, () => {
      const { status, stderr } = runCli([...base, ...flags]);
      assert.equal(status, 2);
      assert.match(stderr, message);
    });
  }
});
