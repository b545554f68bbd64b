import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { createReadStream, readFileSync } from 'node:fs';
import path from 'node:path';
import { extractSymbols, open } from 'perf-data';
import { analyze, callTrees, timeline } from 'perf-data/analysis';
import { exportDataset, exportFiles, formats } from 'perf-data/export';
import { example, root } from '../support/paths.js';
import { assertSameList, collect, recordingPath, traceError } from '../support/reading.js';

const PIPE = recordingPath('zstd-pipe');

/** Runs a module that has `open`, with the collector at hand, and gives what it prints. */
function inOwnProcess(code) {
  const input = `import { open } from 'perf-data'; ${code}`;
  const flags = ['--expose-gc', '--input-type=module'];
  return execFileSync(process.execPath, flags, { input, cwd: root, encoding: 'utf8' });
}

function bytesIn(value) {
  if (value instanceof Uint8Array) return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(bytesIn) : [];
}

describe('a value that is kept', () => {
  const assertOwn = (views) => {
    assert.ok(views.some((view) => view.length > 0));
    for (const view of views) assert.equal(view.buffer.byteLength, view.length);
  };

  it('holds only its own bytes', async () => {
    const trace = await open(example('eventheader.data'));
    const events = [...trace];
    assertOwn(events.flatMap(({ raw, bytes }) => [raw, bytes]));
    assertOwn(events.flatMap(({ fields }) => bytesIn(fields)));
    const columns = [...trace.tables()].flatMap(({ fields }) => Object.values(fields));
    assertOwn(columns.flatMap((column) => bytesIn(column.at(0))));
    for (const event of events) {
      for (const { bytes } of event.items())
        assert.ok(!bytes || bytes.buffer === event.bytes.buffer);
    }
  });

  it('holds little of the texts around it', () => {
    const kept = inOwnProcess(`
      const trace = await open(${JSON.stringify(example('scheduler.data'))});
      const sample = () => [...trace].map((event) => event.text)[100];
      const used = () => (gc(), process.memoryUsage().heapUsed);
      for (let i = 0; i < 20; i++) sample();
      const before = used();
      const texts = Array.from({ length: 100 }, sample);
      console.log((used() - before) / texts.length);`);
    assert.ok(Number(kept) < 20_000, kept);
  });

  it('is the same after close(), even where it was undefined', async () => {
    const trace = await open(example('scheduler.data'));
    const events = [...trace.records()];
    const read = ({ stack, text, commonFields, raw }) => ({ stack, text, commonFields, raw });
    const before = events.map(read);
    assert.ok(before.some(({ stack }) => stack === undefined));
    trace.close();
    assert.deepEqual(events.map(read), before);
  });
});

describe('a call that is refused', () => {
  const takers = {
    events: (trace, ...rest) => collect(trace.events(...rest)),
    records: (trace, ...rest) => collect(trace.records(...rest)),
    tables: (trace, ...rest) => collect(trace.tables(...rest)),
    json: (trace, query, options) => collect(trace.json({ ...query, ...options })),
    script: (trace, query, options) =>
      collect(trace.script({ showTaskEvents: true, ...query, ...options })),
    index: (trace, ...rest) => trace.index(...rest),
    analyze,
    callTrees,
    timeline,
    extractSymbols,
    dataset: (trace, ...rest) => collect(exportDataset([{ trace }], ...rest)),
  };
  for (const format of Object.keys(formats).filter((name) => name !== 'html')) {
    takers[format] = (trace, ...rest) => collect(exportFiles(trace, format, ...rest));
  }
  const faults = [
    ['bad-query', { where: 'a == (' }],
    ['bad-query', { where: 'no_such_field == 1' }],
    ['bad-query', { where: 'prev_pid == "text"' }],
    ['bad-query', { pid: 'seven' }],
    ['bad-argument', {}, { onProgress: 5 }],
    ['bad-argument', {}, { signal: {} }],
    ['aborted', {}, { signal: AbortSignal.abort() }],
  ];

  for (const [name, take] of Object.entries(takers)) {
    it(`leaves a stream unread: ${name}`, async () => {
      const trace = await open(createReadStream(PIPE));
      for (const [code, ...call] of faults) {
        await assert.rejects(take(trace, ...call), traceError(code), JSON.stringify(call));
      }
      assert.equal((await collect(trace)).length, [...(await open(PIPE))].length);
      await assert.rejects(take(trace), traceError('already-read'));
    });
  }

  it("is not one that filters by a record's field", async () => {
    const trace = await open(createReadStream(PIPE));
    const wanted = [...(await open(PIPE)).records()].filter(({ fields }) => fields.ppid > 0);
    assert.notEqual(wanted.length, 0);
    assert.equal((await collect(trace.records({ where: 'ppid > 0' }))).length, wanted.length);
  });
});

describe('a loop that does not finish', () => {
  it('is rejected by close() while its stream is silent', async () => {
    let onStall;
    const stalled = new Promise((resolve) => {
      onStall = resolve;
    });
    async function* silent() {
      yield readFileSync(PIPE);
      onStall();
      await new Promise(() => {});
    }
    const trace = await open(silent());
    const loop = collect(trace);
    await stalled;
    trace.close();
    await assert.rejects(loop, traceError('closed'));
  });

  it('gives its memory back without the collector', () => {
    const grown = inOwnProcess(`
      const trace = await open(${JSON.stringify(example('scheduler.data'))});
      const kept = [];
      const abandon = (count) => {
        for (let i = 0; i < count; i++) {
          kept.push((i % 2 ? trace : trace.tables())[Symbol.iterator]());
          kept.at(-1).next();
        }
        kept.length = 0;
        gc();
        gc();
        return process.memoryUsage().external;
      };
      const before = abandon(20);
      console.log(abandon(400) - before);`);
    assert.ok(Number(grown) < 16e6, grown);
  });

  for (const file of [example('scheduler.data'), PIPE, recordingPath('threads-dir')]) {
    it(`goes on where it was, however many others began: ${path.basename(file)}`, async () => {
      const trace = await open(file);
      const line = (item) => `${item.name} ${item.time}`;
      const query = { order: 'time' };
      for (const sequence of [trace.records(query), trace.tables(query)]) {
        const wanted = [...sequence].map(line);
        const loops = Array.from({ length: 12 }, (_, i) => {
          const iterator = sequence[Symbol.iterator]();
          const length = Math.ceil((wanted.length * (i + 1)) / 13);
          return { iterator, lines: Array.from({ length }, () => line(iterator.next().value)) };
        });
        query.name = 'changed later';
        for (const { iterator, lines } of loops) {
          assertSameList([...lines, ...Array.from(iterator, line)], wanted);
        }
      }
    });
  }
});

describe('a Node that lacks process.getBuiltinModule', () => {
  const run = (...args) =>
    spawnSync(
      process.execPath,
      ['--import', 'data:text/javascript,delete process.getBuiltinModule', ...args],
      { cwd: root, encoding: 'utf8' },
    );

  it('is named as too old by the command', () => {
    const { status, stderr } = run('dist/cli.cjs', 'info', PIPE);
    assert.equal(status, 1);
    assert.match(stderr, /^perf-data: Node [\d.]+ is too old\. Use Node 22\.3 .*\n$/);
  });

  it('is named as too old by open()', () => {
    const code = `import('perf-data').then(({ open }) => open('perf.data'))
      .catch((error) => console.log(error.code, error.message))`;
    assert.match(run('-e', code).stdout, /^no-core Node [\d.]+ is too old/);
  });
});
