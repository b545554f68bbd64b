import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { open } from 'perf-data';
import { callTrees } from 'perf-data/analysis';
import { cliOutput, runCli } from '../support/cli.js';
import { example, fixture } from '../support/paths.js';
import { recordingBytes, recordingPath } from '../support/reading.js';

const report = (...args) => cliOutput(['report', '--no-find-symbols', ...args]);
const headings = (text) => text.match(/^[A-Z][\w -]+(?=:)/gm);

describe('perf-data report', () => {
  for (const [file, wanted] of [
    [example('profile.data'), ['Top functions', 'Call tree']],
    [example('scheduler.data'), ['Scheduling', 'Wake-up delays']],
    [example('eventheader.data'), ['Spans']],
    [fixture('analysis/syscalls.data'), ['System calls']],
    [recordingPath('minimal-no-time'), ['Top functions']],
    [recordingPath('group-leader-read'), Array(3).fill('Top functions')],
  ]) {
    it(`chooses its sections for ${file.split(/[\\/]/).pop()}`, () => {
      assert.deepEqual(headings(report(file)), ['Overview', ...wanted]);
    });
  }

  it('shows the top functions by period and by samples', async () => {
    const symbols = example('symbols');
    const [tree] = await callTrees(
      await open(example('profile.data'), { symbols, findSymbols: false }),
    );
    const text = report(example('profile.data'), '--symfs', symbols, '-s', 'functions', '-n', '3');
    const rows = text
      .split('\n')
      .slice(3, 6)
      .map((line) => line.trim().split(/ {2,}/));
    assert.deepEqual(
      rows.map((cells) => [cells[0], cells[1], cells[4], cells[7]]),
      tree.functions
        .slice(0, 3)
        .map(({ selfPeriod, selfSamples, totalSamples, name }) => [
          ...[
            `${((100 * selfPeriod) / tree.period).toFixed(2)}%`,
            selfSamples.toLocaleString('en-US'),
            totalSamples.toLocaleString('en-US'),
            name,
          ],
        ]),
    );
  });

  it('shows a call tree whose children add up to no more than their parent', () => {
    const text = report(
      example('profile.data'),
      '-s',
      'tree',
      '--min-percent',
      '0',
      '--weight',
      'samples',
    );
    const [heading, ...lines] = text.trimEnd().split('\n').slice(2);
    const column = heading.indexOf('Function');
    const left = [1641];
    for (const line of lines) {
      const depth = Number(/ \[(\d+)\] /.exec(line)?.[1] ?? line.slice(column).search(/\S/));
      const samples = Number(line.slice(0, column).trim().split(/ +/).pop().replace(',', ''));
      left[depth] -= samples;
      left[depth + 1] = samples;
      assert.ok(left[depth] >= 0, line);
    }
    assert.equal(left[0], 0);
  });

  it('reads a pipe in one pass', () => {
    for (const name of ['profile-pipe', 'pipe-tracepoints']) {
      assert.equal(
        cliOutput(['report', '--no-find-symbols', '-'], { input: recordingBytes(name) }),
        report(recordingPath(name)),
      );
    }
  });

  it('keeps names inert, and whole in JSON', async () => {
    const file = recordingPath('odd-names');
    assert.doesNotMatch(report(file, '--top', 'all').replaceAll('\n', ''), /\p{Cc}/u);
    const { overview } = JSON.parse(report(file, '--json'));
    const last = new Map(Array.from(await open(file), ({ tid, comm }) => [tid, comm]));
    assert.ok(overview.threads.some(({ comm }) => comm.includes('\n')));
    for (const { tid, comm } of overview.threads) assert.equal(comm, last.get(tid));
  });

  it('honours the query', () => {
    const { sched } = JSON.parse(report(example('scheduler.data'), '--json', '--comm', 'pool/*'));
    assert.deepEqual(
      sched.threads.map(({ comm }) => comm).sort(),
      [0, 1, 2, 3, 4].map((n) => `pool/${n}`),
    );
  });

  it('says what a missing section needs, and refuses wrong flags', () => {
    assert.match(report(example('profile.data'), '-s', 'syscalls'), /needs .*raw_syscalls/);
    for (const flags of [
      ['-s', 'x'],
      ['-n', '0'],
      ['--weight', 'x'],
      ['--min-percent', 'x'],
      ['--event', 'x'],
    ]) {
      const { status, stderr } = runCli(['report', example('profile.data'), ...flags]);
      assert.equal(status, 2);
      assert.match(stderr, /must be/);
    }
  });

  it('shows no NaN or undefined for damaged recordings', () => {
    const damaged = readdirSync(fixture('recordings')).filter((name) =>
      /^(killed|cut|disk|lost).*\.data$/.test(name),
    );
    assert.ok(damaged.length > 4);
    for (const name of damaged)
      assert.doesNotMatch(report(fixture(`recordings/${name}`)), /NaN|undefined/);
  });
});
