// Reads recordings through the public interface, into plain values that can be compared.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { open, TraceError } from 'perf-data';
import { fixture } from './paths.js';

export const recordingPath = (name) => fixture(`recordings/${name}.data`);
export const recordingBytes = (name) => readFileSync(recordingPath(name));

/** What a sample's record alone decides, whatever else of the file is lost. */
export function sampleKey({ time, cpu, pid, tid, ip, period, raw }) {
  return [time, cpu, pid, tid, ip, period, raw && Buffer.from(raw).toString('base64')].join(' ');
}

/** An event's name, thread and fields too. */
export function eventKey(event) {
  const fields = JSON.stringify(event.fields, (_, v) => (typeof v === 'bigint' ? `${v}n` : v));
  return `${sampleKey(event)} ${event.name} ${event.comm} ${fields}`;
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** One whole pass: `{ events, keys, times, warnings }`, with the warnings by code. */
export async function read(source, { query, records, ...options } = {}) {
  const trace = await open(source, options);
  try {
    const events = await collect(records ? trace.records(query) : trace.events(query));
    return {
      events,
      keys: events.map(eventKey),
      times: events.map((event) => Number(event.time)),
      warnings: Object.fromEntries(trace.warnings.map((warning) => [warning.code, warning])),
    };
  } finally {
    trace.close();
  }
}

/** A stream of `bytes`, in chunks of each of `sizes` in turn. */
export async function* chunked(bytes, sizes = [65_536]) {
  for (let at = 0, i = 0; at < bytes.length; i++) {
    const size = sizes[i % sizes.length];
    yield bytes.subarray(at, at + size);
    at += size;
  }
}

/** For `assert.rejects` and `assert.throws`. */
export function traceError(code, message = /./) {
  return (error) => {
    assert.ok(error instanceof TraceError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  };
}

/** The items of `wanted` that `got` lacks, with repeats counted. */
export function lacking(wanted, got) {
  const left = new Map();
  for (const item of got) left.set(item, (left.get(item) ?? 0) + 1);
  return wanted.filter((item) => left.set(item, (left.get(item) ?? 0) - 1).get(item) < 0);
}

/** Like `deepEqual` for long lists, on which that takes minutes to describe a failure. */
export function assertSameList(got, wanted) {
  const index = wanted.findIndex((item, i) => item !== got[i]);
  if (index >= 0) assert.equal(got[index], wanted[index], `item ${index}: ${got[index]}`);
  assert.equal(got.length, wanted.length);
}
