import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { open } from 'perf-data';
import { callTrees } from 'perf-data/analysis';
import { startCli } from '../support/cli.js';
import {
  buildIdOf,
  debugFile,
  folderWith,
  framesOf,
  recordingOf,
  WHOLE_FRAMES,
} from '../support/debug-files.js';
import { scratchDir } from '../support/paths.js';
import { traceError } from '../support/reading.js';
import { serve } from '../support/server.js';
import { skipWithout } from '../support/skip.js';

const id = buildIdOf('libshop.so');

/** Runs `script` with a new home folder, and gives what it prints and what it leaves in there. */
async function script(binary, args, { home = scratchDir(), ...variables } = {}) {
  const file = path.join(scratchDir(), 'perf.data');
  writeFileSync(file, recordingOf(binary, `${home}/absent/${binary}`));
  const child = startCli(['script', file, ...args], { env: { HOME: home, ...variables } });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  const cached = readdirSync(home, { recursive: true }).filter((name) => /\/\w{40}\/./.test(name));
  return { stdout, stderr, cached: cached.sort(), home };
}

async function withOwnCache(work) {
  const saved = process.env.DEBUGINFOD_CACHE_PATH;
  process.env.DEBUGINFOD_CACHE_PATH = scratchDir();
  try {
    await work(process.env.DEBUGINFOD_CACHE_PATH);
  } finally {
    if (saved === undefined) delete process.env.DEBUGINFOD_CACHE_PATH;
    else process.env.DEBUGINFOD_CACHE_PATH = saved;
  }
}

/** The URL of a port on which this process has just stopped listening. */
async function freeUrl() {
  const server = await serve(scratchDir());
  server.close();
  return server.url;
}

describe("elfutils' debuginfod", () => {
  let [daemon, url] = [];

  before(async function () {
    if (spawnSync('debuginfod', ['--version']).error) skipWithout(this, 'debuginfod');
    url = await freeUrl();
    const names = ['no-dwarf.so', 'libshop.debug', 'split.so'];
    const folder = folderWith(Object.fromEntries(names.map((name) => [name, name])));
    const args = ['-F', '-d', ':memory:', '-p', new URL(url).port, folder];
    daemon = spawn('debuginfod', args, {
      stdio: 'ignore',
      env: { PATH: process.env.PATH, HOME: scratchDir() },
    });
    const has = (kind) =>
      fetch(`${url}buildid/${id}/${kind}`).then(
        ({ ok }) => ok,
        () => false,
      );
    const isReady = async () => (await has('debuginfo')) && has('executable');
    while (!daemon.killed && !(await isReady())) await sleep(50);
  });
  after(() => daemon?.kill() && once(daemon, 'exit'));

  it('serves a binary and its debug file, which are then found in the cache', async () => {
    const { stdout, stderr, cached, home } = await script('libshop.so', ['--debuginfod', url]);
    assert.match(stdout, /total.*\n.*discount/);
    assert.equal(stderr, '');
    const folder = `.cache/debuginfod_client/${id}`;
    assert.deepEqual(cached, [`${folder}/debuginfo`, `${folder}/executable`]);
    assert.deepEqual(
      readFileSync(path.join(home, cached[0])),
      readFileSync(debugFile('libshop.debug')),
    );
    assert.equal((await script('libshop.so', [], { home })).stdout, stdout);
  });

  it('is not asked for lines that are not wanted', async () => {
    const { cached } = await script('libshop.so', ['--debuginfod', url, '--no-inline']);
    assert.deepEqual(cached, [`.cache/debuginfod_client/${id}/executable`]);
  });

  it('serves the library, after a server that fails', async () => {
    await withOwnCache(async (cache) => {
      const options = { findSymbols: false, debuginfod: [await freeUrl(), new URL(url)] };
      const trace = await open(recordingOf('libshop.so'), options);
      assert.deepEqual(framesOf(trace), WHOLE_FRAMES);
      assert.deepEqual(
        trace.warnings.map(({ code, count }) => [code, count]),
        [['debuginfod-failed', 1]],
      );
      assert.deepEqual(readdirSync(cache), [id]);
    });
  });
});

describe('a download by build id', () => {
  let server;
  afterEach(() => server?.close());

  it('is never made without the flag', async () => {
    server = await serve(scratchDir());
    await script('libshop.so', [], { DEBUGINFOD_URLS: server.url });
    assert.deepEqual(server.requests, []);
  });

  it("brings a binary's dwz file", async () => {
    const files = {
      [`buildid/${buildIdOf('dwz.so')}/executable`]: 'dwz.so',
      [`buildid/${buildIdOf('dwz.common')}/debuginfo`]: 'dwz.common',
    };
    server = await serve(folderWith(files));
    const { stdout } = await script('dwz.so', ['--debuginfod', server.url]);
    assert.match(stdout, /total.*\n.*discount/);
    assert.deepEqual(
      server.requests,
      Object.keys(files).map((name) => `/${name}`),
    );
  });

  const faults = {
    'of another build': [{}, 'split.so', /another build id/],
    'that is no binary': [{}, 'shop.c', /damaged/],
    'that is too large': [{ 'content-length': 2 ** 34 }, 'libshop.so', /over 8 GB/],
    'that is cut short': [
      { 'content-length': 1e6, connection: 'close' },
      'libshop.so',
      /not taken/,
    ],
  };

  for (const [what, [headers, name, message]] of Object.entries(faults)) {
    it(`keeps no file ${what}`, async () => {
      server = await serve(folderWith({ [`buildid/${id}/executable`]: name }), { headers });
      const { stdout, stderr, cached } = await script('libshop.so', ['--debuginfod', server.url]);
      assert.doesNotMatch(stdout, /discount/);
      assert.match(stderr, message);
      assert.deepEqual(cached, []);
    });
  }

  it('stops when its analysis is aborted, and is made again for the next', async () => {
    const aborter = new AbortController();
    let closed;
    const slow = createServer((request, response) => {
      if (!request.url.endsWith('executable')) return response.writeHead(404).end();
      if (closed) return response.end(readFileSync(debugFile('libshop.so')));
      closed = once(response, 'close');
      response.write('a start', () => aborter.abort());
    });
    server = slow.listen(0, '127.0.0.1');
    await once(server, 'listening');
    await withOwnCache(async (cache) => {
      const debuginfod = `http://127.0.0.1:${server.address().port}`;
      const trace = await open(recordingOf('libshop.so'), { findSymbols: false, debuginfod });
      await assert.rejects(callTrees(trace, {}, { signal: aborter.signal }), traceError('aborted'));
      await closed;
      const [{ functions }] = await callTrees(trace);
      assert.ok(functions.some(({ name }) => name === 'discount'));
      assert.deepEqual(trace.warnings, []);
      assert.deepEqual(readdirSync(path.join(cache, id)), ['executable']);
    });
  });

  it('needs an http or https URL', async () => {
    const opening = open(recordingOf('libshop.so'), { debuginfod: 'example' });
    await assert.rejects(opening, traceError('bad-argument', /http or https/));
  });
});
