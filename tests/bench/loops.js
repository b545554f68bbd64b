// The library's jobs. Each adds what it reads to `checksum`, so that no read can be optimized away.
const fs = process.getBuiltinModule('node:fs');

function scan(event) {
  const { pid = 0, tid = 0, cpu = 0 } = event;
  return pid + tid + cpu + (event.time > 0n) + (event.callchain?.length ?? 0);
}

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

function firstEvent(trace, tally) {
  const [event] = trace;
  tally.checksum = scan(event);
}

const samples = (trace) => trace;

export const LOOPS = {
  objects: { run: each(samples, scan) },
  fields: { run: each(samples, countFields) },
  'for-await': { run: forAwait },
  records: { run: each((trace) => trace.records(), countFields) },
  text: { run: each(samples, (event) => event.text?.length ?? 0) },
  stack: { run: each(samples, (event) => event.stack?.length ?? 0) },
  tables: { run: tables },
  // Tests every event and keeps almost none.
  filter: { run: each((trace) => trace.events({ where: 'tid == 1' }), scan) },
  buffer: { run: each(samples, scan), source: (file) => fs.readFileSync(file) },
  blob: { run: forAwait, source: (file) => fs.openAsBlob(file) },
  stream: { run: forAwait, source: (file) => fs.createReadStream(file) },
  'first-event': { run: firstEvent },
};
