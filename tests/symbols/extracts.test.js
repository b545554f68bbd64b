// What `extractSymbols()` and `export --format symbols` write, and what other machines make of it.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { extractSymbols, open } from 'perf-data';
import { cliOutput } from '../support/cli.js';
import { jitdump, load } from '../support/jitdump.js';
import { u64 } from '../support/pack.js';
import { example, fixture, fixtureText, scratchDir } from '../support/paths.js';
import {
  namedText,
  openAlone,
  ProfileWriter,
  perfSamples,
  symbolsOf,
} from '../support/profiles.js';
import { recordingPath } from '../support/reading.js';
import { shopFile, shopSamples } from '../support/shop.js';
import { binary } from '../support/stack-dumps.js';

const w = new ProfileWriter();
const shop = shopFile('shop.data.gz');
const shopFiles = [shopFile('shop'), shopFile('shop.debug')];

const stacksOf = (trace, query) => [...trace.events(query)].map(({ stack }) => stack);
const warningOf = (trace, code) => trace.warnings.find((found) => found.code === code)?.message;
const extractOf = async (file, symbols) => extractSymbols(await openAlone(file, symbols));

async function assertStandsIn(file, symbols) {
  const extract = await extractOf(file, symbols);
  for (const inline of [true, false]) {
    const read = async (given) =>
      stacksOf(await open(file, { symbols: given, findSymbols: false, inline }));
    assert.deepEqual(await read(extract), await read(symbols));
  }
  return extract;
}

describe('an extract', () => {
  const recordings = [
    ['a program with debug data', shop, shopFiles],
    ['several programs and the kernel', example('profile.data'), [example('symbols')]],
  ];
  const commands = [
    'export --format folded',
    'export --format pprof',
    'report --json',
    'report --section lines --json',
    'script -F +srcline',
    'script -F +srcline --no-inline --no-demangle',
  ];
  for (const [what, file, symbols] of recordings) {
    it(`gives every output of ${what} as the binaries do`, () => {
      const extract = path.join(scratchDir(), 'app.symbols');
      const run = (command, given) => {
        const flags = given.flatMap((name) => ['--symbols', name]);
        const args = [...command.split(' '), file, '--no-find-symbols', ...flags];
        const bytes = cliOutput(args, { encoding: 'buffer' });
        if (command.endsWith('pprof')) return gunzipSync(bytes);
        return command.endsWith('--json') ? { ...JSON.parse(bytes), warnings: [] } : bytes;
      };
      writeFileSync(extract, run('export --format symbols', symbols));
      for (const command of commands) {
        assert.deepEqual(run(command, [extract]), run(command, symbols), command);
      }
    }).timeout(120_000);

    it(`gives each event of ${what} its stack`, () => assertStandsIn(file, symbols));
  }

  it('keeps the functions of a stripped binary apart', async () => {
    const extract = await assertStandsIn(shop, shopFile('shop'));
    const unnamed = String(Buffer.from(extract)).match(/^function \w+ 0 /gm);
    assert.ok(unnamed.length > 3);
    const trace = await openAlone(shop, extract);
    stacksOf(trace);
    assert.match(warningOf(trace, 'symbols-missing'), /The extract lacks some names/);
  });

  it("names a sample's other addresses: its own, its fault's and its branches'", () => {
    const [PAGE_FAULTS, USER_ONLY, CALL_STACK] = [2, 1, 1 << 11];
    const sample = [
      'identifier',
      'ip',
      'tid',
      'time',
      'addr',
      'period',
      'callchain',
      'branchStack',
    ];
    const branchSampleType = USER_ONLY | CALL_STACK;
    const lbr = new ProfileWriter([{ sample, config: PAGE_FAULTS, branchSampleType }]);
    const values = { ip: 0x1004, addr: 0x1044, branchStack: [1, 0x1024, 0x1000, 0].map(u64) };
    const folder = scratchDir();
    const [file, map, extract] = ['lbr.data', 'perf-1.map', 'lbr.symbols'].map((name) =>
      path.join(folder, name),
    );
    writeFileSync(file, lbr.file([lbr.map('//anon', 0x1000, 0x1000), lbr.stack([0x1008], values)]));
    writeFileSync(map, '1000 20 leaf\n1020 20 main\n1040 20 table\n');
    cliOutput(['export', file, '--symbols', map, '-o', extract]);
    const script = (...flags) =>
      cliOutput(['script', file, '--no-find-symbols', '--symbols', extract, ...flags]);
    assert.match(script(), /leaf\+0x0 .*\n.*main\+0x4 /);
    assert.match(
      script('-G', '-F', 'addr,ip,sym,symoff,brstacksym'),
      /table\+0x4 .* leaf\+0x4 *main\+0x4\/leaf\+0x0\//,
    );
  });

  it("names the kernel's functions in an event's text", async () => {
    const file = recordingPath('lost-events');
    const kallsyms = namedText('kallsyms', 'ffffffff8c000000 T all\nffffffff8d000000 T end\n');
    const textsOf = async (symbols) =>
      [...(await openAlone(file, symbols))].map(({ text }) => text);
    const texts = await textsOf(await extractOf(file, kallsyms));
    assert.ok(texts.some((text) => text.startsWith('call_site=all+0x')));
    assert.deepEqual(texts, await textsOf(kallsyms));
  });

  it('keeps any name as it is', async () => {
    const byte = fc.oneof(fc.integer({ min: 1, max: 255 }), fc.constantFrom(9, 10, 13, 32, 37));
    const file = w.file([w.map('//anon', 0x1000, 0x1000), w.stack([0x1004])]);
    const property = fc.asyncProperty(fc.array(byte, { minLength: 1 }), async (name) => {
      const extract = await assertStandsIn(file, jitdump(load(1, 0x1000, 8, Buffer.from(name))));
      assert.match(String(Buffer.from(extract)), /^[\t\n -~]*$/);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  it('is the same whatever was read before it, or is read meanwhile', async () => {
    const trace = await openAlone(example('profile.data'), example('symbols'));
    stacksOf(trace);
    const wanted = await extractOf(example('profile.data'), example('symbols'));
    const onProgress = () => stacksOf(trace);
    const both = [extractSymbols(trace, {}, { onProgress }), extractSymbols(trace)];
    assert.deepEqual(await Promise.all(both), [wanted, wanted]);
  });

  it('can be made again from an extract', async () => {
    const extract = await extractOf(shop, shopFiles);
    assert.deepEqual(await extractOf(shop, extract), extract);
  });

  it('holds only what the events of a query need', async () => {
    const whole = await openAlone(example('profile.data'), example('symbols'));
    const query = { comm: 'sorter' };
    const extract = await extractSymbols(whole, query);
    assert.doesNotMatch(String(Buffer.from(extract)), /diffstat|distance_row/);
    const trace = await openAlone(example('profile.data'), extract);
    assert.deepEqual(stacksOf(trace, query), stacksOf(whole, query));
  });

  it('names nothing in another recording of the same files', async () => {
    const recordingOf = (id) => {
      const run = new ProfileWriter([{ ids: [id] }]);
      return run.file([run.map('//anon', 0x1000, 0x1000), run.stack([0x1004])]);
    };
    const extract = await extractOf(recordingOf(7), namedText('perf-1.map', '1000 10 f\n'));
    assert.deepEqual(symbolsOf(await openAlone(recordingOf(7), extract)), [['f']]);
    const other = await openAlone(recordingOf(8));
    const [added] = await other.addSymbols(extract);
    assert.match(added.refusal, /extracted from another recording/);
    await extractSymbols(other);
    assert.deepEqual(symbolsOf(other), [[undefined]]);
    assert.match(warningOf(other, 'symbols-unused'), /named nothing/);
  });

  it('passes on that a binary could not be checked', async () => {
    const file = w.file([w.map('/no-id', 0x1000, 0x1000), w.stack([0x1484])]);
    const bytes = await extractOf(file, fixture('binaries/no-id'));
    const trace = await openAlone(file, { name: 'a.symbols', bytes });
    assert.ok(symbolsOf(trace)[0][0]);
    assert.match(
      warningOf(trace, 'symbols-unverified'),
      /^a.symbols was used for no-id, .* when its symbols were extracted/,
    );
  });

  it('passes that on where the binary only told where its functions start', async () => {
    const file = w.file([w.map('/walk', 0x1000, 0x1000), w.stack([0x11c4])]);
    const stripped = binary('x86_64.stripped');
    const bytes = await extractOf(file, stripped);
    for (const symbols of [stripped, { name: 'a.symbols', bytes }]) {
      const trace = await openAlone(file, symbols);
      assert.deepEqual(symbolsOf(trace), [[undefined]]);
      assert.ok(
        warningOf(trace, 'symbols-unverified').startsWith(`${symbols.name} was used for walk`),
      );
    }
  });
});

describe('a stored extract', () => {
  const text = fixtureText('extracts/shop.2.symbols');

  async function assertHasShopFrames(extract) {
    const sourcesOf = (frames) => frames.map(({ source, isInline }) => [source, isInline]);
    const found = stacksOf(await openAlone(shop, extract)).map((stack) =>
      stack
        .filter(({ binary }) => binary)
        .map(({ file, line, isInline }) => [
          line && `${path.basename(file)}:${line}`,
          isInline === true,
        ]),
    );
    assert.deepEqual(
      found,
      shopSamples.map(({ frames }) => sourcesOf(frames)),
    );
  }

  it("of version 1 gives perf's names", async () => {
    const trace = await openAlone(example('profile.data'), fixture('extracts/profile.1.symbols'));
    const namesOf = (frames) =>
      frames.filter(({ binary }) => binary?.startsWith('/opt/demo/')).map(({ symbol }) => symbol);
    assert.deepEqual(
      stacksOf(trace).map(namesOf),
      perfSamples('profile-fp').map(({ frames }) => namesOf(frames)),
    );
  });

  it("of version 2 gives perf's callers and llvm-symbolizer's lines", () =>
    assertHasShopFrames(fixture('extracts/shop.2.symbols')));

  it("of version 2 gives perf's names for generated code", async () => {
    const trace = await openAlone(fixture('jit/node.data'), fixture('extracts/node.2.symbols'));
    const named = stacksOf(trace)
      .flat()
      .filter(({ symbol }) => symbol);
    assert.deepEqual(
      named.map(({ symbol, symbolOffset }) => `${symbol}+0x${symbolOffset.toString(16)}`),
      fixtureText('jit/node.txt').trimEnd().split('\n'),
    );
  });

  it('opens with CRLF, a byte order mark, and lines of a kind that is not known', () => {
    const later = text.replace('\nbinary', '\ncolour blue\nbinary');
    return assertHasShopFrames(Buffer.from(`\ufeff${later.replaceAll('\n', '\r\n')}`));
  });

  const faults = [
    ['is cut short', text.slice(0, -20), /damaged or cut short/],
    ['refers to a rule that it lacks', text.replace(/^rule .*\n/m, ''), /damaged or cut short/],
    ['is of a later version', text.replace('symbols 2', 'symbols 21'), /newer version/],
  ];
  for (const [what, changed, reason] of faults) {
    it(`is refused whole if it ${what}`, async () => {
      const trace = await openAlone(shop, Buffer.from(changed));
      assert.match(warningOf(trace, 'symbols-unusable'), reason);
      assert.deepEqual(stacksOf(trace), stacksOf(await openAlone(shop)));
    });
  }
});
