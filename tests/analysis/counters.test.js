import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { open } from 'perf-data';
import { group } from 'perf-data/analysis';
import { cliOutput } from '../support/cli.js';
import { sql } from '../support/duckdb.js';
import { fixture, fixtureText, scratchDir } from '../support/paths.js';
import { recordingBytes, recordingPath } from '../support/reading.js';

const MULTIPLEXED = fixture('analysis/stat-multiplexed.data');
const BY_CPU = recordingPath('stat-record');

const jsonLines = (...args) =>
  cliOutput(['json', ...args])
    .trim()
    .split('\n')
    .map(JSON.parse);

/** The rows of `perf script`, as [cpu, val, ena, run, time, event]. */
const scripted = fixtureText('recordings/stat-record.default.txt.gz')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) =>
    line
      .trim()
      .split(/ +/)
      .filter((_, i) => i !== 1),
  );
const total = (name, isCounted = () => true) =>
  scripted
    .filter((row) => row[5] === name && isCounted(row))
    .reduce((sum, row) => sum + Number(row[1]), 0);

describe('the counters of perf stat record', () => {
  it('are scaled for each interval and thread as perf stat report scales them', () => {
    const rows = fixtureText('analysis/stat-multiplexed.report.txt.gz').matchAll(
      /^ +([\d.]+) +(\S+) +([\d.]+) (msec| {4}) (\S+)/gm,
    );
    const wanted = [...rows].map((row) =>
      row
        .slice(1)
        .map((cell) => cell.trim())
        .join(),
    );
    const found = jsonLines(MULTIPLEXED).map(({ n, value, unit, meta }) =>
      [
        meta.time.toFixed(9),
        `${meta.comm}-${meta.tid}`,
        value.toFixed(unit ? 2 : 0),
        unit,
        n,
      ].join(),
    );
    assert.equal(wanted.length, 18);
    assert.deepEqual(found.sort(), wanted.sort());
  });

  it('are in tables for each interval and CPU, as perf script gives them', async () => {
    const found = [];
    for (const { name, length, cpu, time, fields } of (await open(BY_CPU)).tables()) {
      const { measured, enabled, running } = fields;
      for (let i = 0; i < length; i++)
        found.push([cpu[i], measured[i], enabled[i], running[i], time[i], name].join());
    }
    assert.deepEqual(found.sort(), scripted.map(String).sort());
  });

  it('can be exported, filtered and grouped', async () => {
    for (const format of ['csv', 'parquet']) {
      const file = path.join(scratchDir(), `faults.${format}`);
      cliOutput(['export', BY_CPU, '--name', 'page-faults', '-o', file]);
      assert.deepEqual(await sql(`SELECT sum(count)::INT AS n FROM '${file}'`), [
        { n: total('page-faults') },
      ]);
    }
    const query = { name: 'page-faults', where: 'count > 100' };
    const [{ sum }] = await group(await open(BY_CPU), query, { sum: 'count' });
    assert.equal(
      Number(sum.count),
      total('page-faults', (row) => row[1] > 100),
    );
  });

  it('are totalled by report, in all and by interval and CPU', () => {
    const [, { name, count, intervals, cpus }] = JSON.parse(
      cliOutput(['report', '--json', BY_CPU]),
    ).counters;
    assert.equal(Number(count), total(name));
    assert.deepEqual([intervals.length, cpus.length], [3, 4]);
    for (const each of intervals)
      assert.equal(
        Number(each.count),
        total(name, (row) => row[4] === each.time),
      );
    for (const each of cpus)
      assert.equal(
        Number(each.count),
        total(name, (row) => Number(row[0]) === each.cpu),
      );
    assert.match(cliOutput(['report', BY_CPU]), new RegExp(`^ +${total(name)} +${name}$`, 'm'));
    assert.match(
      cliOutput(['report', MULTIPLEXED]),
      /page-faults +\d\d\.\d\d%$[\s\S]*^ {2}worker \(\d+\)/m,
    );
  });

  it('are read from a pipe, even one that is cut before its time', async () => {
    const input = recordingBytes('stat-record-pipe');
    assert.match(
      cliOutput(['report', '-'], { input }),
      /33\.98 +msec +task-clock\n +357 +page-faults/,
    );
    const [, faults] = (await open(input.subarray(0, -24))).tables();
    assert.deepEqual([faults.fields.count[0], faults.time], [357n, undefined]);
  });

  it('are not samples', async () => {
    assert.deepEqual([...(await open(readFileSync(MULTIPLEXED)))], []);
  });
});
