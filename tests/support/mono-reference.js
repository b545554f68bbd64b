// Compares a Mono log with what mprof-decoder and its library say of it.
import assert from 'node:assert/strict';

/** Quotes long integers, which a double would round. */
function parseRows(text) {
  const lines = text.trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line.replace(/(?<=[:,[])(\d{16,})(?=[,\]}])/g, '"$1"')));
}

/** The frames of each sample, and of each allocation and monitor event that follows a section. */
class Stacks {
  methods = new Map();
  classes = new Map();
  regions = new Map();
  #sections = new Map();

  method(id) {
    const method = this.methods.get(id);
    return method && `${this.classes.get(method.class)}.${method.name}`;
  }

  section({ thread, keep, frames }) {
    const kept = keep ? this.of(thread).slice(-keep) : [];
    const added = frames.map(([id, jit]) => this.method(id) + (jit ? ' [compiling]' : ''));
    this.#sections.set(thread, [...added, ...kept]);
  }

  of(thread) {
    return this.#sections.get(thread) ?? [];
  }

  hit(row) {
    if (row.kind === 'hit_method') return this.method(row.method);
    if (row.kind === 'hit_function') return row.name;
    if (row.kind === 'hit_address') return BigInt(row.address);
    return BigInt(this.regions.get(row.region).start) + BigInt(row.offset);
  }
}

function fieldsOf(row, stacks, directives) {
  const { kind, name, thread, counter, start_counter, end_counter, ...fields } = row;
  if ('method' in row) {
    Object.assign(fields, {
      method: name,
      class: stacks.classes.get(stacks.methods.get(row.method).class),
    });
  } else if ('class' in row) fields.class = stacks.classes.get(row.class);
  else if (name !== undefined) fields.name = name;
  if (kind === 'monitor') fields.event = ['contention', 'acquired', 'gave_up'][row.event - 1];
  if (kind === 'alloc') {
    fields.caller = stacks.method(row.caller) ?? '';
    if (!directives.includes(1)) fields.caller = fields.jit_time = undefined;
    if (!directives.includes(3)) fields.object = undefined;
  }
  if (kind.endsWith('loaded') && !directives.includes(4)) fields.id = undefined;
  if (kind !== 'def_assembly') return fields;
  const { major, minor, build, revision, ...identity } = fields;
  return { ...identity, version: [major, minor, build, revision].join('.') };
}

/** The samples that the library's rows imply, in file order: `{ kind, tid, counter, fields, stack }`. */
function expectedEvents(rows) {
  const stacks = new Stacks();
  const expected = [];
  const { set: directives } = rows.find((row) => row.kind === 'directives');
  let callersLeft = 0;
  for (const row of rows) {
    const { kind } = row;
    if (kind === 'def_class') stacks.classes.set(row.class, row.name);
    else if (kind === 'def_method') stacks.methods.set(row.method, row);
    else if (kind === 'def_region') stacks.regions.set(row.region, row);
    else if (kind === 'stack') stacks.section(row);
    else if (kind === 'call_chain') callersLeft = row.depth;
    else if (kind.startsWith('hit_')) {
      if (callersLeft-- <= 0) expected.push({ kind: 'sample', fields: {}, stack: [] });
      expected.at(-1).stack.push(stacks.hit(row));
    } else if (kind === 'heap_start') {
      expected.push({ kind, counter: row.start_counter, fields: { collection: row.collection } });
    } else if (kind === 'def_assembly' && !directives.includes(5)) {
      // The library guesses these from the name.
    } else if (!/^(block|intro|end$|directives|def_function|summary_start)/.test(kind)) {
      const hasStack = (kind === 'alloc' && directives.includes(2)) || kind === 'monitor';
      const stack = hasStack && stacks.of(row.thread).length ? stacks.of(row.thread) : undefined;
      const fields = fieldsOf(row, stacks, directives);
      expected.push({
        kind,
        tid: row.thread,
        counter: row.counter ?? row.end_counter,
        fields,
        stack,
      });
    }
  }
  return expected;
}

/** Checks every sample's name, thread, fields and stack, and its time unless bases repeat. */
export function checkEvents(trace, rowsText, { checksTimes }) {
  const rows = parseRows(rowsText);
  const expected = expectedEvents(rows);
  const [first, last] = ['intro', 'end'].map((kind) => rows.find((row) => row.kind === kind));
  const tick = (1000 * (last.time_us - first.time_us)) / (last.counter - first.counter);
  const events = [...trace.events({ order: 'file' })];
  assert.equal(events.length, expected.length);
  for (const [i, { kind, tid, counter, fields, stack }] of expected.entries()) {
    const event = events[i];
    const place = `event ${i}, ${kind}`;
    if (kind === 'alloc' && fields.class === 'Demo.Orphan') {
      assert.deepEqual(event.fields, { class: 'Demo.Orphan', success: false });
      continue;
    }
    assert.equal(event.name, `mono:${kind}`, place);
    if (tid) assert.equal(event.tid, tid, place);
    for (const [key, value] of Object.entries(fields)) {
      assert.equal(`${event.fields[key]}`, `${value}`, `${place}: ${key}`);
    }
    if (stack) {
      assert.deepEqual(
        event.stack.map((frame) => frame.symbol ?? frame.address),
        stack,
        place,
      );
    }
    if (checksTimes && counter) {
      assert.ok(Math.abs(Number(event.time) - (counter - first.counter) * tick) < 3, place);
    }
  }
  assert.equal(trace.clock.toWallTime(0n), BigInt(first.time_us) * 1000n);
  assert.deepEqual(trace.warnings, []);
}

function add(totals, key, amount) {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}

/** The lines of one part of a report. The decoder reads each byte of a name as a character. */
function reportPart(report, title) {
  const part = report.split(/^(?=Reporting |No )/m).find((text) => text.startsWith(title));
  return Buffer.from(part ?? '', 'latin1')
    .toString()
    .split('\n');
}

/** Bytes by class. */
export function reportedAllocations(report) {
  const totals = new Map();
  for (const line of reportPart(report, 'Reporting allocations (')) {
    const [, bytes, name] = /^ {0,2}[\d.]+% \((\d+) bytes\) (.*)/.exec(line) ?? [];
    if (name && name !== 'Demo.Orphan') add(totals, name, Number(bytes));
  }
  return totals;
}

/** A static constructor runs through this wrapper, whose caller to mprof-decoder is the method being compiled. */
const hasPlainCaller = (callee) => !callee.startsWith('object.runtime_invoke_');

/** Calls by `caller -> callee`, and seconds by method. */
export function reportedCalls(report) {
  const calls = new Map();
  const seconds = new Map();
  let callee;
  for (const line of reportPart(report, 'Reporting execution time (')) {
    const [, time, name] = /^ {0,2}[\d.]+% \(([\d.]+)s\) (.*)/.exec(line) ?? [];
    const [, count, caller] = /^ +(\d+) calls from (.*)/.exec(line) ?? [];
    if (name) add(seconds, name, Number(time));
    if (caller && hasPlainCaller(callee)) add(calls, `${caller} -> ${callee}`, Number(count));
    callee = name ?? callee;
  }
  return { calls, seconds };
}

export function allocationsOf(trace) {
  const totals = new Map();
  for (const { fields } of trace.events({ name: 'mono:alloc' }))
    add(totals, fields.class, fields.size);
  return totals;
}

export function callsOf(trace) {
  const calls = new Map();
  const seconds = new Map();
  for (const { stack } of trace.events({ name: 'mono:enter' })) {
    if (stack.length > 1 && hasPlainCaller(stack[0].symbol))
      add(calls, `${stack[1].symbol} -> ${stack[0].symbol}`, 1);
  }
  for (const { fields } of trace.events({ name: 'mono:exit' })) {
    add(seconds, `${fields.class}.${fields.method}`, Number(fields.duration) / 1e9);
  }
  return { calls, seconds };
}
