// The threads of a profile, its stacks in the order of time, and paths through its tree.
import assert from 'node:assert/strict';
import { profile } from 'perf-data/analysis';
import { jitProfile } from '../support/profiles.js';
import { stretchesOf, weightsByPath } from '../support/trees.js';

const SAMPLES = [
  ['main;read', 1, 1000],
  ['work', 2, 1050],
  ['main;read', 1, 1110],
  ['main;parse;read', 1, 1200],
  ['main;parse', 1, 2000],
];

async function profileOf(options, attrs) {
  const stacks = SAMPLES.map(([path, tid, time]) => [path.split(';'), { tid, time, period: 100 }]);
  const records = (writer) => [
    writer.comm({ name: 'app', pid: 1 }),
    writer.comm({ name: 'helper', pid: 1, tid: 2 }),
  ];
  return profile(await jitProfile(stacks, { attrs, records }), {}, options);
}

const listed = (tree) =>
  stretchesOf(tree).map(({ tid, path, start, end }) => `${tid} ${start}-${end} ${path}`);

describe("a profile's sequence", () => {
  it("has each sample until its thread's next, unless that is late", async () => {
    const tree = (await profileOf({ withSequence: true })).tree();
    assert.deepEqual(tree.threads, [
      { pid: 1, tid: 1, comm: 'app', samples: 4, period: 400 },
      { pid: 1, tid: 2, comm: 'helper', samples: 1, period: 100 },
    ]);
    assert.deepEqual(listed(tree), [
      '1 1000-1110 main;read',
      '1 1110-1200 main;read',
      '1 1200-1300 main;parse;read',
      '1 2000-2100 main;parse',
      '2 1050-1150 work',
    ]);
  });

  it('goes by the median gap where a period is not a time', async () => {
    const stacks = await profileOf({ withSequence: true }, [{ type: 0 }]);
    assert.equal(listed(stacks.tree())[2], '1 1200-1310 main;parse;read');
  });

  it('follows the view', async () => {
    const stacks = await profileOf({ withSequence: true });
    const paths = (view) => stretchesOf(stacks.tree(view)).map(({ path = '-' }) => path);
    const transforms = [{ kind: 'focus', function: 'parse' }];
    assert.deepEqual(paths({ transforms }), ['-', '-', 'parse;read', 'parse', '-']);
    assert.deepEqual(paths({ minPercent: 50 }), ['main', 'main', 'main', 'main', '-']);
  });

  it('is kept only when it is asked for', async () => {
    const tree = (await profileOf({ withThreads: true })).tree();
    assert.deepEqual([tree.threads.length, tree.sequence], [2, undefined]);
    assert.equal((await profileOf({})).tree().threads, undefined);
  });
});

describe('a path', () => {
  it('keeps the stacks that begin with it, in the direction of the view', async () => {
    const stacks = await profileOf({ byThread: true });
    const under = (path, view) => weightsByPath(stacks.tree({ path, ...view }));
    const [app, main, read] = [{ name: 'app', isThread: true }, { name: 'main' }, { name: 'read' }];
    assert.deepEqual(under([app, main, read]), { 'app;main;read': 200 });
    assert.deepEqual(under([app, read, { name: 'parse' }], { inverted: true }), {
      'app;read;parse;main': 100,
    });
    assert.deepEqual(under([main, read], { byThread: false }), { 'main;read': 200 });
    for (const path of [[main], [{ name: 'app' }], [app, { ...main, isInline: true }]]) {
      assert.deepEqual(under(path), {});
    }
    assert.throws(() => under([undefined]), { code: 'bad-argument' });
  });
});
