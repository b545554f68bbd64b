// What the benchmark runs on a file. measure.js says what a job is.
import { statSync } from 'node:fs';
import path from 'node:path';
import { which } from '../../scripts/lib/system.js';
import { cliPath } from '../support/cli.js';
import { example, root, scratchDir } from '../support/paths.js';
import { EXPORT_FORMATS, LOOPS, OUTPUT_LOOPS } from './loops.js';

const REPORT_SECTIONS = ['functions', 'syscalls', 'sched', 'spans'];

const cliOf = (...args) => [process.execPath, cliPath, ...args];
const pipeline = (line, ...args) => ['bash', '-o', 'pipefail', '-c', line, ...args];

function script(name, ...args) {
  const command = [process.execPath, path.join(root, 'tests/bench', name), ...args];
  return { command, reportsTime: true };
}

/** The native tool that every job is compared with, if it is installed. */
export function baselineOf(file) {
  const job = file.endsWith('.mprof')
    ? { name: 'mprof-decoder', command: ['mprof-decoder', file] }
    : { name: 'perf script', command: ['perf', 'script', '-f', '--no-inline', '-i', file] };
  return { ...job, installed: which(job.command[0]) !== undefined };
}

export function jobsOf(file, symbols, threads = '') {
  const cli = (name, ...args) => cliOf(name, ...(threads ? ['--jobs', threads] : []), ...args);
  const writes = path.join(scratchDir(), 'export');
  const named = [...symbols.flatMap((source) => ['--symbols', source]), file];
  const loops = Object.keys(LOOPS).map((name) => ({
    name,
    needsOneFile: 'source' in LOOPS[name],
    ...script('loop.js', name, file, threads, ...symbols),
  }));
  const jobs = [
    ...loops,
    ...['info', 'json'].map((name) => ({ name, command: cli(name, file) })),
    {
      name: 'json-stdin',
      command: pipeline('cat "$0" | "$@"', file, ...cli('json', '-')),
      needsOneFile: true,
    },
    // Shows in its peak memory whether output piles up.
    {
      name: 'json-slow-pipe',
      command: pipeline('"$@" | (sleep 2; wc -c)', '-', ...cli('json', file)),
    },
    ...['script', 'report'].map((name) => ({ name, command: cli(name, ...named) })),
    ...REPORT_SECTIONS.map((section) => ({
      name: `report-${section}`,
      command: cli('report', '--section', section, ...named),
    })),
    ...[...EXPORT_FORMATS, 'html'].map((name) => ({
      name,
      command: cli('export', '--format', name, '-o', writes, ...named),
      writes,
    })),
  ];
  return jobs.filter((job) => !job.needsOneFile || statSync(file).isFile());
}

export function browserJobsOf(file, symbols) {
  return Object.keys({ ...LOOPS, ...OUTPUT_LOOPS }).map((name) => ({
    name,
    ...script('browser-loop.js', name, file, ...symbols),
  }));
}

/** What inflating a file costs libzstd alone, at perf's level. */
export function libzstdJob(file) {
  const packed = path.join(scratchDir(), 'packed.zst');
  const prepare = ['zstd', '-1', '--quiet', '--no-check', '-o', packed, file];
  return { name: 'libzstd', prepare, command: ['zstd', '--test', '--quiet', packed] };
}

export const START_UP = {
  baseline: { name: 'bare Node', command: [process.execPath, '-e', ''], installed: true },
  jobs: [{ name: 'start-up', command: cliOf('info', example('scheduler.data')) }],
};

/** Reads `JOB=COMMAND`, where `{}` in the command stands for the file. */
export function peerOf(option, file) {
  const [, job, line] = /^([\w-]+)=(.*\S.*)$/.exec(option) ?? [];
  if (!job) throw new Error(`--peer takes JOB=COMMAND, not "${option}"`);
  const command = line
    .trim()
    .split(/\s+/)
    .map((word) => word.replaceAll('{}', () => file));
  return { job, name: `  peer: ${path.basename(command[0])}`, command };
}
