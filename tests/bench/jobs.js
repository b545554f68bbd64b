// What the benchmark runs on a file. measure.js says what a job is.
import path from 'node:path';
import { which } from '../../scripts/lib/system.js';
import { cliPath } from '../support/cli.js';
import { root, scratchDir } from '../support/paths.js';
import { LOOPS } from './loops.js';

const REPORT_SECTIONS = ['functions', 'syscalls', 'sched', 'spans'];
const EXPORT_FORMATS = ['folded', 'pprof', 'chrome', 'csv', 'arrow', 'parquet', 'html'];

const cli = (...args) => [process.execPath, cliPath, ...args];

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

export function jobsOf(file) {
  const writes = path.join(scratchDir(), 'export');
  return [
    ...Object.keys(LOOPS).map((name) => ({ name, ...script('loop.js', name, file) })),
    ...['json', 'script', 'info', 'report'].map((name) => ({ name, command: cli(name, file) })),
    ...REPORT_SECTIONS.map((section) => ({
      name: `report-${section}`,
      command: cli('report', '--section', section, file),
    })),
    ...EXPORT_FORMATS.map((name) => ({
      name,
      command: cli('export', '--format', name, '-o', writes, file),
      writes,
    })),
    { name: 'parquet-library', ...script('parquet-library.js', file) },
  ];
}

export const START_UP = {
  baseline: { name: 'bare Node', command: [process.execPath, '-e', ''], installed: true },
  jobs: [{ name: 'start-up', command: cli('info', path.join(root, 'examples/scheduler.data')) }],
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
