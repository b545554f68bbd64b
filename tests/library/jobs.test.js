// Whatever threads do together must be exactly what one does alone.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { open } from 'perf-data';
import { callTrees, compare, group } from 'perf-data/analysis';
import { exportFile, exportFiles } from 'perf-data/export';
import { cliOutput, runCli } from '../support/cli.js';
import { example, fixture, root, scratchDir } from '../support/paths.js';
import { collect, recordingPath, traceError } from '../support/reading.js';

/** The option with which stripes are small, and workers do all that they can. */
const TRIAL = Symbol.for('perf-data.trial-of-threads');

const textOf = (value) =>
  JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item));

/** Each gives an output in pieces, or else a promise of one piece. */
const outputs = {
  json: (trace) => trace.json(),
  'a JSON array of all records': (trace) => trace.json({ array: true, nonsample: true }),
  'labelled JSON in file order': (trace) => trace.json({ labels: true, order: 'file' }),
  'JSON from a time': (trace) => trace.json({ from: '+2ms', to: '+9000', cpu: [0, 1] }),
  'JSON of a function': (trace) => trace.json({ where: '$stack ~ "*"' }),
  script: (trace) => trace.script({ header: true }),
  'script with records': (trace) => trace.script({ showTaskEvents: true, reltime: true }),
  'script with deltas': (trace) => trace.script({ deltatime: true }),
  *events(trace) {
    for (const { time, comm, name, fields } of trace.records()) yield { time, comm, name, fields };
  },
  async *'selected events'(trace) {
    for await (const { time, comm, tid } of trace.events({ select: [] })) yield { time, comm, tid };
  },
  csv: (trace) => exportFiles(trace, 'csv', { labels: true }),
  arrow: (trace) => exportFiles(trace, 'arrow'),
  parquet: (trace) => exportFiles(trace, 'parquet'),
  folded: (trace) => exportFile(trace, 'folded'),
  comparison: (trace) => compare(trace, trace),
  'call trees': async (trace) => callTrees(trace, { from: '+1ms' }),
  'groups by thread': (trace) => group(trace, {}, { by: ['$name', '$comm'], sum: '$period' }),
  'groups by stack': (trace) => group(trace, {}, { by: ['$stack', '$function'], every: '5ms' }),
  'groups with percentiles': (trace) =>
    group(trace, {}, { by: '$cpu', stats: ['$time', '$tid'], histograms: true }),
};

/** All that a program can see of a pass, and how many of its stripes workers did. */
async function outcomeOf(file, output, jobs, options = {}) {
  const trial = { stripeSize: options.stripeSize ?? 8192, sharedCount: 0 };
  const trace = await open(file, {
    jobs,
    symbols: options.symbols,
    findSymbols: false,
    [TRIAL]: trial,
  });
  const hash = createHash('sha1');
  let error;
  try {
    const result = outputs[output](trace);
    for await (const piece of result instanceof Promise ? [await result] : result) {
      if (piece.path) hash.update(piece.path).update(piece.bytes);
      else hash.update(piece instanceof Uint8Array ? piece : textOf(piece));
    }
  } catch (thrown) {
    if (thrown.name !== 'TraceError') throw thrown;
    error = thrown.message;
  }
  trace.close();
  return [{ hash: hash.digest('hex'), error, warnings: trace.warnings }, trial.sharedCount];
}

async function assertSame(file, output, jobs, options) {
  const [alone] = await outcomeOf(file, output, 1, options);
  const [together, sharedCount] = await outcomeOf(file, output, jobs, options);
  assert.deepEqual(together, alone, `${output} of ${file} with ${jobs} jobs`);
  return sharedCount;
}

function damagedCopy(original) {
  const bytes = readFileSync(original);
  for (let i = 1; i <= 8; i++)
    bytes.fill(0xff, (bytes.length * i) >> 4, ((bytes.length * i) >> 4) + 200);
  const file = path.join(scratchDir(), 'damaged.data');
  writeFileSync(file, bytes);
  return file;
}

/** It has several stripes of the usual size. */
function largeFile() {
  const file = path.join(scratchDir(), 'large.data');
  const enlarge = path.join(root, 'tests/bench/enlarge.js');
  execFileSync(process.execPath, [enlarge, '--bytes', '4000000', example('scheduler.data'), file]);
  return file;
}

describe('a pass on several threads', function () {
  this.timeout(120_000);

  const orbit = {
    file: fixture('unwind/orbit-armhf-debugframe.data.gz'),
    symbols: fixture('unwind/orbit-armhf-debugframe.xz'),
  };
  // In each case, workers must have done some of the stripes.
  const cases = [
    [
      { file: example('scheduler.data') },
      'JSON from a time',
      'script with records',
      'parquet',
      'groups with percentiles',
    ],
    [{ file: example('eventheader.data') }, 'a JSON array of all records', 'csv', 'events'],
    [
      { file: example('profile.data'), symbols: example('symbols') },
      'script',
      'JSON of a function',
      'groups by stack',
    ],
    [orbit, 'script', 'folded', 'call trees', 'comparison'],
    [{ file: recordingPath('zstd-tracepoints') }, 'json', 'arrow'],
    [{ file: recordingPath('s390x-tracepoints-pipe') }, 'labelled JSON in file order'],
    [{ file: recordingPath('threads-dir') }, 'selected events', 'groups by thread'],
    [{ file: recordingPath('lost-events') }, 'json'],
  ];
  for (const [{ file, ...options }, ...names] of cases) {
    for (const output of names) {
      it(`gives the same ${output} of ${path.basename(file)}`, async () => {
        assert.notEqual(await assertSame(file, output, 2, options), 0);
      });
    }
  }

  it('gives the same output and warnings for a damaged file, with five threads', async () => {
    const file = damagedCopy(example('scheduler.data'));
    const [{ warnings }] = await outcomeOf(file, 'json', 1);
    assert.ok(warnings.some(({ code }) => code === 'damaged'));
    assert.notEqual(await assertSame(file, 'json', 5), 0);
  });

  it('leaves to one thread the lines that depend on those before them', async () => {
    assert.equal(await assertSame(example('scheduler.data'), 'script with deltas', 2), 0);
    assert.equal(await assertSame(recordingPath('group-leader-read'), 'script', 2), 0);
  });

  it('has room for the output of the most threads', async () => {
    assert.notEqual(await assertSame(largeFile(), 'json', 64), 0);
  });

  it('fails when a worker does', async () => {
    const trace = await open(largeFile(), { jobs: 2, [TRIAL]: { stripeSize: 8192 } });
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (shift) {
      postMessage.call(this, { ...shift, descriptors: [-1] });
    };
    try {
      await assert.rejects(collect(trace.json()), traceError('internal', /A worker thread failed/));
    } finally {
      Worker.prototype.postMessage = postMessage;
    }
    assert.ok((await collect(trace.json())).length > 0);
    trace.close();
  });

  it('keeps its workers for the passes that follow before the event loop turns', async () => {
    const options = { jobs: 2, [TRIAL]: { stripeSize: 8192 } };
    const files = [largeFile(), example('eventheader.data')];
    const timesOf = (trace) => Array.from(trace, ({ time }) => time);
    const wanted = await Promise.all(
      files.map(async (file) => timesOf(await open(file, { jobs: 1 }))),
    );
    await setImmediate();
    const exits = [];
    const note = (worker) => exits.push(once(worker, 'exit'));
    process.on('worker', note);
    for (let i = 0; i < 10; i++) {
      const trace = await open(files[i % 2], options);
      if (i % 3) assert.deepEqual(timesOf(trace), wanted[i % 2]);
      else for (const { time } of trace) if (time >= wanted[i % 2][500]) break;
      trace.close();
    }
    await setImmediate();
    process.off('worker', note);
    assert.equal((await Promise.all(exits)).length, 1);
  });

  it('lets a program end in the middle of a loop', () => {
    const program = `import { open } from 'perf-data';
      const trial = { stripeSize: 2048, sharedCount: 0 };
      const trace = await open(process.argv[1], { jobs: 2, [Symbol.for('${TRIAL.description}')]: trial });
      const events = trace[Symbol.iterator]();
      while (trial.sharedCount === 0 && !events.next().done);
      console.log(trial.sharedCount);`;
    const args = ['--input-type=module', '-e', program, example('scheduler.data')];
    assert.equal(execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' }), '1\n');
  });

  it('is asked for with --jobs', () => {
    const file = largeFile();
    const [alone, together] = ['1', '3'].map((jobs) => cliOutput(['script', '--jobs', jobs, file]));
    assert.ok(alone === together);
  });

  it('refuses a wrong count', async () => {
    for (const jobs of [0, 1.5, '2', 65])
      await assert.rejects(
        open(example('scheduler.data'), { jobs }),
        traceError('bad-argument', /jobs/),
      );
    const { status, stderr } = runCli(['json', '--jobs', 'all', example('scheduler.data')]);
    assert.equal(status, 2);
    assert.match(stderr, /--jobs must be a whole number from 1 to 64/);
  });
});
