import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { cliOutput, runCli, startCli } from '../support/cli.js';
import { example, fixture, fixtureText, scratchDir } from '../support/paths.js';

const built = (name) => example(`builds/${name}`);
const [OLD, NEW] = [built('old.data'), built('new.data')];
const SYMBOLS = ['--no-find-symbols', '--symfs', built('')];
const diff = (...args) => runCli(['diff', ...SYMBOLS, ...args]);

describe('diff', () => {
  it('gives each recording its own symbols', () => {
    const flags = ['--old-symbols', built('wordfreq-old'), '--new-symbols', built('wordfreq-new')];
    const { stdout, stderr } = runCli(['diff', '--json', '--no-find-symbols', OLD, NEW, ...flags]);
    assert.equal(JSON.parse(stdout).functions[0].name, 'find_entry');
    assert.doesNotMatch(stderr, /symbols-unused|mismatch/);
  });

  it('reads one recording from a pipe', () => {
    const piped = cliOutput(['diff', ...SYMBOLS, '-', NEW], { input: readFileSync(OLD) });
    assert.equal(piped, diff(OLD, NEW).stdout);
  });

  it('fails only for growth above the limit and beyond noise', () => {
    const statusOf = (...args) => diff('--fail-above', ...args).status;
    assert.equal(statusOf('5%', OLD, NEW), 1);
    assert.equal(statusOf('200%', OLD, NEW), 0);
    assert.equal(statusOf('0%', NEW, OLD), 0);
    assert.equal(statusOf('0%', OLD, OLD), 0);
    const excused = diff('--fail-above', '5%', '--variation', '1000%', OLD, NEW);
    assert.equal(excused.status, 0);
    assert.match(excused.stderr, /grew by 128%, which is above 5%, but noise may explain that/);
  });

  it('writes the picture and the tables though the gate fails', () => {
    const file = path.join(scratchDir(), 'diff.svg');
    const { status, stdout } = diff(OLD, NEW, '--fail-above', '5%', '-o', file);
    assert.deepEqual([status, stdout], [1, diff(OLD, NEW).stdout]);
    assert.match(readFileSync(file, 'utf8'), />find_entry \(\+751%\)</);
  });

  it('fails though nobody reads its output', async () => {
    const child = startCli(['diff', ...SYMBOLS, OLD, NEW, '--fail-above', '5%']);
    child.stdout.destroy();
    assert.equal((await once(child, 'exit'))[0], 1);
  });

  describe('of perf stat record', () => {
    const [less, more] = ['less', 'more'].map((name) => fixture(`analysis/stat-${name}.data`));

    it('gives the totals that perf stat report gives', () => {
      const totals = (name) =>
        Object.fromEntries(
          fixtureText(`analysis/stat-${name}.csv`)
            .trim()
            .split('\n')
            .map((line) => line.split(','))
            .map(([total, , counter]) => [counter, Number(total)]),
        );
      const { events } = JSON.parse(diff('--json', less, more).stdout);
      const found = (side) =>
        Object.fromEntries(
          events.map((row) => [
            row.name,
            row.unit ? Number((row[side] / 1e6).toFixed(2)) : row[side],
          ]),
        );
      assert.deepEqual([found('old'), found('new')], [totals('less'), totals('more')]);
      assert.match(diff(less, more).stdout, /^ +\+[\d,]+ +\+\d+% .* page-faults$/m);
    });

    it('tests the counter of --event', () => {
      const gate = ['--fail-above', '5%', '--event', 'page-faults'];
      const statuses = [diff(...gate, less, more), diff(...gate, more, less)].map(
        (run) => run.status,
      );
      assert.deepEqual(statuses, [1, 0]);
      assert.equal(diff(...gate, '--variation', '9000%', less, more).status, 0);
      assert.match(diff('--fail-above', '5%', less, more).stderr, /needs --event, .*page-faults/);
    });

    it('refuses a recording of samples beside it', () => {
      assert.match(diff(less, NEW).stderr, /old one has counts of .*, and the new one has samples/);
    });
  });

  it('gives status 2 for every error', () => {
    const file = path.join(scratchDir(), 'diff.txt');
    const tracepoints = example('scheduler.data');
    for (const [message, ...args] of [
      [/needs the recordings OLD and NEW/, OLD],
      [/missing\.data/, OLD, 'missing.data'],
      [/README\.md/, example('README.md'), NEW],
      [/cannot be compared/, OLD, tracepoints],
      [/needs a profile/, tracepoints, tracepoints, '--fail-above', '5%'],
      [/a percentage such as 5%/, OLD, NEW, '--fail-above', '0.05'],
      [/could never fail/, OLD, NEW, '--fail-above', '5%', '--normalize'],
      [/--strict does not allow/, OLD, NEW, '--fail-above', '5%', '--strict', '-o', file],
    ]) {
      const { status, stderr } = diff(...args);
      assert.match(stderr, message);
      assert.equal(status, 2, stderr);
    }
    assert.ok(!existsSync(file));
  });
});
