// Names, lines and callers from a jit-PID.dump.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { extractSymbols } from 'perf-data';
import { callTrees } from 'perf-data/analysis';
import { close, jitdump, lines, load, move, unwinding } from '../support/jitdump.js';
import { pack, u8, u32, u64, zeros } from '../support/pack.js';
import { fixture, fixtureText, scratchDir } from '../support/paths.js';
import { MISC, namedText, openAlone, ProfileWriter, symbolsOf } from '../support/profiles.js';

const SECOND = 1e9;
const [SAMPLE_ID_ALL, USE_CLOCKID, CLOCKID_AT, CLOCK_MONOTONIC] = [18, 25, 92, 1];

/** Writes what `perf record -k mono` does. */
class MonotonicWriter extends ProfileWriter {
  attr(attr) {
    const bytes = super.attr({ ...attr, flags: [SAMPLE_ID_ALL, USE_CLOCKID] });
    bytes.writeInt32LE(CLOCK_MONOTONIC, CLOCKID_AT);
    return bytes;
  }
}

const mono = new MonotonicWriter();
const plain = new ProfileWriter();

const startOf = (w, { pid = 1, time = 1, dump = `/app/jit-${pid}.dump` } = {}) => [
  w.map(dump, 0x900000, 0x1000, { pid, time }),
  w.map('//anon', 0x1000, 0x100000, { pid, time }),
];

/** Each sample is `[time, address, pid]`. */
const samplesOf = (w, samples) =>
  samples.map(([time, address, pid]) => w.stack([address], { time, pid }));

const dumping = new MonotonicWriter([
  {
    sample: ['identifier', 'ip', 'tid', 'time', 'period', 'callchain', 'regsUser', 'stackUser'],
    regsUser: 0xff0fff,
    stackUser: 64,
  },
]);

/** A sample of x86-64 whose stack is at 0x7000, and starts with these words. */
function dumpAt(ip, framePointer, words) {
  const [BP, SP, IP] = [6, 7, 8];
  const registers = Object.assign(Array(20).fill(0), {
    [BP]: framePointer,
    [SP]: 0x7000,
    [IP]: ip,
  });
  return dumping.sample({
    ...{ ip, time: 20, regsUser: [2, ...registers].map(u64) },
    stackUser: [u64(64), words.map(u64), zeros(64 - 8 * words.length), u64(64)],
  });
}

const recordingOf = (w, samples) => w.file([startOf(w), samplesOf(w, samples)]);
const stacksOf = (trace) => [...trace].map(({ stack }) => stack);
const warningOf = (trace, code) => trace.warnings.find((found) => found.code === code)?.message;

/** Opens a recording, and checks that its extract gives the same stacks. */
async function openChecked(file, symbols) {
  const trace = await openAlone(file, symbols);
  const extracted = await openAlone(file, await extractSymbols(trace));
  assert.deepEqual(stacksOf(extracted), stacksOf(trace));
  extracted.close();
  return trace;
}

const namesOf = async (file, symbols) => symbolsOf(await openChecked(file, symbols)).flat();

describe('a jitdump', () => {
  const reused = [load(10, 0x1000, 0x100, 'old'), load(20, 0x1000, 0x80, 'new'), close(30)];
  const samples = [5, 10, 19, 20, 25].map((time) => [time, 0x1010]);
  const names = [undefined, 'old', 'old', 'new', 'new'];

  it("gives the names that `perf inject --jit` does for Node's code, and its lines", async () => {
    const trace = await openChecked(fixture('jit/node.data'), fixture('jit/node.dump'));
    const frames = stacksOf(trace)
      .flat()
      .filter(({ binary }) => binary?.endsWith('.dump'));
    assert.deepEqual(
      frames.map(({ symbol, symbolOffset }) => `${symbol}+0x${symbolOffset.toString(16)}`),
      fixtureText('jit/node.txt').trimEnd().split('\n'),
    );
    const inSpin = frames.filter(({ symbol }) => symbol.startsWith('JS:*spin '));
    const inLoop = inSpin.filter(({ file, line }) => /^\/.*\/spin\.mjs$/.test(file) && line === 3);
    assert.ok(inLoop.length > 0.9 * inSpin.length);
  });

  for (const bigEndian of [false, true]) {
    it(`names an address by what it held at the time (big-endian: ${bigEndian})`, async () => {
      const dump = jitdump(reused, { bigEndian });
      assert.deepEqual(await namesOf(recordingOf(mono, samples), dump), names);
    });
  }

  it('agrees with a replay of any loads and moves', async () => {
    const address = fc.integer({ min: 0x1000, max: 0x1040 });
    const step = fc.tuple(address, fc.integer({ min: 1, max: 24 }), fc.boolean(), address);
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 1, size: 'medium' }),
      async (steps) => {
        const memory = [];
        const [records, probes, wanted] = [[], [], []];
        let last;
        for (const [i, [start, size, moves, probe]] of steps.entries()) {
          const time = 10 * (i + 1);
          memory.length = 0x1100;
          if (moves && last) {
            records.push(move(time, last.start, start, last.size, last.index));
            memory.fill(undefined, last.start, last.start + last.size);
            last.start = start;
          } else {
            records.push(load(time, start, size, `f${time}`));
            last = { start, size, index: time };
          }
          memory.fill(`f${last.index}`, start, start + last.size);
          probes.push([time + 1, probe]);
          wanted.push(memory[probe]);
        }
        assert.deepEqual(await namesOf(recordingOf(mono, probes), jitdump(records)), wanted);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('keeps its names when the process maps the same pages again', async () => {
    const again = mono.map('//anon', 0x1000, 0x1000, { time: 22 });
    const file = mono.file([startOf(mono), again, samplesOf(mono, samples.slice(4))]);
    assert.deepEqual(await namesOf(file, jitdump(reused)), ['new']);
  });

  it('names only addresses that had one function, where the clocks differ', async () => {
    const dump = jitdump([reused, load(40, 0x2000, 8, 'same'), load(50, 0x2000, 8, 'same')]);
    const file = recordingOf(
      plain,
      [0x1010, 0x1090, 0x2000].map((address) => [15, address]),
    );
    const trace = await openChecked(file, dump);
    assert.deepEqual(symbolsOf(trace).flat(), [undefined, 'old', 'same']);
    assert.match(warningOf(trace, 'symbols-missing'), /record with `-k mono`/);
  });

  it("converts the processor's cycles as the recording's TIME_CONV says", async () => {
    // A cycle is 1024 / 2^11 ns, and cycle 0 is at 5 ns.
    const conversion = plain.record(79, [11, 1024, 5].map(u64));
    const file = plain.file([conversion, startOf(plain), samplesOf(plain, samples)]);
    const dump = jitdump([load(10, 0x1000, 0x100, 'old'), load(30, 0x1000, 0x80, 'new')], {
      flags: 1,
    });
    assert.deepEqual(await namesOf(file, dump), names);
  });

  it("gives a forked child its parent's code as it was, and then its own", async () => {
    const file = mono.file([
      startOf(mono),
      mono.fork({ parent: 1, pid: 2, time: 15 }),
      samplesOf(mono, [
        [25, 0x1010, 2],
        [25, 0x1010, 1],
      ]),
      mono.map('/app/jit-2.dump', 0x910000, 0x1000, { pid: 2, time: 26 }),
      samplesOf(mono, [
        [31, 0x1010, 2],
        [31, 0x1090, 2],
      ]),
      mono.comm({ name: 'other', pid: 2, time: 40, misc: MISC.exec }),
      mono.map('//anon', 0x1000, 0x1000, { pid: 2, time: 41 }),
      samplesOf(mono, [[42, 0x1010, 2]]),
    ]);
    const own = jitdump([load(30, 0x1000, 0x20, 'own', { pid: 2 })], { pid: 2 });
    const wanted = ['old', 'new', 'own', 'old', undefined];
    assert.deepEqual(await namesOf(file, [jitdump(reused), own]), wanted);
  });

  it('serves the process that mapped it, whose id in a container is another', async () => {
    const start = startOf(mono, { pid: 500, dump: '/app/jit-1.dump' });
    const file = mono.file([start, samplesOf(mono, [[25, 0x1010, 500]])]);
    assert.deepEqual(await namesOf(file, jitdump(reused)), ['new']);
  });

  it('serves the process with its id where none mapped it, under any name', async () => {
    const file = mono.file([startOf(mono)[1], samplesOf(mono, samples)]);
    assert.deepEqual(await namesOf(file, gzipSync(jitdump(reused).bytes)), names);
  });

  it('is found in a folder, at its recorded path or by its name', async () => {
    for (const folder of ['app', '.']) {
      const root = scratchDir();
      mkdirSync(path.join(root, folder), { recursive: true });
      writeFileSync(path.join(root, folder, 'jit-1.dump'), jitdump(reused).bytes);
      assert.deepEqual(await namesOf(recordingOf(mono, samples), root), names);
    }
  });

  it('can be added after stacks have been read', async () => {
    const trace = await openAlone(recordingOf(mono, samples));
    assert.ok(symbolsOf(trace).every(([name]) => name === undefined));
    const [added] = await trace.addSymbols(jitdump(reused));
    assert.deepEqual(
      [added.kind, added.symbols, added.binaries],
      ['jitdump', 2, ['/app/jit-1.dump']],
    );
    assert.deepEqual(symbolsOf(trace).flat(), names);
  });

  it('comes before a perf map, which names what it lacks', async () => {
    const file = recordingOf(mono, [
      [15, 0x1010],
      [16, 0x3000],
    ]);
    const map = namedText('perf-1.map', '1000 80 new\n3000 10 stub\n');
    assert.deepEqual(await namesOf(file, [jitdump(reused), map]), ['old', 'stub']);
  });

  it('gives its name to the row of its code when it is missing', async () => {
    const trace = await openAlone(recordingOf(mono, [[15, 0x1010]]), []);
    const [{ functions }] = await callTrees(trace);
    assert.deepEqual(
      functions.map(({ name }) => name),
      ['[jit-1.dump]'],
    );
    assert.equal(stacksOf(trace)[0][0].binary, '/tmp/perf-1.map');
  });

  it("names a .NET assembly's precompiled code, and demangles Java's", async () => {
    const assembly = mono.map('/app/Shop.dll', 0x200000, 0x1000, { time: 2 });
    const file = mono.file([
      startOf(mono),
      assembly,
      samplesOf(mono, [
        [30, 0x200010],
        [31, 0x1000],
      ]),
    ]);
    const dump = jitdump([
      load(10, 0x200000, 0x20, 'Shop::Run'),
      load(11, 0x1000, 8, 'LShop;total(I)J'),
    ]);
    assert.deepEqual(await namesOf(file, dump), ['Shop::Run', 'Shop.total(int)']);
  });

  it('is refused if an earlier process with the same id wrote it', async () => {
    const file = mono.file([
      startOf(mono, { time: SECOND }),
      samplesOf(mono, [[SECOND + 1, 0x1010]]),
    ]);
    const trace = await openAlone(file, jitdump(reused));
    assert.deepEqual(symbolsOf(trace), [[undefined]]);
    assert.match(warningOf(trace, 'build-id-mismatch'), /^jit-1\.dump .* older than the recorded/);
  });

  it('says so if no process had its id', async () => {
    const trace = await openAlone(recordingOf(mono, samples), jitdump(reused, { pid: 9 }));
    await extractSymbols(trace);
    assert.match(warningOf(trace, 'symbols-unused'), /^jit-9\.dump named nothing/);
  });

  it('gives every whole record when it is cut short', async () => {
    const { name, bytes } = jitdump([load(10, 0x1000, 8, 'first'), load(11, 0x2000, 8, 'second')]);
    const file = recordingOf(mono, [
      [20, 0x1000],
      [21, 0x2000],
    ]);
    for (const lost of [1, 30, 60]) {
      const trace = await openAlone(file, { name, bytes: bytes.subarray(0, -lost) });
      assert.deepEqual(symbolsOf(trace).flat(), ['first', undefined]);
      assert.match(warningOf(trace, 'jitdump-incomplete'), /ends in the middle of a record/);
    }
    const [added] = await (await openAlone(file)).addSymbols(bytes.subarray(0, 20));
    assert.match(added.refusal, /header is damaged or cut short/);
  });

  it('is read on after damage, and across records of any size', async () => {
    const half = pack(load(10, 0x1000, 8, 'first')).subarray(20);
    const many = Array.from({ length: 9000 }, (_, i) => load(12, 0x10000 + 8 * i, 8, `f${i}`));
    const large = load(11, 0x30000, 700_000, 'large');
    const dump = jitdump([load(10, 0x1000, 8, 'first'), half, large, many]);
    const addresses = [0x1000, 0x40000, 0x10000 + 8 * 8999];
    const trace = await openChecked(
      recordingOf(
        mono,
        addresses.map((at) => [20, at]),
      ),
      dump,
    );
    assert.deepEqual(symbolsOf(trace).flat(), ['first', 'large', 'f8999']);
    assert.match(warningOf(trace, 'jitdump-incomplete'), /has damaged records/);
  });

  describe('with lines', () => {
    const placesOf = async (records, options) => {
      const file = recordingOf(mono, [
        [20, 0x1007],
        [21, 0x1008],
        [40, 0x2010],
      ]);
      const code = [load(10, 0x1000, 0x80, 'f'), move(30, 0x1000, 0x2000, 0x80, 10)];
      const trace = await openChecked(file, jitdump([records, code], options));
      return stacksOf(trace).map(([{ file: source, line }]) => line && `${source}:${line}`);
    };
    const rowsFrom = (at) => [
      [at, 1, 'a.js'],
      [at + 8, 2, Buffer.from([0xff])],
      [at + 16, 9, 'b.js'],
    ];

    for (const bias of [0, 0x40]) {
      it(`gives them, also once the code has moved (rows shifted by ${bias})`, async () => {
        assert.deepEqual(await placesOf(lines(0x1000, rowsFrom(bias))), [
          'a.js:1',
          'a.js:2',
          'b.js:9',
        ]);
      });
    }

    it('drops those of a function whose paths are stray memory', async () => {
      const stray = lines(0x1000, [[0, 1, Buffer.from([0xd8, 0x78, 3, 0, 0, 0, 0, 0, 0x1c])]]);
      assert.deepEqual(await placesOf(stray), [undefined, undefined, undefined]);
    });
  });

  it('unwinds code without a frame pointer by its table', async () => {
    // Each CIE has the CFA at rsp + 8 and the return address below it. An FDE counts back from its
    // place after the code's 0x20 bytes.
    const cie = [
      u32(20),
      u32(0),
      [1, 0x7a, 0x52, 0, 1, 0x78, 16, 1, 0x1b, 0x0c, 7, 8, 0x90, 1, 0, 0].map(u8),
    ];
    const table = (program) =>
      unwinding([cie, u32(16), u32(28), u32(-0x40), u32(0x20), u8(0), program.map(u8)]);
    const [growsTo24, hasNoCaller] = [
      [0x44, 0x0e, 24],
      [0x07, 16, 0],
    ];
    const code = [load(10, 0x1000, 0x20, 'leaf'), load(11, 0x2000, 0x20, 'root')];
    const file = dumping.file([startOf(dumping), dumpAt(0x1008, 1, [0, 0, 0x2010])]);
    const tables = jitdump([table(growsTo24), code[0], table(hasNoCaller), code[1]]);
    assert.deepEqual(await namesOf(file, tables), ['leaf', 'root']);
    assert.deepEqual(await namesOf(file, jitdump(code)), ['leaf', '[truncated]']);
  });

  it("is unwound by the frame pointer in perf inject's file of code without a table", async () => {
    // By objdump, the code is at 0x80 and has no prologue, and a call in it ends at 0x94.
    const binary = fixture('jit/jitted-1-1.so');
    const file = dumping.file([
      dumping.map('/app/jitted-1-1.so', 0x1080, 0x100, { offset: 0x80, time: 1 }),
      dumpAt(0x1098, 0x7010, [1, 2, 0x7030, 0x1094, 3, 4, 1, 0x1094]),
    ]);
    const trace = await openChecked(file, binary);
    assert.deepEqual(
      symbolsOf(trace)[0].map((name) => name.split(' ')[0]),
      ['JS:^outer', 'JS:^outer', 'JS:^outer', '[truncated]'],
    );
    assert.match(warningOf(trace, 'stacks-truncated'), /generated code/);
  });

  it('is no recording, and the error says what to do with it', async () => {
    const bytes = readFileSync(fixture('jit/node.dump'));
    await assert.rejects(openAlone(bytes), /jitdump file\. Open its recording/);
  });
});
