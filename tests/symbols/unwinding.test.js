import assert from 'node:assert/strict';
import fc from 'fast-check';
import { callTrees } from 'perf-data/analysis';
import { cliOutput } from '../support/cli.js';
import { counted, u64 } from '../support/pack.js';
import { fixture, fixtureText } from '../support/paths.js';
import { KERNEL, MISC, namedText, openAlone } from '../support/profiles.js';
import {
  binary,
  buildIdOf,
  CUT,
  dumpRecording,
  EXACT_IP,
  loadWalk,
  PROGRAM,
  registersOf,
  TEXT,
  unwind,
  words,
} from '../support/stack-dumps.js';

const truth = (walk) => walk.steps.map((step) => step.frames);
const only = (walk, isWanted) => ({ ...walk, steps: walk.steps.filter(isWanted) });
const isWhole = (stack) => stack.at(-1) !== CUT;
const deepest = (walk) => walk.steps.reduce((a, b) => (b.frames.length > a.frames.length ? b : a));

/** The steps whose stack is neither the true one, nor the start of it and then a cut. */
const wrongSteps = (walk, stacks) =>
  walk.steps.filter(({ frames }, i) => {
    const wanted = isWhole(stacks[i]) ? frames : [...frames.slice(0, stacks[i].length - 1), CUT];
    return wanted.join() !== stacks[i].join();
  });

describe('unwinding by tables', () => {
  for (const [what, name, ...files] of [
    ['x86-64', 'x86_64'],
    ['x86', 'i386'],
    ['arm64, with signed return addresses', 'arm64'],
    ['riscv64', 'riscv64'],
    ['ppc64', 'ppc64le'],
    ['Arm code, by .ARM.exidx', 'arm'],
    ['Thumb code, by .ARM.exidx', 'thumb'],
    ['.eh_frame without its header', 'x86_64-no-header'],
    ['a file without section headers', 'x86_64', 'x86_64.no-sections'],
    ['a file without names', 'x86_64', 'x86_64.stripped'],
    ['.debug_frame', 'x86_64-debug-frame'],
    [
      "a debug file's compressed .debug_frame",
      'x86_64-debug-frame',
      'x86_64-debug-frame.stripped',
      'x86_64-debug-frame.debug',
    ],
  ]) {
    it(`finds the callers at every instruction of ${what}`, async () => {
      // A step without a function is in RISC-V's vDSO, which is not stored.
      const walk = only(loadWalk(name), (step) => step.function);
      const symbols = (files.length ? files : [name]).map((file) => binary(file));
      const { stacks, warning } = await unwind(walk, symbols);
      assert.ok(stacks.length > 150);
      assert.deepEqual(stacks, truth(walk));
      assert.equal(warning, undefined);
    });
  }

  it('unwinds 32-bit programs under a 64-bit kernel', async () => {
    const x86 = { ...loadWalk('i386'), arch: 'x86_64' };
    assert.deepEqual((await unwind(x86)).stacks, truth(x86));
    const thumb = loadWalk('thumb');
    const steps = thumb.steps.map(({ registers, ...step }) => ({
      ...step,
      registers: registersOf(0x1ffffffffn, { ...registers.slice(0, 15), 32: registers[15] }),
    }));
    const arm = { ...thumb, arch: 'aarch64', mask: 0x1ffffffffn, pc: 32, steps };
    assert.deepEqual((await unwind(arm)).stacks, truth(arm));
  });

  it('tells the architecture by the registers when perf was killed before it wrote that', async () => {
    for (const name of ['x86_64', 'arm64']) {
      const walk = { ...loadWalk(name), arch: undefined };
      assert.deepEqual((await unwind(walk)).stacks, truth(walk));
    }
  });

  it('puts the user frames after those of the kernel', async () => {
    const walk = loadWalk('x86_64');
    const kernel = [0xffffffff81000010n, 0xffffffff81000020n];
    const step = { ...deepest(walk), misc: MISC.kernel, callchain: [KERNEL, ...kernel] };
    const ofKernelThread = { ...step, regsUser: [u64(0)], stackUser: [u64(0)] };
    const { stacks } = await unwind({ ...walk, steps: [step, ofKernelThread] });
    assert.deepEqual(stacks, [[...kernel, ...step.frames], kernel]);
  });

  it('names a signal return and an interrupted function by their own addresses', async () => {
    const { trace } = await unwind(only(loadWalk('x86_64'), (step) => step.function === 'handler'));
    const [{ stack }] = trace;
    const names = ['handler', '__restore_rt', 'system_call', 'signal_self', 'run', '_start'];
    assert.deepEqual(
      stack.map((frame) => frame.symbol),
      names,
    );
  });

  it('allows for a precise event, whose registers are from after its instruction', async () => {
    for (const name of ['x86_64', 'i386']) {
      const walk = loadWalk(name);
      const steps = walk.steps.slice(0, -1).flatMap((step, i) => {
        const next = walk.steps[i + 1];
        const registers = next.registers.with(walk.pc, step.frames[0]);
        const hasReturned = next.frames.length < step.frames.length;
        const frames = hasReturned ? [step.frames[0], CUT] : step.frames;
        // GDB's step over a system call takes more than that one instruction.
        return ['system_call', '__restore_rt'].includes(step.function)
          ? []
          : [{ ...next, registers, frames, misc: MISC.user | EXACT_IP }];
      });
      const { stacks, warning } = await unwind({ ...walk, steps });
      assert.deepEqual(stacks, truth({ steps }));
      assert.match(warning.message, /precise event at a return/);
    }
  });

  it("reads Go's own table", async () => {
    const lines = fixtureText('unwind/gopher.txt').trim().split('\n');
    const [frames, [sp], stack] = lines.map((line) => line.trim().split(' ').map(BigInt));
    const mask = 0xff0fffn;
    // Go marks its signal handler as the top of a stack, though it has callers.
    const handler = 0x4567c0n;
    const steps = [
      { registers: registersOf(mask, { 7: sp, 8: frames[0] }), stack: words(...stack) },
      {
        registers: registersOf(mask, { 7: sp - 8n, 8: handler }),
        stack: words(frames[0], ...stack),
      },
    ];
    const walk = {
      arch: 'x86_64',
      word: 8,
      pc: 8,
      mask,
      maps: [[PROGRAM, TEXT, 0x58000, { buildId: '0123456789abcdef' }]],
      steps,
    };
    assert.deepEqual((await unwind(walk, binary('gopher.xz'))).stacks, [
      frames,
      [handler, ...frames],
    ]);
  });

  for (const name of ['arm64-pac', 'armhf-exidx', 'armhf-debugframe']) {
    it(`has GDB's stacks for a real recording of ${name}`, async () => {
      const symbols = binary(`orbit-${name}.xz`, `orbit-${name}`);
      const trace = await openAlone(fixture(`unwind/orbit-${name}.data.gz`), symbols);
      const isOwn = (frame) => frame.binary?.includes('orbit') && !frame.isInline;
      const got = [...trace].map(({ stack }) =>
        stack.filter(isOwn).map(({ offset }, i) => (offset - (i ? 1n : 0n)).toString(16)),
      );
      const samples = fixtureText(`unwind/orbit-${name}.stacks.gdb.txt.gz`).trim().split('\n\n');
      const wanted = samples.map((text) =>
        [...text.matchAll(/(\w+) \S+ \(.opt/g)].map((m) => m[1]),
      );
      assert.deepEqual(got, wanted);
    });
  }

  it('keeps the functions of a binary without names apart', async () => {
    const walk = only(loadWalk('x86_64'), (step) => ['leaf', 'large'].includes(step.function));
    const { trace } = await unwind(walk, binary('x86_64.stripped'));
    const [{ functions }] = await callTrees(trace);
    const wanted = ['leaf', 'large'].map((name) => {
      const steps = walk.steps.filter((step) => step.function === name);
      return [`[walk+0x${(steps[0].frames[0] - BigInt(TEXT)).toString(16)}]`, steps.length];
    });
    const hottest = functions.slice(0, 2).map(({ name, selfSamples }) => [name, selfSamples]);
    assert.deepEqual(hottest, wanted);
    assert.equal([...trace][0].stack[0].symbol, undefined);
  });
});

describe('unwinding without tables', () => {
  for (const [name, file = name] of [
    ['x86_64-pointers'],
    ['x86_64-pointers', 'x86_64-pointers.stripped'],
    ['i386-pointers'],
    ['arm64-pointers'],
    ['riscv64-pointers'],
  ]) {
    it(`follows the frame pointers of ${file}`, async () => {
      const walk = loadWalk(name);
      const { stacks } = await unwind(walk, binary(file));
      assert.ok(stacks.filter(isWhole).length > stacks.length * 0.45);
      // Nothing shows a frameless path that comes late in a function, or a late prologue.
      const wrong = wrongSteps(walk, stacks).map((step) => step.function);
      assert.ok(
        wrong.length <= 3 && wrong.every((at) => ['recur', 'realigned'].includes(at)),
        wrong,
      );
    });
  }

  it('does not follow a frame pointer that the code does not keep', async () => {
    const walk = loadWalk('x86_64');
    const { stacks, warning } = await unwind(walk, binary('x86_64.bare'));
    assert.deepEqual(wrongSteps(walk, stacks), []);
    assert.match(warning.message, /without unwind tables \(walk\): bring its debug file/);
  });

  const BASE = 0x10000;
  const SP = 0x7000;
  const x86 = { arch: 'x86_64', word: 8, pc: 8, mask: 0xff0fffn };
  const arm64 = { arch: 'aarch64', word: 8, pc: 32, mask: 0x1ffffffffn };

  it('follows the frame pointers of generated code, and says when it has none', async () => {
    const at = (ip, bp, ...stack) => ({
      registers: registersOf(x86.mask, { 6: bp, 7: SP, 8: BASE + ip }),
      stack: words(...stack),
    });
    const steps = [
      at(0x14, SP + 8, 0, SP + 24, BASE + 0x24, 12345, BASE + 0x34),
      at(0x10, SP + 8, BASE + 0x24, 12345, BASE + 0x34),
      at(0x14, 12345, BASE + 0x24),
    ];
    const map = namedText('perf-1.map', '10010 10 leaf\n10020 10 middle\n10030 10 outer\n');
    const { trace, warning } = await unwind({ ...x86, maps: [['//anon', BASE, 4096]], steps }, map);
    assert.deepEqual(
      [...trace].map(({ stack }) => stack.map((frame) => frame.symbol).join()),
      ['leaf,middle,outer,[truncated]', 'leaf,middle,outer,[truncated]', 'leaf,[truncated]'],
    );
    assert.match(warning.message, /100.0% reach generated code without frame pointers/);
  });

  /** Offsets in the library, for samples that each have `[offset, ...stack]`. */
  async function unwindStubs(machine, file, samples, values) {
    const library = binary(file);
    const steps = samples.map(([offset, ...stack]) => ({
      registers: registersOf(machine.mask, { [machine.pc]: BASE + offset, ...values }),
      stack: words(...stack, 1, 1),
    }));
    const maps = [[PROGRAM, BASE, 4096, { buildId: buildIdOf(library.bytes) }]];
    const { stacks } = await unwind({ ...machine, maps, steps }, library);
    return stacks.map((stack) => stack.map((at) => (at === CUT ? at : Number(at) - BASE)));
  }

  it("steps out of each instruction of x86-64's lazy PLT", async () => {
    const caller = [BASE + 0x396, 0, BASE + 0x396];
    const samples = [[0x3b0], [0x3b6], [0x3bb, 0], [0x3a0, 0], [0x3a6, 0, 0]];
    const stacks = samples.map((sample) => [...sample, ...caller]);
    assert.deepEqual(
      await unwindStubs(x86, 'stubs-x86_64.so', stacks, { 7: SP }),
      samples.map(([offset]) => [offset, 0x396, 0x396, CUT]),
    );
  });

  it("steps out of arm64's PLT", async () => {
    const samples = [[0x3d0], [0x3dc], [0x3b0], [0x3b4, 0, 0]];
    const stacks = samples.map((sample) => [...sample, BASE + 0x39c]);
    assert.deepEqual(
      await unwindStubs(arm64, 'stubs-aarch64.so', stacks, { 30: BASE + 0x39c, 31: SP }),
      samples.map(([offset]) => [offset, 0x39c, 0x39c, CUT]),
    );
  });

  it('tells a new thread from its parent, and from a fork, right after clone', async () => {
    const onX86 = (result, stack) =>
      unwindStubs(x86, 'starts-x86_64.so', [[0x3c7, BASE + 0x3d5]], { 0: result, 4: stack, 7: SP });
    assert.deepEqual(await onX86(0, SP), [[0x3c7]]);
    assert.deepEqual(await onX86(123, SP), [[0x3c7, 0x3d5]]);
    assert.deepEqual(await onX86(0, 0), [[0x3c7, 0x3d5]]);
    const onArm64 = (result, stack) =>
      unwindStubs(arm64, 'starts-aarch64.so', [[0x3c8]], {
        ...{ 0: result, 1: stack, 30: BASE + 0x3d4, 31: SP },
      });
    assert.deepEqual(await onArm64(0, SP), [[0x3c8]]);
    assert.deepEqual(await onArm64(123, SP), [[0x3c8, 0x3d4]]);
    assert.deepEqual(await onArm64(0, 0), [[0x3c8, 0x3d4]]);
  });

  it('ends at a function without a name that a table says is returned to', async () => {
    const samples = [
      [0x3e5, BASE + 0x3f0],
      [0x3e5, BASE + 0x3e5, BASE + 0x3d5],
      [0x400, BASE + 0x3f0],
    ];
    assert.deepEqual(await unwindStubs(x86, 'starts-x86_64.so', samples, { 7: SP }), [
      [0x3e5, 0x3f0],
      [0x3e5, 0x3e5, 0x3d5],
      [0x400, CUT],
    ]);
  });

  it('ends at the first instruction of a program, before its table says so', async () => {
    const sample = [[0x410, 1]];
    assert.deepEqual(await unwindStubs(x86, 'starts-x86_64.so', sample, { 7: SP }), [[0x410]]);
    assert.deepEqual(await unwindStubs(arm64, 'starts-aarch64.so', sample, { 31: SP }), [[0x410]]);
  });

  it('goes through the signal return of a 32-bit vDSO that is missing', async () => {
    const walk = only(loadWalk('i386'), (step) => step.function === 'handler');
    const restorer = Number(walk.steps[0].frames[1]);
    const { stacks } = await unwind({ ...walk, maps: [...walk.maps, ['[vdso]', restorer - 1, 8]] });
    assert.deepEqual(stacks, truth(walk));
  });
});

describe('a stack that stops early', () => {
  const walk = loadWalk('x86_64');
  const step = deepest(only(walk, (each) => each.function === 'recur'));

  it('has the start of the true stack and a cut, however short the dump is', async () => {
    const sizes = fc.constantFrom(...[...Array(24).keys()].map((count) => count * 8 + 8));
    const property = fc.asyncProperty(
      fc.constantFrom('x86_64', 'arm64', 'thumb'),
      sizes,
      async (name, room) => {
        const whole = loadWalk(name);
        const short = { ...whole, steps: whole.steps.map((each) => ({ ...each, room })) };
        const { stacks, warning } = await unwind(short);
        assert.deepEqual(wrongSteps(short, stacks), []);
        assert.equal(warning.count, stacks.filter((stack) => !isWhole(stack)).length);
        assert.match(
          warning.message,
          /^[\d.]+% of .* frame\. [\d.]+% outgrow the stack dump: [^.]*\.$/,
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 9 });
  });

  it('ends in a missing binary, whose frame pointers may be none', async () => {
    const pointers = loadWalk('x86_64-pointers');
    const { stacks, warning } = await unwind(pointers, []);
    assert.deepEqual(
      stacks,
      truth(pointers).map(([ip]) => [ip, CUT]),
    );
    assert.match(
      warning.message,
      /100.0% need the binary that ran \(walk\): give it with --symbols/,
    );
  });

  it('has each cause with its share in one warning', async () => {
    const astray = { ...step, stack: Buffer.alloc(step.stack.length, 1) };
    const uncopied = { ...step, stack: Buffer.alloc(0) };
    const short = { ...step, room: 8 };
    const steps = [step, step, step, step, short, short, short, astray, astray, uncopied];
    const { warning } = await unwind({ ...walk, steps });
    assert.match(warning.message, /^60.0% of the 10 stacks/);
    assert.match(
      warning.message,
      /30.0% outgrow .* 20.0% lead to another .* 10.0% could not be copied/,
    );
  });

  it('does not take a pointer to data for a caller', async () => {
    const stack = words(...Array(step.stack.length / 8).fill(0x500010));
    const maps = [...walk.maps, ['[heap]', 0x500000, 4096, { protection: 3 }]];
    const { stacks } = await unwind({ ...walk, maps, steps: [{ ...step, stack }] });
    assert.deepEqual(stacks, [[step.frames[0], CUT]]);
  });

  it('says that an architecture is not unwound', async () => {
    const { stacks, warning } = await unwind({ ...walk, arch: 's390x', steps: [step] }, []);
    assert.deepEqual(stacks, [[step.frames[0], CUT]]);
    assert.match(warning.message, /architecture/);
  });

  it('loses only the callers that a damaged table entry would give', async () => {
    const program = binary('x86_64');
    const first = program.bytes.indexOf('zR\0') - 9;
    const second = program.bytes.indexOf('zR\0', first + 12) - 9;
    program.bytes[second + 8] = 99;
    const { trace, stacks } = await unwind(walk, program);
    assert.deepEqual(wrongSteps(walk, stacks), []);
    assert.ok(trace.warnings.some(({ code }) => code === 'debug-data-damaged'));
  });
});

describe('a binary for stack dumps without a build id', () => {
  const walk = { ...loadWalk('x86_64'), maps: [[PROGRAM, TEXT, 0x1000]] };
  const codesOf = (trace) => trace.warnings.map(({ code }) => code);

  it('is used when the return addresses in the dumps follow its calls', async () => {
    const { trace, stacks } = await unwind(walk);
    assert.deepEqual(stacks, truth(walk));
    assert.deepEqual(codesOf(trace), ['symbols-unverified']);
  });

  it('is refused when they do not', async () => {
    const { trace, stacks } = await unwind(walk, binary('x86_64-pointers'));
    assert.deepEqual(
      stacks,
      truth(walk).map(([ip]) => [ip, CUT]),
    );
    assert.match(trace.warnings.map(({ message }) => message).join(), /follow calls/);
  });
});

describe('script, for stack dumps', () => {
  const walk = loadWalk('x86_64');
  const step = walk.steps.find((each) => each.function === 'handler');

  function printed(version) {
    const recording = dumpRecording({ ...walk, steps: [step] }, { 5: counted(version) });
    const flags = ['-F', 'ip', '--no-find-symbols', '--symbols', fixture('unwind/x86_64')];
    const stdout = cliOutput(['script', '-', ...flags], { input: recording });
    return stdout.match(/\w+/g).map((address) => BigInt(`0x${address}`));
  }

  it("prints a caller inside its call, and offsets where the recording's perf does", () => {
    const wanted = step.frames.map((address, i) => address - (i > 2 ? 1n : 0n));
    assert.deepEqual(printed('6.12.9'), wanted);
    assert.deepEqual(
      printed('6.1.187'),
      wanted.map((address) => address - BigInt(TEXT)),
    );
  });
});
