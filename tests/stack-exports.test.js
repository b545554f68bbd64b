import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { exportFile } from 'perf-data/export';
import { Profile } from 'pprof-format';
import { runCli } from './support/cli.js';
import { sql } from './support/duckdb.js';
import { example, scratchDir } from './support/paths.js';
import { jitProfile, openAlone, perfSamples } from './support/profiles.js';
import { collect, recordingPath, traceError } from './support/reading.js';

const exported = async (trace, format, options, query) =>
  Buffer.concat(await collect(exportFile(trace, format, query, options)));
const folded = async (...args) => (await exported(args[0], 'folded', ...args.slice(1))).toString();
const pprof = async (...args) =>
  Profile.decode(gunzipSync(await exported(args[0], 'pprof', ...args.slice(1))));
const profile = () => openAlone(example('profile.data'), example('symbols'));
const twoEvents = () =>
  jitProfile(
    [
      [['main', 'A'], { period: 2n ** 60n + 1n }],
      [['main', 'B'], { attr: 1, period: 7 }],
    ],
    { attrs: [{}, { config: 2 }] },
  );

/** The period of each of perf's stacks, in which only the example's own binaries have symbols. */
function perfStacks() {
  const stacks = new Map();
  for (const { comm, period, frames } of perfSamples('profile-fp')) {
    const names = frames.map(({ symbol, binary }) =>
      /^\/opt|^\[kernel/.test(binary) && symbol
        ? symbol
        : path.basename(binary).replace(/^[^[].*/, '[$&]'),
    );
    const key = [comm, ...names.reverse()].join(';');
    stacks.set(key, (stacks.get(key) ?? 0n) + BigInt(period));
  }
  return stacks;
}

describe('folded', () => {
  it("has perf's stacks and periods, as DuckDB reads them", async () => {
    const file = path.join(scratchDir(), 'profile.folded');
    writeFileSync(file, await folded(await profile()));
    const columns = "{ stack: 'VARCHAR', period: 'UBIGINT' }";
    const read = await sql(
      `FROM read_csv('${file}', delim = ' ', header = false, columns = ${columns})`,
    );
    const rows = read.map(({ stack, period }) => [stack, period]);
    assert.deepEqual(new Map(rows), perfStacks());
    assert.equal(rows.length, perfStacks().size);
  });

  it('counts samples when asked', async () => {
    const trace = await jitProfile([
      [['A'], { period: 900 }],
      ...Array(9).fill([['B'], { period: 10 }]),
    ]);
    assert.equal(await folded(trace), '[unnamed];A 900\n[unnamed];B 90\n');
    assert.equal(await folded(trace, { weight: 'samples' }), '[unnamed];A 1\n[unnamed];B 9\n');
  });

  it('holds one event, and names the others', async () => {
    const trace = await twoEvents();
    assert.equal(await folded(trace, { event: 'page-faults' }), '[unnamed];main;B 7\n');
    assert.deepEqual(trace.warnings, []);
    assert.equal(await folded(trace), `[unnamed];main;A ${2n ** 60n + 1n}\n`);
    assert.match(trace.warnings[0].message, /of cpu-clock, without page-faults/);
    await assert.rejects(
      folded(trace, { event: 'cycles' }),
      traceError('bad-argument', /"cycles".*cpu-clock, page-faults/),
    );
  });

  it('lets no name break a line', async () => {
    const records = (w) => w.comm({ name: 'a b;12\n', pid: 1, time: 1 });
    const trace = await jitProfile([[['x;y', 'esc\x1b[0m', 'ends with 12']]], { records });
    assert.equal(await folded(trace), 'a_b:12\\x0a;x:y;esc\\x1b[0m;ends with_12 1\n');

    const { stdout } = runCli([
      'export',
      '--format',
      'folded',
      '--weight',
      'samples',
      recordingPath('odd-names'),
    ]);
    const lines = stdout
      .trimEnd()
      .split('\n')
      .map((line) => /^[^;\s]+;[^;\p{Cc}]+ (\d+)$/u.exec(line));
    const count = [...(await openAlone(recordingPath('odd-names'))).events({ name: 'cpu-clock*' })]
      .length;
    assert.equal(
      lines.reduce((total, line) => total + Number(line[1]), 0),
      count,
    );
  });

  it('is empty when nothing matches', async () => {
    assert.equal(await folded(await profile(), {}, { comm: 'absent' }), '');
  });
});

describe('pprof', () => {
  const typesOf = ({ sampleType, stringTable: { strings } }) =>
    sampleType.map(({ type, unit }) => `${strings[type]}/${strings[unit]}`);

  it("has perf's stacks, periods and addresses", async () => {
    const read = await pprof(await profile());
    const { strings } = read.stringTable;
    const stacks = new Map();
    for (const { locationId, value, label } of read.sample) {
      const names = locationId.map(
        (id) => strings[read.function[read.location[id - 1].line[0].functionId - 1].name],
      );
      const comm = strings[label.find(({ key }) => strings[key] === 'comm').str];
      const key = [comm, ...names.reverse()].join(';');
      stacks.set(key, (stacks.get(key) ?? 0n) + BigInt(value[1]));
    }
    assert.deepEqual(stacks, perfStacks());
    assert.deepEqual(typesOf(read), ['samples/count', 'cpu-clock/nanoseconds']);

    const samples = perfSamples('profile-fp');
    assert.equal(
      read.sample.reduce((total, { value }) => total + value[0], 0),
      samples.length,
    );
    const addresses = read.location.map(({ address }) => BigInt.asUintN(64, BigInt(address)));
    assert.deepEqual(
      new Set(addresses),
      new Set(samples.flatMap(({ frames }) => frames.map(({ address }) => address))),
    );
  });

  it('has a mapping around each address, with its build id', async () => {
    const { location, mapping, stringTable } = await pprof(await profile());
    for (const { address, mappingId } of location.filter((found) => found.mappingId)) {
      const { memoryStart, memoryLimit } = mapping.find(({ id }) => id === mappingId);
      assert.ok(memoryStart <= address && address < memoryLimit);
    }
    const sorter = mapping.find(({ filename }) => /sorter/.test(stringTable.strings[filename]));
    assert.deepEqual([sorter.memoryStart, sorter.fileOffset], [0x401000, 0x1000]);
    assert.match(stringTable.strings[sorter.buildId], /^[0-9a-f]{40}$/);
  });

  it('gives each event its own columns, with exact values', async () => {
    const read = await pprof(await twoEvents());
    assert.deepEqual(typesOf(read), [
      'cpu-clock_samples/count',
      'cpu-clock/nanoseconds',
      'page-faults_samples/count',
      'page-faults/count',
    ]);
    assert.deepEqual(
      read.sample.map(({ value }) => value),
      [
        [1, 2n ** 60n + 1n, 0, 0],
        [0, 0, 1, 7],
      ],
    );
    assert.equal(read.stringTable.strings[read.defaultSampleType], 'cpu-clock');
  });

  it('writes deep stacks in several batches', async () => {
    const stacks = Array.from({ length: 12 }, (_, i) => [Array(8000 - i).fill('f')]);
    const { sample } = await pprof(await jitProfile(stacks));
    assert.deepEqual(
      sample.map(({ locationId }) => locationId.length).sort(),
      stacks.map(([names]) => names.length).sort(),
    );
  });
});
