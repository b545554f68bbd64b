// The library's jobs, for Node and browsers. Each adds what it reads to `checksum`, so that no read
// can be optimized away.
import { open } from 'perf-data';

function scanHead(event) {
  const { pid = 0, tid = 0, cpu = 0 } = event;
  return pid + tid + cpu + (event.time > 0n);
}

const scan = (event) => scanHead(event) + (event.callchain?.length ?? 0);

function countFields({ fields }) {
  let count = 0;
  for (const name in fields) count += fields[name] !== undefined;
  return count;
}

function each(events, read) {
  return (trace, tally) => {
    let [count, checksum] = [0, 0];
    for (const event of events(trace)) {
      count++;
      checksum += read(event);
    }
    Object.assign(tally, { events: count, checksum });
  };
}

async function forAwait(trace, tally) {
  let [count, checksum] = [0, 0];
  for await (const event of trace) {
    count++;
    checksum += scan(event);
  }
  Object.assign(tally, { events: count, checksum });
}

function tables(trace, tally) {
  for (const table of trace.tables()) {
    tally.events += table.length;
    tally.checksum += Object.values(table.fields).length;
  }
}

async function firstEvent(trace, tally) {
  for await (const event of trace) {
    tally.checksum = scan(event);
    break;
  }
}

function drain(chunksOf) {
  return async (trace, tally) => {
    for await (const chunk of await chunksOf(trace))
      tally.checksum += (chunk.bytes ?? chunk).length;
  };
}

const samples = (trace) => trace;
const analysis = () => import('perf-data/analysis');
const exported = (format) => async (trace) =>
  (await import('perf-data/export')).exportFiles(trace, format);

async function groups(trace, tally) {
  const { group } = await analysis();
  for (const { count } of await group(trace, {}, { by: ['$name', '$comm'], sum: '$period' }))
    tally.events += count;
}

export const EXPORT_FORMATS = ['folded', 'pprof', 'chrome', 'csv', 'arrow', 'parquet'];

/** With no `source`, a job reads a path in Node and a buffer in a browser. */
export const LOOPS = {
  objects: { run: each(samples, scan) },
  select: { run: each((trace) => trace.events({ select: [] }), scanHead) },
  fields: { run: each(samples, countFields) },
  'for-await': { run: forAwait },
  'file-order': { run: each((trace) => trace.events({ order: 'file' }), scan) },
  records: { run: each((trace) => trace.records(), countFields) },
  text: { run: each(samples, (event) => event.text?.length ?? 0) },
  raw: { run: each(samples, (event) => event.raw?.length ?? 0) },
  stack: { run: each(samples, (event) => event.stack?.length ?? 0) },
  tables: { run: tables },
  // These two test every event and keep almost none.
  filter: { run: each((trace) => trace.events({ tid: 1 }), scan) },
  where: { run: each((trace) => trace.events({ where: '$comm ~ "*init*"' }), scan) },
  group: { run: groups },
  index: { run: (trace) => trace.index() },
  timeline: { run: async (trace) => (await analysis()).timeline(trace) },
  buffer: { run: each(samples, scan), source: 'buffer' },
  blob: { run: forAwait, source: 'blob' },
  stream: { run: forAwait, source: 'stream' },
  'first-event': { run: firstEvent },
  'first-event-blob': { run: firstEvent, source: 'blob' },
};

/** What the command line's jobs time in Node. */
export const OUTPUT_LOOPS = {
  json: { run: drain((trace) => trace.json()) },
  script: { run: drain((trace) => trace.script()) },
  report: { run: async (trace) => (await analysis()).analyze(trace) },
  ...Object.fromEntries(EXPORT_FORMATS.map((name) => [name, { run: drain(exported(name)) }])),
};

/** Times a job from open() to its end. `sources` makes each kind of input. */
export async function timeLoop(name, sources, options) {
  const { source = 'usual', run } = LOOPS[name] ?? OUTPUT_LOOPS[name];
  const input = await sources[source]();
  const tally = { events: 0, checksum: 0 };
  const start = performance.now();
  await run(await open(input, options), tally);
  return { innerMs: performance.now() - start, ...tally };
}
