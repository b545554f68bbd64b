import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  createReadStream,
  openAsBlob,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { open } from 'perf-data';
import { cliOutput } from '../support/cli.js';
import { u64 } from '../support/pack.js';
import { fixture, root, scratchDir } from '../support/paths.js';
import {
  assertSameList,
  chunked,
  read,
  recordingBytes,
  recordingPath,
  traceError,
} from '../support/reading.js';
import { serve } from '../support/server.js';
import { FEATURE, RECORD, Writer } from '../support/writer.js';

function saved(bytes) {
  const file = path.join(scratchDir(), 'saved');
  writeFileSync(file, bytes);
  return file;
}

/** Hands out one buffer again and again, as a reader with its own buffer does. */
async function* reusingBuffer(bytes) {
  const buffer = new Uint8Array(4096);
  for await (const chunk of chunked(bytes, [buffer.length])) {
    buffer.set(chunk);
    yield buffer.subarray(0, chunk.length);
  }
}

describe('a source', () => {
  let server;
  before(async () => {
    server = await serve(fixture('recordings'));
  });
  after(() => server.close());

  const urlOf = (file) => new URL(path.basename(file), server.url);
  const amidOthers = (bytes) => Buffer.concat([Buffer.alloc(3), bytes, Buffer.alloc(9, 1)]);
  const sources = {
    'an ArrayBuffer': (_, bytes) => new Uint8Array(bytes).buffer,
    'a view of part of a buffer': (_, bytes) => amidOthers(bytes).subarray(3, -9),
    'a DataView': (_, bytes) => new DataView(new Uint8Array(bytes).buffer),
    'a SharedArrayBuffer': (_, bytes) => {
      const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
      shared.set(bytes);
      return shared.buffer;
    },
    'a Blob': (file) => openAsBlob(file),
    'a File': (_, bytes) => new File([bytes], 'perf.data'),
    'a file: URL': (file) => pathToFileURL(file),
    'an http: URL': (file) => urlOf(file),
    'an http: URL as text': (file) => urlOf(file).href,
    'a Response': (file) => fetch(urlOf(file)),
    'a ReadableStream': (file) => Readable.toWeb(createReadStream(file)),
    "one of Node's streams": (file) => createReadStream(file),
    'an async iterable that reuses its buffer': (_, bytes) => reusingBuffer(bytes),
    'a gzip in a buffer': (_, bytes) => gzipSync(bytes),
    'a gzip by path': (_, bytes) => saved(gzipSync(bytes)),
    'a gzip in a Blob': (_, bytes) => new Blob([gzipSync(bytes)]),
    'a gzip in a stream': (_, bytes) => chunked(gzipSync(bytes), [1, 1, 5000]),
    'the path of a named pipe': (_, bytes) => {
      const fifo = path.join(scratchDir(), 'fifo');
      execFileSync('mkfifo', [fifo]);
      writeFile(fifo, bytes);
      return fifo;
    },
  };
  for (const [kind, sourceOf] of Object.entries(sources)) {
    it(`gives the same events as a path when it is ${kind}`, async () => {
      for (const name of ['perf61-sched', 'pipe-tracepoints', 'perf61-zstd']) {
        const [file, bytes] = [recordingPath(name), recordingBytes(name)];
        const { keys, warnings } = await read(await sourceOf(file, bytes));
        assertSameList(keys, (await read(file)).keys);
        assert.deepEqual(warnings, {});
      }
    });
  }

  it('names the status of a request that failed', async () => {
    await assert.rejects(open(urlOf('gone.data')), traceError('io', /404/));
    await assert.rejects(open(await fetch(urlOf('gone.data'))), traceError('io', /404/));
  });

  it('can be read again, and without awaiting, when it is a gzipped buffer or path', async () => {
    const gzip = gzipSync(recordingBytes('pipe-tracepoints'));
    for (const source of [gzip, saved(gzip)]) {
      const trace = await open(source);
      assert.deepEqual([[...trace].length, [...trace].length], [851, 851]);
      trace.close();
    }
  });

  describe('that is a Blob of many reads', () => {
    const w = new Writer({ attrs: [{ sample: ['time', 'raw'] }] });
    const times = Array.from({ length: 600 }, (_, i) => i + 1);
    const sampleAt = (time) => w.sample({ time, raw: Buffer.alloc(10_004, time) });
    const bytes = w.pipe(times.flatMap((time) => [sampleAt(time), w.round()]));

    it('gives each of two loops that take turns its own bytes', async () => {
      const trace = await open(await openAsBlob(saved(bytes)));
      const loops = [0, 1].map(() => trace[Symbol.asyncIterator]());
      for (const time of times) {
        for (const { value } of await Promise.all(loops.map((loop) => loop.next()))) {
          assert.ok(Buffer.alloc(10_004, time).equals(value.raw), `at ${time}`);
        }
      }
      trace.close();
    });

    it('fails when its file is cut during a loop', async () => {
      const file = saved(bytes);
      const trace = await open(await openAsBlob(file));
      const cutWhileReading = async () => {
        for await (const { time } of trace) if (time === 100n) writeFileSync(file, '');
      };
      await assert.rejects(cutWhileReading, traceError('io', /may have changed/));
    });
  });

  it('is refused when its buffer is detached, before or after it is opened', async () => {
    const { buffer } = new Uint8Array(recordingBytes('perf61-sched'));
    const trace = await open(buffer);
    structuredClone(buffer, { transfer: [buffer] });
    assert.throws(() => [...trace], traceError('bad-source', /detached/));
    await assert.rejects(open(buffer), traceError('bad-source', /detached/));
    trace.close();
  });

  it('is refused when it is a stream of text', async () => {
    const text = createReadStream(recordingPath('perf61-sched'), 'utf8');
    await assert.rejects(open(text), traceError('bad-source', /bytes/));
  });
});

describe('a directory', () => {
  const folder = recordingPath('threads-dir');
  const files = () =>
    readdirSync(folder).map((name) => new File([readFileSync(path.join(folder, name))], name));

  it('is the same by path and as Files in any order', async () => {
    const { keys } = await read(folder);
    const stranger = new File(['notes'], '.DS_Store');
    for (const source of [files(), [stranger, ...files().reverse()]]) {
      assertSameList((await read(source)).keys, keys);
    }
  });

  it('is refused without its `data`', async () => {
    const rest = files().filter((file) => file.name !== 'data');
    await assert.rejects(open(rest), traceError('not-a-recording', /data/));
  });

  it('says so when its `data` comes alone', async () => {
    const { warnings } = await read(readFileSync(path.join(folder, 'data')));
    assert.match(warnings['missing-parts'].message, /folder/);
  });

  it('names each part that it lacks, the last too', async () => {
    const cases = [['data.0'], ['data.2'], ['data.3'], ['data.1', 'data.2', 'data.3']];
    for (const gone of cases) {
      const { warnings } = await read(files().filter(({ name }) => !gone.includes(name)));
      assert.equal(warnings['missing-parts'].count, gone.length);
      assert.ok(warnings['missing-parts'].message.includes(`lacks ${gone.join(', ')}.`));
    }
  });

  it('lacks nothing for an empty part, or for a file with a date in its name', async () => {
    const rest = files().filter(({ name }) => name !== 'data.3');
    const empty = ['data.3', 'data.20260101'].map((name) => new File([], name));
    assert.deepEqual((await read([...rest, ...empty])).warnings, {});
  });

  it('is read whole by the path of its `data`', async () => {
    const { keys, warnings } = await read(path.join(folder, 'data'));
    assertSameList(keys, (await read(folder)).keys);
    assert.deepEqual(warnings, {});
  });

  it('is not taken for one because an ordinary recording is named `data`', async () => {
    const copy = scratchDir();
    for (const name of ['data', 'data.0']) cpSync(recordingPath('perf61-sched'), `${copy}/${name}`);
    const { keys } = await read(`${copy}/data`);
    assertSameList(keys, (await read(recordingPath('perf61-sched'))).keys);
  });

  it('lacks nothing where `perf inject` has put the samples in its `data`', async () => {
    const w = new Writer();
    const records = [w.record(RECORD.finishedInit), w.round(), w.sample({ time: 1 })];
    const { times, warnings } = await read(w.file(records, { [FEATURE.directory]: u64(1) }));
    assert.deepEqual([times, warnings], [[1], {}]);
  });

  it('names kernel frames from the kallsyms that --kcore stored', async () => {
    const copy = scratchDir();
    const kallsyms = path.join(root, 'examples/symbols/kallsyms');
    const profile = path.join(root, 'examples/profile.data');
    cpSync(profile, `${copy}/data`);
    cpSync(kallsyms, `${copy}/kcore_dir/kallsyms`);
    const stacks = (...args) => cliOutput(['export', '-f', 'folded', ...args]);
    assert.equal(stacks(copy), stacks(profile, '--kallsyms', kallsyms));
    assert.notEqual(stacks(copy), stacks(profile));
  });
});

describe('any chunking', () => {
  it('gives the same events, down to one byte at a time', async () => {
    const bytes = recordingBytes('killed-pipe');
    assertSameList((await read(chunked(bytes, [1]))).keys, (await read(bytes)).keys);
  });

  for (const name of ['zstd-pipe', 's390x-tracepoints-pipe', 'profile-injected', 'perf61-zstd']) {
    it(`gives the same events: ${name}`, async () => {
      const bytes = recordingBytes(name);
      const { keys } = await read(bytes);
      const sizes = fc.array(fc.oneof(fc.nat(20), fc.nat(70_000)), { maxLength: 6 });
      const property = fc.asyncProperty(sizes, async (list) => {
        assertSameList((await read(chunked(bytes, [...list, 300]))).keys, keys);
      });
      await fc.assert(property, { seed: 9, numRuns: 12 });
    });
  }
});
