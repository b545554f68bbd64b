import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { open } from 'perf-data';
import { cliOutput } from './support/cli.js';
import { example, fixture, scratchDir } from './support/paths.js';
import { MISC, machineFeatures, openAlone, ProfileWriter, symbolsOf } from './support/profiles.js';
import { recordingPath } from './support/reading.js';
import { skipWithout } from './support/skip.js';

const STRIPPED = example('symbols/opt/demo/bin/diffstat');
const thisMachine = machineFeatures(os.hostname(), os.release());

function place(source, ...steps) {
  const target = path.join(...steps);
  mkdirSync(path.dirname(target), { recursive: true });
  cpSync(source, target);
  return target;
}

/** A sample in `global_function` of the fixture no-id, mapped from `file`. */
function recordingAt(file, options, features) {
  const w = new ProfileWriter();
  return w.file([w.map(file, 0x1000, 0x1000, options), w.stack([0x1480])], features);
}

async function leaf(source, options) {
  return symbolsOf(await open(source, options))[0][0];
}

describe('the search for symbols', () => {
  let folder;
  let buildId;
  const savedCache = process.env.PERF_BUILDID_DIR;
  const findsMain = async (options) => {
    const frames = [...(await open(example('profile.data'), options))].flatMap(
      ({ stack }) => stack,
    );
    return frames.some(({ binary, symbol }) => binary?.endsWith('diffstat') && symbol === 'main');
  };
  const byId = () => `.build-id/${buildId.slice(0, 2)}/${buildId.slice(2)}`;

  before(async () => {
    const frames = [...(await openAlone(example('profile.data')))].flatMap(({ stack }) => stack);
    buildId = frames.find(({ binary }) => binary?.endsWith('diffstat')).buildId;
  });
  beforeEach(() => {
    folder = scratchDir();
    process.env.PERF_BUILDID_DIR = path.join(folder, 'cache');
  });
  after(() => {
    if (savedCache) process.env.PERF_BUILDID_DIR = savedCache;
    else delete process.env.PERF_BUILDID_DIR;
  });

  for (const [where, debugPath] of Object.entries({
    'beside the binary': () => 'opt/demo/bin/diffstat.debug',
    'in .debug': () => 'opt/demo/bin/.debug/diffstat.debug',
    'under /usr/lib/debug': () => 'usr/lib/debug/opt/demo/bin/diffstat.debug',
    'by build id': () => `usr/lib/debug/${byId()}.debug`,
  })) {
    it(`finds a debug file ${where}`, async () => {
      place(STRIPPED, folder, 'opt/demo/bin/diffstat');
      assert.equal(await findsMain({ symbols: folder }), false);
      place(`${STRIPPED}.debug`, folder, debugPath());
      assert.equal(await findsMain({ symbols: folder }), true);
    });
  }

  it('takes a flat folder', async () => {
    assert.equal(await findsMain({ symbols: path.dirname(STRIPPED) }), true);
  });

  it("looks in perf's build-id cache, unless told not to", async () => {
    place(STRIPPED, folder, 'cache', byId(), 'elf');
    place(`${STRIPPED}.debug`, folder, 'cache', byId(), 'debug');
    assert.equal(await findsMain(), true);
    assert.equal(await findsMain({ findSymbols: false }), false);
  });

  it("names addresses in an event's text by a folder's kallsyms", async () => {
    writeFileSync(
      path.join(folder, 'kallsyms'),
      'ffffffff8c000000 T all\nffffffff8d000000 T end\n',
    );
    const [{ text }] = (await openAlone(recordingPath('lost-events'), folder)).events({
      name: 'kmem:kmalloc',
    });
    assert.match(text, /^call_site=all\+0x/);
  });

  it('does not leave a folder by a recorded path', async () => {
    place(fixture('binaries/no-id'), folder, 'outside');
    place(fixture('binaries/no-id'), folder, 'root/inside');
    const options = { symbols: path.join(folder, 'root'), findSymbols: false };
    assert.equal(await leaf(recordingAt('/inside'), options), 'global_function');
    assert.equal(await leaf(recordingAt('/../outside'), options), undefined);
  });

  it('takes --symfs, --kallsyms and --symbols', () => {
    const folded = (...flags) =>
      cliOutput(['export', '--format', 'folded', example('profile.data'), ...flags]);
    assert.match(folded('--symfs', example('symbols')), /;main;.*do_user_addr_fault/);
    assert.match(
      folded('--kallsyms', example('symbols/kallsyms')),
      /\[sorter\];.*asm_sysvec_apic_timer_interrupt/,
    );
    assert.match(folded('--symbols', example('symbols/opt/demo/bin/sorter')), /^sorter;.*main;/m);
  });

  describe('on this machine', () => {
    before(function () {
      if (process.platform !== 'linux') skipWithout(this, 'Linux');
    });

    it('uses a file with no build id only if it is the one that was mapped', async () => {
      const file = place(fixture('binaries/no-id'), folder, 'app');
      const inode = statSync(file, { bigint: true }).ino;
      assert.equal(await leaf(recordingAt(file, { inode })), 'global_function');
      assert.equal(await leaf(recordingAt(file, { inode: inode + 1n }, thisMachine)), undefined);
      assert.equal(await leaf(recordingAt(file, {}, thisMachine)), 'global_function');
      assert.equal(
        await leaf(recordingAt(file, {}, machineFeatures('other', os.release()))),
        undefined,
      );

      const older = path.join(folder, 'older.data');
      writeFileSync(older, recordingAt(file, { inode }));
      assert.equal(await leaf(older), 'global_function');
      utimesSync(older, 1000, 1000);
      assert.equal(await leaf(older), undefined);
    });

    it('opens no pipe', async () => {
      const pipe = path.join(folder, 'pipe');
      execFileSync('mkfifo', [pipe]);
      assert.equal(await leaf(recordingAt(pipe, { buildId: 'aabb' })), undefined);
    });

    it("uses the running kernel's symbols only for its own recordings", async function () {
      const [, address, name] = /^(\w+) T (schedule)$/m.exec(
        readFileSync('/proc/kallsyms', 'latin1'),
      );
      if (/^0+$/.test(address)) skipWithout(this, 'readable kernel addresses');
      const notes = readFileSync('/sys/kernel/notes');
      const at = notes.indexOf('\x03\0\0\0GNU\0', 0, 'latin1') + 8;
      const w = new ProfileWriter();
      const withId = (id) => ({
        2: w.buildId('[kernel.kallsyms]', id, MISC.kernel),
        ...thisMachine,
      });
      const recorded = (features, options) =>
        leaf(w.file([w.kernelStack([BigInt(`0x${address}`) + 4n])], features), options);
      assert.equal(await recorded(withId(notes.toString('hex', at, at + 20))), name);
      assert.equal(await recorded(withId('ab'.repeat(20))), undefined);
      assert.equal(await recorded(thisMachine), name);
      assert.equal(await recorded({}, { symbols: '/' }), undefined);
      assert.equal(await recorded(machineFeatures(os.hostname(), '2.6.32')), undefined);
    });
  });
});
