// A browser has no file system, so its sources and scratch space are other code than Node's.
import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { importMap, launchChromium } from '../support/browser.js';
import { root, scratchDir } from '../support/paths.js';
import { assertSameList, read, recordingBytes, recordingPath } from '../support/reading.js';
import { serve } from '../support/server.js';
import { Writer } from '../support/writer.js';

const keyOf = (event) => `${event.time} ${event.name} ${event.comm} ${Object.values(event.fields)}`;

describe('a source in Chromium', () => {
  let [browser, server, page] = [];

  before(async function () {
    browser = await launchChromium(this);
    server = await serve(root, { page: `${importMap('/')}<input type="file" multiple>` });
    page = await browser.newPage();
    await page.goto(server.url);
  });
  after(() => {
    server?.close();
    return browser?.close();
  });

  /** `sourceOf` runs in the page, and is given the Files of `paths`. */
  async function keysInPage(paths, sourceOf) {
    await page.setInputFiles('input', paths);
    return page.evaluate(`(async () => {
      const { open } = await import('perf-data');
      const trace = await open(await (${sourceOf})(document.querySelector('input').files));
      const keys = [];
      for await (const event of trace) keys.push((${keyOf})(event));
      trace.close();
      return keys;
    })()`);
  }

  const sources = {
    'a File': ([file]) => file,
    'an ArrayBuffer': ([file]) => file.arrayBuffer(),
    'a stream': ([file]) => file.stream(),
    'a gzipped stream': ([file]) => file.stream().pipeThrough(new CompressionStream('gzip')),
    'a gzipped buffer': ([file]) =>
      new Response(file.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer(),
    'a relative URL': ([file]) => `tests/fixtures/recordings/${file.name}`,
    'a blob: URL': ([file]) => new URL(URL.createObjectURL(file)),
    'a Response': ([file]) => fetch(`tests/fixtures/recordings/${file.name}`),
  };
  for (const [kind, sourceOf] of Object.entries(sources)) {
    it(`gives Node's events when it is ${kind}`, async () => {
      for (const file of ['perf61-zstd', 'pipe-tracepoints'].map(recordingPath)) {
        assertSameList(await keysInPage(file, sourceOf), (await read(file)).events.map(keyOf));
      }
    });
  }

  it("gives Node's events when it is a directory's FileList", async () => {
    const folder = recordingPath('threads-dir');
    const paths = readdirSync(folder).map((name) => path.join(folder, name));
    const keys = await keysInPage(paths, (files) => files);
    assertSameList(keys, (await read(folder)).events.map(keyOf));
  });

  it('gives all that a cut gzip holds', async () => {
    const w = new Writer();
    const samples = Array.from({ length: 20_000 }, (_, i) => w.sample({ time: i + 1 }));
    const gzip = gzipSync(w.pipe(samples)).subarray(0, -2000);
    const file = path.join(scratchDir(), 'cut.gz');
    writeFileSync(file, gzip);
    const { events } = await read(gunzipSync(gzip, { finishFlush: constants.Z_SYNC_FLUSH }));
    for (const kind of ['a File', 'an ArrayBuffer', 'a stream']) {
      assertSameList(await keysInPage(file, sources[kind]), events.map(keyOf));
    }
  });

  it('gives all of joined gzips with bytes after them, and refuses a wrong checksum', async () => {
    const bytes = recordingBytes('perf61-sched');
    const members = [bytes.subarray(0, 5000), bytes.subarray(5000)].map((part) => gzipSync(part));
    const file = path.join(scratchDir(), 'joined.gz');
    writeFileSync(file, Buffer.concat([...members, Buffer.from('junk\n')]));
    assertSameList(
      await keysInPage(file, sources['a File']),
      (await read(bytes)).events.map(keyOf),
    );
    members[1][members[1].length - 8] ^= 1;
    const damaged = path.join(scratchDir(), 'damaged.gz');
    writeFileSync(damaged, Buffer.concat(members));
    await assert.rejects(keysInPage(damaged, sources['a File']), /gzip data is damaged/);
  });

  it('is read to its end while the garbage collector runs', async () => {
    const w = new Writer({ attrs: [{ sample: ['time', 'raw'] }] });
    const raw = Buffer.alloc(30_000);
    const file = path.join(scratchDir(), 'long.data');
    writeFileSync(file, w.pipe(Array.from({ length: 1000 }, (_, time) => w.sample({ time, raw }))));
    let isReading = true;
    const keys = keysInPage(file, sources['a File']).finally(() => {
      isReading = false;
    });
    while (isReading) await page.requestGC();
    assert.equal((await keys).length, 1000);
  });

  it('is put in time order when it is larger than the window', async () => {
    const w = new Writer({ attrs: [{ sample: ['time', 'raw'] }] });
    const sorted = Array.from({ length: 2400 }, (_, i) => i + 1);
    const raw = Buffer.alloc(30_000);
    const file = path.join(scratchDir(), 'backwards.data');
    writeFileSync(file, w.pipe(sorted.toReversed().map((time) => w.sample({ time, raw }))));
    for (const kind of ['a File', 'a stream']) {
      const keys = await keysInPage(file, sources[kind]);
      assert.deepEqual(
        keys.map((key) => Number.parseInt(key, 10)),
        sorted,
      );
    }
  });
});
