// What all commands share: their input, output, warnings and exit status.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { cliOutput, runCli, startCli } from '../support/cli.js';
import { manifest, scratchDir } from '../support/paths.js';
import { recordingBytes, recordingPath } from '../support/reading.js';
import { assertFails, FILE, lineCount, shell } from '../support/shell.js';
import { skipWithout } from '../support/skip.js';
import { Writer } from '../support/writer.js';

const COMMANDS = ['info', 'json', 'script', 'report', 'export', 'view'];
const w = new Writer();
const round = (time, count = 1) => w.pack([Array(count).fill(w.sample({ time })), w.round()]);

describe('the command line', () => {
  let wanted;
  before(() => {
    wanted = cliOutput(['json', FILE]);
    assert.equal(lineCount(wanted), 397);
  });

  describe('input', () => {
    const ways = {
      '-i': 'perf-data json -i "$FILE"',
      './perf.data': 'cp "$FILE" perf.data; perf-data json',
      'a pipe': 'cat "$FILE" | perf-data json -',
      'a redirection': 'perf-data json -i - < "$FILE"',
      'a process substitution': 'perf-data json <(cat "$FILE")',
      'a gzip': 'gzip < "$FILE" > a.gz; perf-data json a.gz',
      'a name that starts with a dash': 'cp "$FILE" ./-x; perf-data json -- -x',
    };
    for (const [way, line] of Object.entries(ways)) {
      it(`comes from ${way}`, () => {
        const { status, stdout, stderr } = shell(line);
        assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
        assert.ok(stdout === wanted);
      });
    }

    for (const args of [['info'], ['script'], ['report'], ['export', '--format', 'chrome']]) {
      it(`can be a gzipped stream for ${args[0]}`, () => {
        const input = gzipSync(recordingBytes('pipe-tracepoints'));
        assert.match(cliOutput([...args, '-'], { input }), /sched_switch|kworker|swapper/);
      });

      it(`needs no time or CPU for ${args[0]}`, () => {
        assert.doesNotMatch(
          cliOutput([...args, recordingPath('minimal-no-time')]),
          /undefined|NaN/,
        );
      });
    }

    it('is read to its end after the Ctrl-C that stops its recorder', async () => {
      const child = startCli(['json', '-']);
      let stdout = '';
      child.stdout.on('data', (chunk) => (stdout += chunk));
      child.stdin.on('error', () => {}).write(w.pipe([round(1), round(2)]));
      await once(child.stdout, 'data');
      child.kill('SIGINT');
      setTimeout(() => child.stdin.end(round(3)), 100);
      assert.deepEqual([await once(child, 'close'), lineCount(stdout)], [[0, null], 3]);
    });

    it('is printed while it is still being recorded', async () => {
      const child = startCli(['json', '-']);
      child.stdin.write(w.pipe([round(1), round(2)]));
      const [first] = await once(child.stdout, 'data');
      assert.equal(lineCount(String(first)), 1);
      child.stdin.end();
      assert.deepEqual(await once(child, 'close'), [0, null]);
    });
  });

  describe('exit status', () => {
    it('is 0 for help and the version', () => {
      assert.ok(cliOutput(['--version']).includes(manifest.version));
      const overview = cliOutput(['--help']);
      for (const command of COMMANDS) {
        assert.match(overview, new RegExp(`^ +${command} `, 'm'));
        assert.match(cliOutput([command, '--help']), new RegExp(`perf-data ${command}`));
      }
    });

    it('is 0 with warnings, which go to standard error, and 1 with --strict', () => {
      const file = recordingPath('killed-profile');
      for (const [flags, wantedStatus] of [
        [[], 0],
        [['--strict'], 1],
      ]) {
        const { status, stdout, stderr } = runCli(['json', ...flags, file]);
        assert.deepEqual([status, lineCount(stdout)], [wantedStatus, 138]);
        assert.match(stderr, /never finished/);
      }
      assert.ok(cliOutput(['json', '--strict', FILE]) === wanted);
    });

    it('is 1 for input that cannot be read', () => {
      assertFails(shell('perf-data info'), 1, /perf\.data/);
      assertFails(shell('perf-data json gone.data'), 1, /gone\.data/);
      assertFails(shell('echo Some words of text. | perf-data script -'), 1, /text/);
      assertFails(shell('perf-data json - < /dev/null'), 1, /standard input: .*empty/);
    });

    const wrongCalls = [
      [[], /perf-data COMMAND/],
      [['jsno', FILE], /jsno/],
      [['constructor'], /constructor/],
      [['json', '--colour', FILE], /--colour/],
      [['json', FILE, '-o'], /-o/],
      [['json', '-o', '--strict', FILE], /--output needs a value/],
      [['script', FILE, FILE], /one/],
      [['json', '--order', 'size', FILE], /order/],
      [['json', '--where', 'prev_pid ==', FILE], /Column 12/],
      [['json', '--from', '5', '--to', '1', FILE], /--to must be no earlier/],
      [['info', '--order', 'size', FILE], /--order/],
      [['json', '-o', '', FILE], /name is empty/],
      [
        ['script', '--reltime', '--deltatime', FILE],
        /reltime and deltatime cannot be used together/,
      ],
      [['report', '--event', 'cycles', '-s', 'sched', FILE], /--event/],
      [['export', '-f', 'csv', '-o', 'gone/a.parquet', FILE], /name of a parquet file/],
    ];
    for (const [args, message] of wrongCalls) {
      it(`is 2 for: ${args.join(' ').replaceAll(FILE, 'FILE')}`, () =>
        assertFails(runCli(args), 2, message));
    }
  });

  it('takes a name out of the default, when a list starts with one to remove', () => {
    const lines = cliOutput(['json', '--meta', '-Cpu', FILE]);
    assert.ok(lines === wanted.replace(/("meta":\{"time":[^,]+),"cpu":\d+/g, '$1'));
  });

  it('suggests the whole name for a part of one', () => {
    const { status, stdout, stderr } = runCli(['json', '--name', 'sched_switch', FILE]);
    assert.deepEqual([status, stdout], [0, '']);
    assert.match(stderr, /^.*Did you mean sched:sched_switch\?.*\n$/);
    assert.equal(runCli(['json', '--name', 'sched:sched_switch', FILE]).stderr, '');
  });

  describe('-o', () => {
    it('takes an extension in any case', () => {
      const line = 'perf-data export --name sched:sched_switch -o A.CSV "$FILE" && head -c 5 A.CSV';
      assert.equal(shell(line).stdout, 'time,');
    });

    it('writes the file, and nothing else', () => {
      const { stdout } = shell('perf-data json -o out "$FILE" && ls -A && cat out');
      assert.ok(stdout === `out\n${wanted}`);
    });

    it('leaves an older file alone when the command fails', () => {
      const line = 'echo old > out; perf-data json --where "(" -o out "$FILE"; ls -A; cat out';
      assert.equal(shell(line).stdout, 'out\nold\n');
    });

    it('never replaces the input, by any name', () => {
      for (const name of ['in', './in', 'link']) {
        const line = `cp "$FILE" in; ln -s in link; perf-data json -o ${name} in; status=$?`;
        assertFails(shell(`${line}; cmp in "$FILE" && exit $status`), 2, /input|recording/);
      }
    });

    it('writes through a link, to a device and to -', () => {
      const line = 'touch out; ln -s out link; perf-data json -o link "$FILE" && cat out';
      assert.ok(shell(line).stdout === wanted);
      assert.ok(shell('perf-data json -o /dev/stdout "$FILE" | cat').stdout === wanted);
      assert.ok(cliOutput(['json', '-o', '-', FILE]) === wanted);
    });

    it('says why it cannot write', () => {
      const reason = /gone\/out: no such file or directory\.\n$/;
      assertFails(shell('perf-data json -o gone/out "$FILE"'), 1, reason);
    });

    it('leaves no file behind when it is interrupted', async () => {
      const folder = scratchDir();
      const child = startCli(['json', '-o', path.join(folder, 'out'), '-']);
      const watcher = fs.watch(folder);
      child.stdin.write(w.pipe([round(1), round(2)]));
      await once(watcher, 'change');
      watcher.close();
      child.kill('SIGINT');
      await once(child, 'close');
      assert.deepEqual(fs.readdirSync(folder), []);
    });
  });

  describe('standard output', () => {
    it('ends the command quietly when it is closed, though the input goes on', async () => {
      const child = startCli(['json', '-']);
      let stderr = '';
      child.stderr.on('data', (chunk) => (stderr += chunk));
      child.stdin.on('error', () => {}).write(w.pipe([round(1), round(2)]));
      await once(child.stdout, 'data');
      child.stdout.destroy();
      child.stdin.write(w.pack([round(3), round(4)]));
      assert.deepEqual([await once(child, 'close'), stderr], [[0, null], '']);
    });

    it('holds the input back while nobody reads it', async () => {
      const child = startCli(['json', '-']);
      const closed = once(child, 'close');
      child.stdin.write(w.pipe([]));
      const write = (bytes) => new Promise((resolve) => child.stdin.write(bytes, resolve));
      const stalled = () => new Promise((resolve) => setTimeout(resolve, 300, 'stalled'));
      let rounds = 0;
      while (rounds < 200) {
        const written = write(round(++rounds, 2000));
        if (child.stdout.readableLength === 0) await Promise.race([written, stalled()]);
        else if ((await Promise.race([written, stalled()])) === 'stalled') break;
      }
      assert.ok(rounds < 200);
      child.stdin.end();
      let lines = 0;
      for await (const chunk of child.stdout) lines += lineCount(String(chunk));
      assert.deepEqual([lines, await closed], [rounds * 2000, [0, null]]);
    });

    it('says so when the disk is full', function () {
      if (!fs.existsSync('/dev/full')) skipWithout(this, '/dev/full');
      assertFails(shell('perf-data json "$FILE" > /dev/full'), 1, /space/i);
    });
  });

  it('keeps the control characters of CSV from a terminal', function () {
    if (process.platform !== 'linux') skipWithout(this, "util-linux's script");
    const copy = `cp '${recordingPath('odd-names')}' perf.data`;
    for (const line of ['group --by comm --csv', 'export -f csv --name task:task_rename']) {
      const { stdout } = shell(`${copy}; script -qec 'perf-data ${line} 2>/dev/null' /dev/null`);
      assert.match(stdout, /\\x1b\[31mred/);
      assert.ok(!stdout.includes('\x1b'));
    }
  });

  it('shows progress on a terminal only, and takes it away at the end', function () {
    if (process.platform !== 'linux') skipWithout(this, "util-linux's script");
    const slowly = '{ head -c 60000 pipe; sleep 2; tail -c +60001 pipe; }';
    const line = `${slowly} | perf-data json -o out -`;
    const copy = `cp '${recordingPath('pipe-tracepoints')}' pipe`;
    const { stdout } = shell(`${copy}; script -qec '${line}' /dev/null`);
    assert.match(stdout, /\d MB/);
    assert.ok(stdout.endsWith('\x1b[K'), JSON.stringify(stdout));
    assert.equal(shell(`${copy}; ${line}`).stderr, '');
  });
});
