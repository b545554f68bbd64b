import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { u8, u32, u64 } from '../support/pack.js';
import { example, fixture, fixtureText } from '../support/paths.js';
import { MISC, namedText, openAlone, ProfileWriter, symbolsOf } from '../support/profiles.js';
import { traceError } from '../support/reading.js';

const binary = (name) => fixture(`binaries/${name}`);
const LOADED_AT = 0x7000_0000n;
const pageOf = (value) => value & ~0xfffn;

/** The rows of NAME.txt that start with `kind`. */
function described(name, kind) {
  const rows = fixtureText(`binaries/${name}.txt`)
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  return rows
    .filter((row) => row[0] === kind)
    .map((row) => row.slice(1).map((word) => (/^0x/.test(word) ? BigInt(word) : word)));
}

/** A recording that maps a binary as a loader does, with a sample in each of its functions. */
function recordingOf(name, { buildId, features } = {}) {
  const w = new ProfileWriter();
  const maps = described(name, 'segment').map(([offset, address, size]) =>
    w.map(
      `/lib/${name}`,
      LOADED_AT + pageOf(address),
      pageOf(address + size + 0xfffn) - pageOf(address),
      { offset: pageOf(offset), buildId },
    ),
  );
  const samples = described(name, 'function').map(([address]) =>
    w.stack([LOADED_AT + address + 2n]),
  );
  return w.file([maps, samples], features?.(w));
}

const functionsOf = (name) => described(name, 'function').map(([, symbol]) => [symbol]);

/** As readelf shows it. */
function buildIdOf(name) {
  const bytes = readFileSync(binary(name));
  const at = bytes.indexOf('\x03\0\0\0GNU\0', 0, 'latin1');
  return bytes.subarray(at + 8, at + 8 + bytes.readUInt32LE(at - 4)).toString('hex');
}

describe('ELF files', () => {
  for (const name of [
    'x86_64-ibt',
    'x86_64-far',
    'i386',
    'thumb',
    'aarch64_be',
    'powerpc',
    'riscv64',
  ]) {
    it(`${name} has objdump's functions`, async () => {
      const trace = await openAlone(recordingOf(name), binary(name));
      assert.deepEqual(symbolsOf(trace), functionsOf(name));
      for (const { stack } of trace) assert.equal(stack[0].symbolOffset, 2);
    });
  }

  for (const [name, size] of [
    ['i386', 8],
    ['x86_64-ibt', 16],
    ['x86_64-far', 20],
  ]) {
    it(`matches a build id of ${size} bytes, however it was recorded`, async () => {
      const buildId = buildIdOf(name);
      assert.equal(buildId.length, 2 * size);
      const listed = (misc) => ({
        features: (w) => ({ 2: w.buildId(`/lib/${name}`, buildId, misc) }),
      });
      for (const options of [{ buildId }, listed(MISC.user), listed(MISC.user | MISC.idSize)]) {
        const trace = await openAlone(recordingOf(name, options), readFileSync(binary(name)));
        assert.deepEqual(symbolsOf(trace), functionsOf(name));
        assert.equal([...trace][0].stack[0].buildId, buildId);
      }
    });
  }

  it('never uses another build, and says so', async () => {
    const trace = await openAlone(
      recordingOf('i386', { buildId: '1122334455667788' }),
      binary('i386'),
    );
    assert.deepEqual(new Set(symbolsOf(trace).flat()), new Set([undefined]));
    assert.match(trace.warnings.find(({ code }) => code === 'build-id-mismatch').message, /i386/);
  });

  it('takes dynamic symbols from a stripped file, and the rest through its debug link', async () => {
    const trace = await openAlone(recordingOf('no-id'), binary('no-id'));
    const exported = functionsOf('no-id').map(([name]) => [
      name === 'local_function' ? undefined : name,
    ]);
    assert.deepEqual(symbolsOf(trace), exported);
    const [added] = await trace.addSymbols(
      new File([readFileSync(binary('no-id.debug'))], 'no-id.debug'),
    );
    assert.deepEqual([added.kind, added.binaries], ['elf', ['/lib/no-id']]);
    assert.deepEqual(symbolsOf(trace), functionsOf('no-id'));
  });

  it('needs only the debug file, where there is a build id', async () => {
    const inProgram = async (...names) => {
      const paths = names.map((name) => example(`symbols/opt/demo/bin/${name}`));
      const frames = [...(await openAlone(example('profile.data'), paths))].flatMap(
        ({ stack }) => stack,
      );
      return frames.map(({ symbol }) => symbol).filter((symbol) => symbol && !/plt$/.test(symbol));
    };
    const wanted = await inProgram('diffstat', 'diffstat.debug');
    assert.ok(wanted.includes('main'));
    assert.deepEqual(await inProgram('diffstat.debug'), wanted);
  });

  it('relocates a vmlinux, and lays out a module', async () => {
    const w = new ProfileWriter();
    const [text, shift, module] = [0xffffffff81000000n, 0x1e000000n, 0xffffffffc0000000n];
    const samples = described('vmlinux', 'function').map(([address]) => address + shift);
    const file = w.file([
      w.kernelMap('[kernel.kallsyms]_text', text + shift, 0x1000, text + shift),
      w.kernelMap('/lib/modules/1/module.ko', module, 0x1000),
      // objdump -h: .text has 0x4b bytes, and .far is aligned to 16.
      w.kernelPlaces([...samples, module + 0x10n, module + 0x50n]),
    ]);
    const trace = await openAlone(file, [binary('vmlinux'), binary('module.ko')]);
    assert.deepEqual(symbolsOf(trace), [
      [...functionsOf('vmlinux').flat(), 'global_function', 'far_function'],
    ]);
  });

  it('reads none of the debug information', async () => {
    let bytesRead = 0;
    class CountingFile extends File {
      slice(start, end) {
        bytesRead += Math.min(end, this.size) - start;
        return super.slice(start, end);
      }
    }
    const file = new CountingFile([readFileSync(binary('i386')), Buffer.alloc(8 << 20)], 'i386');
    assert.deepEqual(symbolsOf(await openAlone(recordingOf('i386'), file)), functionsOf('i386'));
    // The least that is asked of a Blob at once is 64 KiB.
    assert.ok(bytesRead > 0 && bytesRead <= 65_536, `${bytesRead}`);
  });

  it('refuses a file that is cut short, and survives any damage', async () => {
    const bytes = readFileSync(binary('x86_64-ibt'));
    const trace = await openAlone(recordingOf('x86_64-ibt'));
    const [cut] = await trace.addSymbols({ name: 'x86_64-ibt', bytes: bytes.subarray(0, 2000) });
    assert.match(cut.refusal, /^x86_64-ibt is an ELF file that is cut short/);
    const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 30 });
    const property = fc.asyncProperty(edits, async (changes) => {
      const copy = Buffer.from(bytes);
      for (const [at, value] of changes) copy[at] = value;
      const [added] = await trace.addSymbols({ name: 'x86_64-ibt', bytes: copy });
      assert.ok(added.kind === 'elf' || added.refusal);
      assert.equal(symbolsOf(trace).length, 6);
    });
    await fc.assert(property, { seed: 23, numRuns: 100 });
  });
});

const SAVED_AS = {
  'as it is': (text) => text,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR': (text) => text.replaceAll('\n', '\r'),
  'with a byte order mark': (text) => `\ufeff${text}`,
  'with no last newline': (text) => text.trimEnd(),
  'with blank lines': (text) => `\n${text.replaceAll('\n', ' \n\n')}`,
};

describe('kallsyms', () => {
  const kallsyms = `ffffffff81000000 T _text
0000000000000000 D fixed_percpu_data
ffffffff81000100 T first
ffffffff81000200 t alias
ffffffff81000200 T second
ffffffffc0a00080 t nat_later\t[nf_nat]
ffffffffc0b00000 t other_start\t[other]
ffffffffc0a00000 t nat_start\t[nf_nat]
`;
  const w = new ProfileWriter();
  const [text, module] = [0xffffffff9a000000n, 0xffffffffc0300000n];
  const otherBoot = w.file([
    w.kernelMap('[kernel.kallsyms]_text', text, 0x1000, text),
    w.kernelMap('/lib/modules/1/nf-nat.ko.xz', module, 0x4000),
    w.kernelPlaces([text + 0x110n, text + 0x200n, module + 4n, module + 0x90n, 0x19000010n]),
  ]);
  const wanted = [['first', 'second', 'nat_start', 'nat_later', undefined]];

  for (const [how, save] of Object.entries(SAVED_AS)) {
    it(`of another boot is relocated, ${how}`, async () => {
      assert.deepEqual(symbolsOf(await openAlone(otherBoot, Buffer.from(save(kallsyms)))), wanted);
    });
  }

  it('may be gzipped, or longer than one read', async () => {
    const padding = 'ffffffff82000000 r unused\n'.repeat(30_000);
    const file = { name: 'kallsyms.gz', bytes: gzipSync(padding + kallsyms) };
    assert.deepEqual(symbolsOf(await openAlone(otherBoot, file)), wanted);
  });

  it('is not used for a kernel of another size', async () => {
    const ending = (etext, edata) =>
      namedText(
        'copy',
        `${kallsyms}ffffffff8100${etext} T _etext\nffffffff8100${edata} D _edata\n`,
      );
    for (const file of [ending('1000', '3000'), ending('0800', '1000')]) {
      assert.deepEqual(symbolsOf(await openAlone(otherBoot, file)), wanted);
    }
    const trace = await openAlone(otherBoot, ending('0800', '3000'));
    assert.deepEqual(symbolsOf(trace), [Array(5).fill(undefined)]);
    assert.ok(trace.warnings.some(({ message }) => /^copy was not used/.test(message)));
  });

  it('is refused when its addresses are hidden', async () => {
    const trace = await openAlone(otherBoot, namedText('copy', kallsyms.replace(/^\w+/gm, '0000')));
    assert.deepEqual(
      trace.warnings.map(({ code }) => code),
      ['symbols-unusable'],
    );
    assert.match(trace.warnings[0].message, /^copy has zeros .* as root/);
  });

  it('demangles C++ and Rust as c++filt does', async () => {
    const rows = fixtureText('stacks/demangled.txt')
      .trim()
      .split('\n')
      .map((line) => line.split('\t'));
    const list = rows.map(([name], i) => `${(text + 16n * BigInt(i)).toString(16)} T ${name}\n`);
    const file = w.file([w.kernelPlaces(rows.map((_, i) => text + 16n * BigInt(i)))]);
    const trace = await openAlone(file, Buffer.from(list.join('')));
    assert.deepEqual(symbolsOf(trace), [rows.map(([, name]) => name)]);
  });
});

describe('perf maps', () => {
  const map = '1000 20 old\n0x2000 0x10 a name; with (blanks)\n1000 10 new\n3000 b größe\n';
  const w = new ProfileWriter();
  const file = w.file([
    [7, 8].map((pid) => w.map('//anon', 0x1000, 0x4000, { pid })),
    [7, 8].map((pid) => w.places([0x1004, 0x200f, 0x2010, 0x3000], { pid })),
  ]);
  const wanted = [['new', 'a name; with (blanks)', undefined, 'größe'], Array(4).fill(undefined)];

  for (const [how, save] of Object.entries(SAVED_AS)) {
    it(`name the code of their own process, ${how}`, async () => {
      assert.deepEqual(
        symbolsOf(await openAlone(file, namedText('perf-7.map', save(map)))),
        wanted,
      );
    });
  }

  it('are known by name, also as a second download', async () => {
    const trace = await openAlone(file);
    const added = await trace.addSymbols([
      namedText('jit.txt', map),
      namedText('perf-7 (1).map', map),
    ]);
    assert.match(added[0].refusal, /named perf-PID\.map/);
    assert.deepEqual([added[1].kind, added[1].symbols], ['perf-map', 4]);
    assert.deepEqual(symbolsOf(trace), wanted);
  });
});

describe("simpleperf's tables", () => {
  const w = new ProfileWriter();
  const records = [
    w.map('/lib.so', 0x7000, 0x1000, { offset: 0x1000 }),
    w.places([0x7024, 0x7030]),
  ];
  // The code is linked at 0x20, and is at offset 0x1020 of the file.
  const field = (number, value) => {
    if (typeof value === 'number')
      return [number << 3, value & 127, value >> 7].map((byte, i) =>
        u8(i === 1 ? byte | 128 : byte),
      );
    return [u8((number << 3) | 2), u8(w.pack(value).length), value];
  };
  const entries = {
    128: ['/lib.so\0', u32(2), u64(0x20), u32(1), [u64(0x20), u32(16), '_Z1fv\0'], u64(0x1020)],
    132: [
      field(1, '/lib.so'),
      field(2, 2),
      field(3, 0x20),
      field(4, [field(1, 0x20), field(2, 16), field(3, '_Z1fv')]),
      field(6, field(1, 0x1020)),
    ],
  };
  for (const [bit, entry] of Object.entries(entries)) {
    it(`are read from feature ${bit}`, async () => {
      const file = w.file(records, { [bit]: [u32(w.pack(entry).length), entry] });
      assert.deepEqual(symbolsOf(await openAlone(file)), [['f()', undefined]]);
    });
  }
});

describe('addSymbols', () => {
  it('says to unpack what it does not read', async () => {
    const trace = await openAlone(example('profile.data'));
    const [{ refusal }] = await trace.addSymbols(Buffer.from('BZh91AY&SY', 'latin1'));
    assert.match(refusal, /bzip2.*Unpack it/);
  });

  it('rejects what it cannot read', async () => {
    const trace = await openAlone(example('profile.data'));
    await assert.rejects(trace.addSymbols(example('absent')), traceError('io', /absent/));
    await assert.rejects(trace.addSymbols([42]), traceError('bad-argument'));
  });
});
