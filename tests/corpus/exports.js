// Usage: node tests/corpus/exports.js FOLDER...
// For every recording that opens: the analysis and each table format have all of its samples.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { open, TraceError } from 'perf-data';
import { hasCounters, timeline } from 'perf-data/analysis';
import { exportFile, exportFiles } from 'perf-data/export';
import { sql } from '../support/duckdb.js';
import { save } from '../support/exports.js';
import { collect } from '../support/reading.js';

const countOf = async (from) => (await sql(`FROM ${from}`)).length;
const ROWS_IN = {
  arrow: (file) => tableFromIPC(readFileSync(file)).numRows,
  parquet: (file) => countOf(`read_parquet('${file}')`),
  csv: (file) =>
    countOf(
      `read_csv('${file}', header = true, all_varchar = true, delim = ',', quote = '"', escape = '"')`,
    ),
};

const lineCount = async (chunks) =>
  String(Buffer.concat(await collect(chunks))).split('\n').length - 1;

async function check(trace) {
  const events = [...trace];
  assert.equal((await timeline(trace)).analysis.overview.count, events.length);
  const { traceEvents } = JSON.parse(Buffer.concat(await collect(exportFile(trace, 'chrome'))));
  const timed = events.filter(({ time }) => time !== undefined);
  assert.equal(traceEvents.filter(({ ph }) => ph === 'i').length, timed.length);
  // The counters of `perf stat record` are rows of tables and lines of JSON, but are no samples.
  const rowCount = hasCounters(trace) ? await lineCount(trace.json()) : events.length;
  for (const [format, rowsIn] of Object.entries(ROWS_IN)) {
    let rows = 0;
    for (const file of await save(exportFiles(trace, format))) rows += await rowsIn(file);
    assert.equal(rows, rowCount, format);
  }
}

let passed = 0;
for (const folder of process.argv.slice(2)) {
  for (const name of readdirSync(folder).filter((file) => /\.(data|mprof)$/.test(file))) {
    const trace = await open(path.join(folder, name)).catch((error) => {
      assert.ok(error instanceof TraceError);
      console.log(`${name}: does not open (${error.code})`);
    });
    if (!trace) continue;
    try {
      await check(trace);
      passed++;
    } catch (error) {
      console.log(`${name}: ${error.message}`);
      process.exitCode = 1;
    }
    trace.close();
  }
}
console.log(`${passed} recordings pass`);
assert.ok(passed > 0);
