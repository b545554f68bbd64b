// Usage: node tests/corpus/metadata.js FOLDER...
// Checks the records, sample details and header of every recording in the folders against perf:
// NAME.header.txt where there is one, and otherwise the installed perf, where that reads the file.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { open } from 'perf-data';
import { perfOutput } from '../support/perf.js';
import { compareWithDump } from '../support/perf-dump.js';
import { compareWithHeader } from '../support/perf-header.js';

/** What perf gets wrong. */
const EXCEPTIONS = [
  // It miscounts a topology whose strings are not padded, and takes its CPUs to be missing.
  [/quipper-weight_struct/, ['cpuTopology']],
  // It does not swap the bytes of a mapping's protection, or of an event's scale.
  [/s390x/, ['mmap2', 'event_update']],
];
/** perf 6.1 reads nothing of these, and still succeeds. */
const UNREAD = /s390x.*pipe|compressed2|killed-profile/;

function assertAllDecoded(trace) {
  for (const record of trace.records()) {
    if (record.kind === 'sample') continue;
    assert.notEqual(record.kind, 'unknown');
    assert.equal(record.error, undefined, record.kind);
  }
  const odd = trace.info.features.filter(({ name, fault }) => fault || name === 'unknown');
  assert.deepEqual(odd, []);
}

async function check(file) {
  const trace = await open(file);
  assertAllDecoded(trace);
  const perf = (...args) => (statSync(file).isFile() ? perfOutput(args, file) : undefined);
  const stored = file.replace(/data$/, 'header.txt');
  const header = existsSync(stored)
    ? readFileSync(stored, 'utf8')
    : perf('report', '--header-only', '-I');
  const dump = UNREAD.test(file) ? undefined : perf('report', '-D');
  const except = EXCEPTIONS.flatMap(([name, members]) => (name.test(file) ? members : []));
  // For an unfinished recording, perf prints zeros in place of the features.
  const compared = [
    ...(header && trace.info.features.length ? compareWithHeader(trace, header, except) : []),
    ...(dump ? compareWithDump(trace, dump, except) : []),
  ];
  trace.close();
  return compared;
}

const files = process.argv.slice(2).flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.data'))
    .map((name) => path.join(folder, name)),
);
const compared = new Set();
let failures = 0;
for (const file of files) {
  try {
    for (const name of await check(file)) compared.add(name);
  } catch (error) {
    failures++;
    const { actual, expected } = error;
    const values = actual
      ? `\n  ours ${actual}`.slice(0, 300) + `\n  perf ${expected}`.slice(0, 300)
      : '';
    console.log(`${file}: ${error.message.slice(0, 400)}${values}`);
  }
}
console.log(
  `${files.length - failures} of ${files.length} recordings agree on: ${[...compared].join(' ')}`,
);
process.exitCode = failures ? 1 : 0;
