import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { open } from 'perf-data';
import { cliOutput, runCli } from '../support/cli.js';
import { sql } from '../support/duckdb.js';
import { fixture, fixtureText, scratchDir } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import { Writer } from '../support/writer.js';

const FILE = fixture('analysis/allocations.data');
const printed = (field) =>
  Array.from(
    fixtureText('analysis/allocations.script.txt.gz').matchAll(new RegExp(` ${field}=(\\w+)`, 'g')),
    ([, value]) => BigInt(value),
  );

describe('perf-data group', () => {
  it('counts by event when nothing is asked', () => {
    assert.equal(
      cliOutput(['group', FILE]),
      `  Count  $name\n    ${printed('ptr').length}  kmem:kmalloc\n`,
    );
  });

  it('writes JSON with every digit of a sum', () => {
    const total = printed('ptr').reduce((sum, value) => sum + value);
    const json = cliOutput(['group', '--sum', 'ptr', '--json'], { input: readFileSync(FILE) });
    assert.equal(
      json,
      `[\n{"by":{},"count":${printed('ptr').length},"sum":{"ptr":${total}},"stats":{}}\n]\n`,
    );
    assert.equal(cliOutput(['group', FILE, '--json', '--pid', '1']), '[]\n');
  });

  it('draws a histogram, and says how many groups it leaves out', () => {
    const sizes = printed('bytes_req');
    const text = cliOutput(['group', FILE, '--stats', 'bytes_req']);
    const count = sizes.filter((size) => size >= 64 && size < 128).length;
    assert.match(text, new RegExp(`^ +\\[64 \\.\\. 128\\) +${count}  #+$`, 'm'));
    const more = new Set(sizes).size - 2;
    assert.match(
      cliOutput(['group', FILE, '--by', 'bytes_req', '-n2']),
      new RegExp(`\\(${more} more`),
    );
  });

  it('writes CSV that DuckDB reads back, whatever the names', async () => {
    const [input, file] = [recordingPath('odd-names'), path.join(scratchDir(), 'groups.csv')];
    cliOutput(['group', input, '--by', '$comm', '--csv', '-o', file]);
    const rows = await sql(
      `FROM read_csv('${file}', header = true, all_varchar = true, quote = '"', escape = '"', allow_quoted_nulls = false)`,
    );
    const wanted = new Map();
    for (const { comm = null } of await open(input)) wanted.set(comm, (wanted.get(comm) ?? 0) + 1);
    assert.deepEqual(
      new Map(rows.map((row) => [row.$comm?.replace(/^'/, '') ?? null, Number(row.count)])),
      wanted,
    );
  });

  it('keeps a name from acting on a terminal or a spreadsheet', () => {
    const writer = new Writer();
    const file = path.join(scratchDir(), 'perf.data');
    const name = '=1+\x1b[2J\u202e';
    writeFileSync(
      file,
      writer.file([
        writer.comm({ name, pid: 5, time: 1 }),
        writer.sample({ pid: 5, tid: 5, time: 2 }),
      ]),
    );
    const output = (...flags) => cliOutput(['group', file, '--by', '$comm', ...flags]);
    assert.match(output(), /=1\+\\x1b\[2J\\u202e/);
    assert.match(output('--json'), /^[\n -~]+$/);
    assert.equal(JSON.parse(output('--json'))[0].by.$comm, name);
    assert.match(output('--csv'), /^"'=1/m);
  });

  it('says how to name call sites that are only addresses', () => {
    const complaint = (...flags) => runCli(['group', FILE, '--by', 'call_site', ...flags]).stderr;
    assert.match(complaint(), /call_site has addresses .* kallsyms/);
    assert.equal(complaint('--kallsyms', fixture('analysis/allocations.kallsyms')), '');
    assert.equal(complaint('--no-labels'), '');
  });

  it('refuses a wrong flag with status 2', () => {
    for (const [flags, message] of [
      [['--by', ''], /single quotes/],
      [['--by', 'node,'], /single quotes/],
      [['--by', 'bytes'], /In by: no event has a field called bytes\b/],
      [['--every', 'soon'], /a length of time/],
      [['--top', 'some'], /a count or "all"/],
      [['--json', '--csv'], /either/],
    ]) {
      const { status, stdout, stderr } = runCli(['group', FILE, ...flags]);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, message);
    }
  });
});
