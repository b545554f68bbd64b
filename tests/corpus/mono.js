// Usage: node tests/corpus/mono.js FOLDER
// Compares each NAME.mprof (or .mprof.xz) with NAME.report.txt.gz and NAME.events.jsonl.gz.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { open } from '../../dist/index.js';
import * as reference from '../support/mono-reference.js';

const folder = process.argv[2];
const text = (file) => gunzipSync(readFileSync(file)).toString();

for (const name of readdirSync(folder).filter((file) => /\.mprof(\.xz)?$/.test(file))) {
  const file = path.join(folder, name);
  const stem = file.replace(/\.mprof.*/, '');
  const trace = await open(
    name.endsWith('.xz') ? execFileSync('xz', ['-dc', file], { maxBuffer: 2 ** 30 }) : file,
  );
  if (existsSync(`${stem}.events.jsonl.gz`)) {
    reference.checkEvents(trace, text(`${stem}.events.jsonl.gz`), { checksTimes: false });
  }
  const report = text(`${stem}.report.txt.gz`);
  const allocations = reference.allocationsOf(trace);
  const { calls } = reference.callsOf(trace);
  assert.deepEqual(allocations, reference.reportedAllocations(report));
  // From stack sections, mprof-decoder makes up calls in a log that has none.
  if (calls.size > 0) assert.deepEqual(calls, reference.reportedCalls(report).calls);
  console.log(`${name}: ${allocations.size} classes and ${calls.size} pairs of methods match`);
  trace.close();
}
