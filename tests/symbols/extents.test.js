// Which symbol owns an address, where symbols lack sizes, overlap, or name no code.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { extractSymbols } from 'perf-data';
import { fixture } from '../support/paths.js';
import { namedText, openAlone, ProfileWriter, symbolsOf } from '../support/profiles.js';

const w = new ProfileWriter();

/** The frames of the first sample, each as `symbol+offset`. */
function placesOf(trace) {
  const [{ stack }] = trace;
  return stack.map(({ symbol, symbolOffset }) => symbol && `${symbol}+${symbolOffset}`);
}

describe('symbols without sizes', () => {
  // binaries/labels.s has eleven pieces of 16 bytes from 0x1000 on, and then one with two names.
  const pieces = Array.from({ length: 11 }, (_, i) => 0x1000 + 16 * i);
  const namesIn = async (name, addresses) => {
    const map = w.map(`/lib/${name}`, 0x1000, 0x1000, { offset: 0x1000 });
    const trace = await openAlone(w.file([map, w.places(addresses)]), fixture(`binaries/${name}`));
    return symbolsOf(trace)[0];
  };
  const inside = pieces.map((address) => address + 4);
  const named = ['sizeless', 'internal', 'sized', 'L0_function', '$sSwift'];

  for (const name of ['labels', 'labels-no-files']) {
    it(`reach to the next symbol that names code, in ${name}`, async () => {
      assert.deepEqual(await namesIn(name, inside), [
        ...named,
        ...Array(5).fill('label'),
        'local_label',
      ]);
    });
  }

  it('give way to a function at their address', async () => {
    assert.deepEqual(await namesIn('labels', [0x10b4]), ['later_function']);
  });

  for (const name of ['labels-stripped', 'labels-discarded']) {
    it(`own only their first instruction, in ${name}`, async () => {
      const wanted = [undefined, undefined, 'sized', 'L0_function', ...Array(7).fill(undefined)];
      assert.deepEqual(await namesIn(name, inside), wanted);
      const starts = [pieces[0], pieces[2], pieces[5]];
      assert.deepEqual(await namesIn(name, starts), ['sizeless', 'sized', 'label']);
    });
  }
});

describe('the marks in a kallsyms', () => {
  const kallsyms = `ffffffff81000000 T _text
ffffffff81000000 T _stext
ffffffff81000100 T hot
ffffffff81000110 t .L123
ffffffff81000120 t L0\x01
ffffffff81000130 t $x
ffffffff81001000 T _etext
ffffffffc0a00000 t patched\t[patch]
ffffffffc0a00010 t .LBB0_1\t[patch]
ffffffff81000100 w .klp.sym.vmlinux.hot,0\t[patch]
ffffffffc0100000 t .klp.sym.ext4.ext4_sync,0\t[patch]
ffffffff81000100 w hot\t[patch]
0000000000000000 w absent\t[patch]
`;
  for (const [boot, text, module] of [
    ['the same', 0xffffffff81000000n, 0xffffffffc0a00000n],
    ['another', 0xffffffff9a000000n, 0xffffffffc0300000n],
  ]) {
    it(`name nothing and move no module, for ${boot} boot`, async () => {
      const file = w.file([
        w.kernelMap('[kernel.kallsyms]_text', text, 0x1000, text),
        w.kernelMap('[patch]', module, 0x4000),
        w.kernelPlaces([text + 0x114n, text + 0x124n, text + 0x134n, module + 0x30n]),
      ]);
      const trace = await openAlone(file, namedText('kallsyms', kallsyms));
      assert.deepEqual(placesOf(trace), ['hot+20', 'hot+36', 'hot+52', 'patched+48']);
    });
  }
});

describe('a perf map', () => {
  const mapOf = (entries) => {
    const lines = entries.map(([at, size], i) => `${at.toString(16)} ${size.toString(16)} f${i}\n`);
    return namedText('perf-1.map', lines.join(''));
  };
  const recordingOf = (hits) => w.file([w.map('//anon', 0, 2 ** 30), w.places(hits)]);

  it('names an address by the last entry that covers it, and so does its extract', async () => {
    const place = fc.integer({ min: 1, max: 200 });
    const entries = fc.array(fc.tuple(place, fc.nat(80)), { minLength: 1, maxLength: 60 });
    const property = fc.asyncProperty(
      entries,
      fc.array(place, { minLength: 30 }),
      async (all, hits) => {
        const wanted = hits.map((hit) => {
          const top = all.findLastIndex(([at, size]) => hit >= at && hit < at + size);
          return top < 0 ? undefined : `f${top}+${hit - all[top][0]}`;
        });
        const trace = await openAlone(recordingOf(hits), mapOf(all));
        const extracted = await openAlone(recordingOf(hits), await extractSymbols(trace));
        assert.deepEqual(placesOf(trace), wanted);
        assert.deepEqual(placesOf(extracted), wanted);
        trace.close();
        extracted.close();
      },
    );
    await fc.assert(property, { seed: 12, numRuns: 40 });
  });

  it('may be any number of entries deep', async () => {
    const depth = 50_000;
    const shrinking = Array.from({ length: depth }, (_, i) => [1 + i, 2 * (depth - i)]);
    const file = recordingOf([1, depth, 2 * depth]);
    const inward = await openAlone(file, mapOf(shrinking));
    assert.deepEqual(symbolsOf(inward), [['f0', `f${depth - 1}`, 'f0']]);
    const outward = await openAlone(file, mapOf(shrinking.reverse()));
    assert.deepEqual(symbolsOf(outward), [Array(3).fill(`f${depth - 1}`)]);
  });

  const [SHARED, HUGE_PAGES] = [1, 0x40000];
  const frameIn = async (path, options) => {
    const file = w.file([w.map(path, 0x1000, 0x1000, options), w.stack([0x1004])]);
    const [{ stack }] = await openAlone(file, mapOf([[0x1000, 16]]));
    return [stack[0].symbol, stack[0].binary];
  };

  for (const [path, options] of [
    ['[anon:v8]'],
    ['[anon_shmem:code]'],
    ['[heap]'],
    ['/dev/zero (deleted)'],
    ['/dev/ashmem/code (deleted)'],
    ['/SYSV00000000 (deleted)'],
    ['/memfd:code (deleted)', { inode: 9 }],
    ['/memfd:doublemapper (deleted)', { flags: SHARED, offset: 0x4000 }],
    ['/mnt/huge/code', { flags: SHARED | HUGE_PAGES }],
  ]) {
    it(`serves code in ${path}`, async () => {
      assert.deepEqual(await frameIn(path, options), ['f0', '/tmp/perf-1.map']);
    });
  }

  it('does not serve a binary, even one that is run from memory', async () => {
    for (const [path, options] of [
      ['/lib/a.so'],
      ['/memfd:app (deleted)', { offset: 0x1000 }],
      ['/memfd:app (deleted)', { buildId: '1122334455667788' }],
    ]) {
      assert.deepEqual(await frameIn(path, options), [undefined, path]);
    }
  });
});
