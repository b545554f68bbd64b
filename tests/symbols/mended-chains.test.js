import assert from 'node:assert/strict';
import { counted, u32, u64 } from '../support/pack.js';
import { fixture, fixtureText } from '../support/paths.js';
import { KERNEL, MISC, openAlone, ProfileWriter, USER } from '../support/profiles.js';
import { addressesOf, binary, CUT, loadWalk } from '../support/stack-dumps.js';

/** The stacks of a recording with `-g`, whose chains `chainOf` collects as the kernel would. */
async function stacksOf(walk, file, chainOf, linkBit) {
  const sample = ['ip', 'tid', 'time', 'callchain', ...(linkBit ? ['regsUser'] : [])];
  const writer = new ProfileWriter([{ sample, regsUser: linkBit ? 1 << linkBit : 0 }]);
  const samples = walk.steps.map(({ registers, stack }) => {
    const read = (address) => stack.readBigUInt64LE(Number(address - registers[walk.sp]));
    const regsUser = [2, registers[linkBit ?? 0]].map(u64);
    return writer.stack(chainOf(registers, read), { regsUser });
  });
  const recording = writer.file([writer.map(...walk.maps[0]), samples], { 6: counted(walk.arch) });
  return addressesOf(await openAlone(recording, file ? binary(file) : []));
}

describe('the frame-pointer chains of arm64', () => {
  const whole = loadWalk('arm64-pointers');
  // The signal frame has a record of its own, which the kernel's walk follows.
  const walk = {
    ...whole,
    steps: whole.steps.slice(
      0,
      whole.steps.findIndex((step) => step.function === 'handler'),
    ),
  };

  function chainOf(registers, read) {
    const chain = [registers[32]];
    for (let fp = registers[29]; fp; fp = read(fp)) chain.push(read(fp + 8n));
    return chain;
  }

  it('get the caller of a function that has no frame, or none yet', async () => {
    const stacks = await stacksOf(walk, 'arm64-pointers.with-table', chainOf, 30);
    assert.deepEqual(
      stacks,
      walk.steps.map((step) => step.frames),
    );
  });

  it('stay as recorded without the binary', async () => {
    const leaves = { ...walk, steps: walk.steps.filter((step) => step.function === 'leaf') };
    const stacks = await stacksOf(leaves, undefined, chainOf, 30);
    assert.deepEqual(
      stacks,
      leaves.steps.map(({ frames }) => frames.toSpliced(1, 1)),
    );
  });

  it("have perf's frames in a real recording, but for its known mistakes", async () => {
    const symbols = binary('orbit-arm64-fp.xz', 'orbit-arm64-fp');
    const trace = await openAlone(fixture('unwind/orbit-arm64-fp.data.gz'), symbols);
    const samples = fixtureText('unwind/orbit-arm64-fp.stacks.txt.gz').trim().split('\n\n');
    let prologues = 0;
    for (const [i, { stack }] of [...trace].entries()) {
      const own = stack.filter((frame) => frame.binary?.includes('orbit') && !frame.isInline);
      const got = own.map((frame) => frame.symbol);
      const perfs = [...samples[i].matchAll(/(\S+) \(.opt/g)].map((match) => match[1]);
      // perf adds a stale link register in `smooth`, and leaves out the caller in a prologue.
      if (perfs[0] === 'smooth') perfs.shift();
      if (got.length > perfs.length) prologues += got.splice(1, 1).length;
      assert.deepEqual(got, perfs);
    }
    assert.equal(prologues, 4);
  });
});

describe('the chains of ppc64', () => {
  it('lose the link register or its slot, whichever is stale', async () => {
    const walk = loadWalk('ppc64le');
    walk.steps = walk.steps.filter((step) => step.frames.length > 2);
    const stacks = await stacksOf(walk, 'ppc64le', (registers, read) => {
      const chain = [registers[32], registers[33]];
      for (let sp = read(registers[1]); sp; sp = read(sp)) chain.push(read(sp + 16n));
      return chain;
    });
    // Where an epilogue has freed the frame but not yet restored the register, both are stale.
    const differing = walk.steps.filter(({ frames }, i) => frames.join() !== stacks[i].join());
    assert.ok(differing.length < walk.steps.length / 4);
    for (const [i, { frames }] of walk.steps.entries()) {
      const isShort = stacks[i].length < frames.length;
      assert.deepEqual(stacks[i], isShort ? frames.toSpliced(1, 1) : frames);
    }
  });
});

describe('a branch stack', () => {
  const CALL_STACK = 1 << 11;
  const calls = [
    [0x1210, 0x1100],
    [0x1310, 0x1200],
  ];

  async function stackOf(branchSampleType, values, features) {
    const sample = ['ip', 'tid', 'time', 'callchain', 'branchStack'];
    const writer = new ProfileWriter([{ sample, branchSampleType }]);
    const branchStack = [calls.length, ...calls.flatMap((call) => [...call, 0])].map(u64);
    const records = [
      writer.map('/app', 0x1000, 0x1000),
      writer.stack([0x1108], { branchStack, ...values }),
    ];
    const trace = await openAlone(writer.file(records, features));
    return [addressesOf(trace)[0], trace.warnings.find(({ code }) => code === 'stacks-truncated')];
  }

  it("gives the callers with --call-graph lbr, after the kernel's frames", async () => {
    const user = [0x1108n, 0x1210n, 0x1310n];
    assert.deepEqual(await stackOf(CALL_STACK), [user, undefined]);
    const kernel = 0xffffffff81000010n;
    const inKernel = { misc: MISC.kernel, callchain: [KERNEL, kernel, USER, 0x1108, 0xbad] };
    assert.deepEqual(await stackOf(CALL_STACK, inKernel), [[kernel, ...user], undefined]);
  });

  it("starts at a precise event's own address, where its chain is from later", async () => {
    const [stack] = await stackOf(CALL_STACK, { ip: 0x1104, callchain: [USER, 0x1808] });
    assert.deepEqual(stack, [0x1104n, 0x1210n, 0x1310n]);
  });

  it('is cut when it is as deep as the processor keeps', async () => {
    const capabilities = { 28: [u32(1), counted('branches'), counted('2')] };
    const [stack, warning] = await stackOf(CALL_STACK, {}, capabilities);
    assert.equal(stack.at(-1), CUT);
    assert.match(warning.message, /fill the branch stack/);
  });

  it('is left alone when it has branches of any kind', async () => {
    assert.deepEqual(await stackOf(1 << 3), [[0x1108n], undefined]);
  });
});
