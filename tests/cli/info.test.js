import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { open } from '../../dist/index.js';
import { cliOutput, runCli } from '../support/cli.js';
import { counted, padded, u8, u16, u32, u64, zeros } from '../support/pack.js';
import { example, fixture, fixtureText, scratchDir } from '../support/paths.js';
import { hasPerf, perfOutput } from '../support/perf.js';
import { compareWithHeader } from '../support/perf-header.js';
import { skipWithout } from '../support/skip.js';
import { Writer } from '../support/writer.js';

const ID = Buffer.from('0102030405060708090a0b0c0d0e0f1011121314', 'hex');
const list = (...entries) => [u32(entries.length), entries];
const capability = list([counted('branches'), counted('32')]);
const capabilities = [{ name: 'branches', value: '32' }];

function buildId(path, id, size) {
  const misc = size ? 0x8002 : 2;
  const body = [u32(-1), id, zeros(20 - id.length), u8(size ?? 0), zeros(3), padded(path, 64)];
  return [u32(0), u16(misc), u16(100), body];
}

/** Bit, body, and the members that it gives. More bytes after these change nothing. */
// biome-ignore format: a row for each feature
const FEATURES = [
  [3, counted('box'), { hostname: 'box' }],
  [7, [u32(2), u32(1)], { cpusAvailable: 2, cpusOnline: 1 }],
  [10, u64(4096), { totalMemoryKiB: 4096n }],
  [11, list(counted('perf'), counted('a b')), { commandLine: ['perf', 'a b'] }],
  [13, [list(counted('0-1')), list(counted('0'), counted('1'))],
    { cpuTopology: { sockets: ['0-1'], cores: ['0', '1'], cpus: [], dies: [], dieOfCpu: [] } }],
  [18, [1, 800, 48].map(u64), { auxtraceIndex: [{ offset: 800n, size: 48n }] }],
  [22, [1, 4096, 1, 0, 70, 70, 0xf000000000000003n, 0x21].map(u64),
    { memoryBlockSize: 4096n, memoryNodes: [{ node: 0n, blocks: '0-1,60-64,69' }] }],
  [23, u64(1), { clockResolution: 1n }],
  [25, list([u32(88), u32(5), u64(1), u32(2), u32(9), ID.subarray(0, 8), zeros(48), padded('probe', 16), zeros(13)]),
    { bpfPrograms: [{ type: 2, id: 9, tag: '0102030405060708', name: 'probe' }] }],
  [26, list([u32(4), u32(3), zeros(3)], [u32(5), u32(0)]), { btfs: [{ id: 4, size: 3 }, { id: 5, size: 0 }] }],
  [28, capability, { cpuPmuCapabilities: capabilities }],
  [29, [u32(1), u32(7), u64(2n ** 60n), u64(9)], { clockData: { id: 7, wallReading: 2n ** 60n, clockReading: 9n } }],
  [30, list([counted('cpu_atom'), counted('4-7')]), { hybridCpus: [{ pmu: 'cpu_atom', cpus: '4-7' }] }],
  [31, list([capability, counted('cpu_atom')]), { pmuCapabilities: [{ capabilities, pmu: 'cpu_atom' }] }],
  [33, [u32(243), u32(5)], { elfMachine: 243, elfFlags: 5 }],
  [34, u32(64), { cacheLineSize: 64 }],
  [35, list([u64(1), u64(2), u32(-1), u8(3), u8(4)]),
    { memoryRanges: [{ base: 1n, length: 2n, node: -1, localRegion: 3, remoteRegion: 4 }] }],
  [36, counted('ab-cd'), { bootId: 'ab-cd' }],
];

// biome-ignore format: a row for each feature
const OPEN_ENDED_FEATURES = [
  [32, [u32(17), u32(1), u32(0), list([u32(0), ['MC', '3', '0-1'].map(counted)])],
    { schedstatVersion: 17, schedulerDomains: [{ cpu: 0, domains: [{ domain: 0, name: 'MC', mask: '3', cpus: '0-1' }] }] }],
  [129, 'app\0shop\0', { metaInfo: [{ name: 'app', value: 'shop' }] }],
  [132, [u32(8), Uint8Array.of(0x0a, 6), '/lib/a'], { symbolFiles: ['/lib/a'] }],
];

const bodies = (rows, extra) => Object.fromEntries(rows.map(([bit, body]) => [bit, [body, extra]]));

function saved(bytes) {
  const file = path.join(scratchDir(), 'perf.data');
  writeFileSync(file, bytes);
  return file;
}

describe('header features', () => {
  for (const bigEndian of [false, true]) {
    const writer = new Writer({ bigEndian });
    const check = async (rows, layout, extra) => {
      const trace = await open(writer[layout]([writer.sample()], bodies(rows, extra)));
      const { features, ...members } = trace.info;
      const base = { format: 'perf', layout, byteOrder: bigEndian ? 'big' : 'little' };
      assert.deepEqual(members, Object.assign(base, ...rows.map((row) => row[2])));
      assert.deepEqual(
        features.map(({ bit, fault }) => [bit, fault]),
        rows.map(([bit]) => [bit, undefined]),
      );
    };

    it(`are read in ${bigEndian ? 'big' : 'little'}-endian files and pipes`, async () => {
      const all = [...FEATURES, ...OPEN_ENDED_FEATURES].sort(([a], [b]) => a - b);
      await check(all, 'file');
      await check(all, 'pipe');
      await check(FEATURES, 'file', u64(0x0102030405060708n));
    });
  }

  const writer = new Writer();
  const opened = (features) => open(writer.file([writer.sample()], features));

  it('give build ids of each size, even between the stray zeros of early perf 6.12', async () => {
    const entries = [buildId('/a', ID), buildId('/b', ID.subarray(0, 8)), buildId('/c', ID, 16)];
    const expected = Object.entries({ '/a': 20, '/b': 8, '/c': 16 }).map(([path, size]) => ({
      ...{ pid: -1, path },
      id: ID.toString('hex', 0, size),
    }));
    for (const gap of [0, 36]) {
      const trace = await opened({ 2: entries.map((entry) => [entry, zeros(gap)]) });
      assert.deepEqual([trace.info.buildIds, [...trace].length], [expected, 1]);
    }
  });

  it('keep an unknown one reachable, with one warning', async () => {
    const trace = await opened({ 3: counted('box'), 200: 'new', 201: 'er' });
    assert.deepEqual(trace.info.features[1], { bit: 200, name: 'unknown', size: 3 });
    assert.equal(Buffer.from(trace.featureBytes(200)).toString(), 'new');
    assert.equal(trace.featureBytes(4), undefined);
    assert.throws(() => trace.featureBytes('hostname'), { code: 'bad-argument' });
    assert.deepEqual(
      trace.warnings.map(({ code, count }) => [code, count]),
      [['unknown-features', 2]],
    );
  });

  it('lose only the one that is damaged or too large', async () => {
    const huge = [u32(2e6), zeros(8e6)];
    const { info } = await opened({ 3: u32(99), 11: huge, 16: u32(-1), 36: counted('ab') });
    assert.deepEqual(
      info.features.map(({ fault }) => fault?.match(/shorter|large/)[0]),
      ['shorter', 'large', 'shorter', undefined],
    );
    assert.deepEqual([info.hostname, info.commandLine, info.bootId], [undefined, undefined, 'ab']);
  });

  it('never cost the samples, whatever they hold', async () => {
    const body = fc.array(fc.oneof(fc.nat(3), fc.nat()), { maxLength: 30 });
    const features = fc.array(
      fc.tuple(fc.oneof(fc.nat(37), fc.integer({ min: 128, max: 134 })), body),
    );
    const property = fc.asyncProperty(features, async (rows) => {
      const trace = await opened(bodies(rows.map(([bit, words]) => [bit, words.map(u32)])));
      assert.equal(trace.info.features.length, new Set(rows.map(([bit]) => bit)).size);
      assert.equal([...trace].length, 1);
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  });

  for (const name of ['s390x-cpu-clock', 'armhf-cpu-clock']) {
    it(`agree with what perf printed on the machine of ${name}`, async () => {
      const trace = await open(fixture(`recordings/${name}.data`));
      const compared = compareWithHeader(trace, fixtureText(`recordings/${name}.header.txt`));
      for (const key of ['cpuTopology', 'groups', 'attr']) assert.ok(compared.includes(key), key);
    });
  }

  it('agree with `perf report --header-only`', async function () {
    if (!hasPerf()) skipWithout(this, 'perf');
    const compared = [];
    for (const name of ['perf61-sched', 'perf61-zstd']) {
      const file = fixture(`recordings/${name}.data`);
      const header = perfOutput(['report', '--header-only', '-I'], file);
      compared.push(...compareWithHeader(await open(file), header));
    }
    for (const key of ['numaNodes', 'caches', 'memoryNodes', 'pmus', 'compression', 'attr']) {
      assert.ok(compared.includes(key), key);
    }
  });
});

describe('event types', () => {
  it('have their format, and their attr to the last byte', async () => {
    const file = example('scheduler.data');
    const { eventTypes } = await open(file);
    const { format, attr } = eventTypes.find(({ name }) => name === 'sched:sched_switch');
    assert.deepEqual([format.name, BigInt(format.id)], ['sched_switch', attr.config]);
    assert.equal(attr.bytes.length, attr.size);
    assert.ok(readFileSync(file).includes(attr.bytes));
  });

  it('lack the members that came after their attr', async () => {
    const writer = new Writer({ attrs: [{ size: 72 }] });
    const [{ attr }] = (await open(writer.file([writer.sample()]))).eventTypes;
    assert.deepEqual([attr.config2, attr.sampleRegsUser, attr.clockId], [0n, undefined, undefined]);
  });

  it('are named by their formats when the recording has no descriptions', async () => {
    const whole = await open(example('scheduler.data'));
    const tracepoints = whole.eventTypes.filter(({ format }) => format);
    const attrs = tracepoints.map(({ attr }) => ({ type: 2, config: attr.config }));
    const bare = await open(new Writer({ attrs }).file([], { 1: whole.featureBytes(1) }));
    assert.deepEqual(
      bare.eventTypes.map(({ name }) => name),
      tracepoints.map(({ name }) => name),
    );
  });

  it('are otherwise named by type and config', async () => {
    const cases = {
      'cycles:u': { type: 0, config: 0, flags: [5, 6] },
      'instructions:pp': { type: 0, config: 1, flags: [16] },
      'page-faults': { type: 1, config: 2 },
      'tracepoint-310': { type: 2, config: 310 },
      'LLC-load-misses': { type: 3, config: 0x10002 },
      'raw 0x1a8': { type: 4, config: 0x1a8 },
      'type-9/config=0x3/': { type: 9, config: 3 },
    };
    const trace = await open(new Writer({ attrs: Object.values(cases) }).pipe([]));
    assert.deepEqual(
      trace.eventTypes.map(({ name }) => name),
      Object.keys(cases),
    );
  });

  it('have names and 32-bit longs in a pipe with no mark at the end of its header', async () => {
    const whole = await open(fixture('recordings/armhf-tracepoints-zstd.data'));
    const event = [...whole.events({ name: 'raw_syscalls:sys_exit' })].find(
      (e) => e.fields.ret < 0n,
    );
    const attrs = [{ type: 2, config: event.type.attr.config, sample: ['raw'] }];
    const writer = new Writer({ attrs });
    const data = whole.featureBytes(1);
    const tracingData = [writer.record(66, [u32(data.length), u32(0)]), data];
    const [again] = await open(writer.pipe([tracingData, writer.sample({ raw: event.raw })]));
    assert.deepEqual([again.name, again.fields], [event.name, event.fields]);
  });

  it('share a limited number of sample layouts', async () => {
    const attr = (_, i) => ({ ids: [i + 1], sample: ['id', 'regsUser'], regsUser: i + 1 });
    const writer = new Writer({ attrs: Array.from({ length: 1030 }, attr) });
    const trace = await open(writer.file([0, 1029].map((attr) => writer.sample({ attr }))));
    assert.deepEqual(
      [...trace].map(({ userRegs }) => userRegs?.abi),
      [0, undefined],
    );
    assert.deepEqual([trace.warnings[0].code, trace.warnings[0].count], ['too-many-layouts', 6]);
  });
});

describe('perf-data info', () => {
  const counts = (text) =>
    Object.fromEntries(
      [...text.matchAll(/^ *([\d,]+) {2}(\S+)/gm)].map(([, n, name]) => [
        name,
        +n.replace(',', ''),
      ]),
    );

  it('says what was recorded, where and when', () => {
    const text = cliOutput(['info', fixture('recordings/s390x-tracepoints-zstd.data')]);
    assert.match(text, /^Recording .*\(perf file, big-endian, compressed\)$/m);
    assert.match(text, /^Command .*perf record /m);
    assert.match(text, /^Host .*Linux 6\.1.*, s390x$/m);
    assert.match(text, /^First sample +20\d\d-\d\d-\d\dT/m);
  });

  it('takes no clock or compression from the zeros that perf stat writes', async () => {
    const file = fixture('recordings/stat-record.data');
    const { clock } = await open(file);
    assert.deepEqual([clock.id, clock.offset], [undefined, undefined]);
    assert.match(cliOutput(['info', file]), /^Recording .*\(perf file\)$/m);
  });

  it("totals the counters of perf stat as perf's intervals add up", () => {
    const rows = fixtureText('recordings/stat-record.default.txt.gz').matchAll(
      /^ *\d+ +-1 +(\d+) .* page-faults$/gm,
    );
    const total = [...rows].reduce((sum, [, value]) => sum + Number(value), 0);
    const found = counts(cliOutput(['info', fixture('recordings/stat-record.data')]));
    assert.equal(found['page-faults'], total);
  });

  it('scales a counter that ran part of the time, as perf stat report does', () => {
    const rows = fixtureText('analysis/stat-multiplexed.report.txt.gz').matchAll(
      / (\d+) +page-faults/g,
    );
    const total = [...rows].reduce((sum, [, value]) => sum + Number(value), 0);
    const found = counts(cliOutput(['info', fixture('analysis/stat-multiplexed.data')]));
    assert.equal(found['page-faults'], total);
  });

  it('counts samples by event as perf does', () => {
    const { rows } = JSON.parse(fixtureText('recordings/odd-names.samples.json.gz'));
    const found = counts(cliOutput(['info', fixture('recordings/odd-names.data')]));
    for (const name of new Set(rows.map((row) => row[4]))) {
      assert.equal(found[name], rows.filter((row) => row[4] === name).length, name);
    }
  });

  it('counts EventHeader events by their own names, and only those of a query', async () => {
    const file = example('eventheader.data');
    const [{ name }] = await open(file);
    const { length } = [...(await open(file)).events({ name })];
    const { events } = JSON.parse(cliOutput(['info', '--json', '--name', name, file]));
    assert.deepEqual([events[0].name, events[0].count, events[1].count], [name, length, 0]);
  });

  it('lists the warnings once, and reads standard input', () => {
    const input = readFileSync(fixture('recordings/killed-tracepoints.data'));
    const { status, stdout, stderr } = runCli(['info', '-'], { input });
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /^ {2}unfinished \(offset \d+\)$/m);
    assert.match(stdout, /^ {2}missing-formats \(2\)$/m);
  });

  it('shows every member with --verbose', () => {
    const writer = new Writer();
    const file = saved(writer.file([writer.sample()], bodies(FEATURES)));
    const text = cliOutput(['info', '-v', file]);
    for (const part of ["perf 'a b'", '1 of 2 online', '0-1,60-64,69', 'name probe', 'ab-cd']) {
      assert.ok(text.includes(part), part);
    }
  });

  it('keeps text from the file inert', () => {
    const text = counted('a\x1b[2J\n\x9b\u202eb');
    const writer = new Writer();
    const description = [u32(1), u32(0), u32(0), text];
    const file = saved(writer.file([writer.sample()], { 3: text, 12: description, 36: text }));
    for (const flags of [[], ['-v'], ['--json']]) {
      const output = cliOutput(['info', ...flags, file]);
      assert.doesNotMatch(output, /[^\n -~]|J\n/);
      assert.ok(output.split('[2J').length > 3);
    }
  });
});
