// Usage: npm run bench -- [--jobs REGEX] [--runs N] [--peer JOB=COMMAND]... [--viewer] [FILE...]
// CONTRIBUTING.md describes the jobs and the columns.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../support/paths.js';
import { baselineOf, jobsOf, peerOf, START_UP } from './jobs.js';
import { hasGnuTime, measure } from './measure.js';
import { recordWorkloads } from './workload.js';

const { values: options, positionals } = parseArgs({
  options: {
    jobs: { type: 'string', default: process.env.JOBS ?? '.*' },
    runs: { type: 'string', default: process.env.RUNS ?? '3' },
    peer: { type: 'string', multiple: true, default: [] },
    viewer: { type: 'boolean' },
  },
  allowPositionals: true,
});
const isWanted = ({ name }) => new RegExp(`^(${options.jobs})$`).test(name);

function printRow(name, ...cells) {
  console.log((name.padEnd(20) + cells.map((cell) => cell.padStart(12)).join('')).trimEnd());
}

/** Prints a job's row, with its speed as a multiple of the baseline's and peer's. */
function report(job, result, baseline, peer) {
  if (result.failure !== undefined) {
    console.log(`${job.name.padEnd(20)}failed: ${result.failure}`);
    process.exitCode = 1;
    return;
  }
  const whole = (number) => number?.toFixed(0) ?? '';
  const times = (other) => (other?.wallMs ? `${(other.wallMs / result.wallMs).toFixed(2)}x` : '');
  const figures = [result.wallMs, result.innerMs, result.cpuMs, result.peakMb].map(whole);
  printRow(job.name, ...figures, times(baseline), times(peer));
}

function printTable(title, baselineJob, jobs, peers = []) {
  if (jobs.length === 0) return;
  const time = (job) => measure(job, Number(options.runs));
  console.log(`\n${title}`);
  printRow('job', 'process ms', 'inside ms', 'CPU ms', 'peak MB', 'vs first', 'vs peer');

  const baseline = baselineJob.installed ? time(baselineJob) : { failure: 'not installed' };
  if (baseline.failure === undefined) report(baselineJob, baseline);
  else console.log(`${baselineJob.name.padEnd(20)}cannot be compared: ${baseline.failure}`);

  for (const job of jobs) {
    const rivals = peers.filter((peer) => peer.job === job.name).map((peer) => [peer, time(peer)]);
    const wallMs = Math.min(...rivals.map(([, result]) => result.wallMs ?? Infinity));
    report(job, time(job), baseline, Number.isFinite(wallMs) ? { wallMs } : undefined);
    for (const [peer, result] of rivals) report(peer, result, baseline);
  }
}

function benchViewer(file) {
  const args = [path.join(root, 'tests/bench/viewer.js'), file];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}

const machine = `${os.cpus()[0].model}, ${os.availableParallelism()} cores`;
console.log(`${machine}, Node ${process.version}; the best of ${options.runs}`);
if (!hasGnuTime) console.log('GNU time is missing, so CPU time and memory are not measured.');

// npm runs scripts in the project's root, and names the caller's folder in INIT_CWD.
const given = positionals.map((file) => path.resolve(process.env.INIT_CWD ?? '.', file));
for (const file of given.length > 0 ? given : recordWorkloads()) {
  const title = `${path.basename(file)}, ${(statSync(file).size / 1e6).toFixed(1)} MB`;
  const peers = options.peer.map((option) => peerOf(option, file));
  printTable(title, baselineOf(file), jobsOf(file).filter(isWanted), peers);
  if (options.viewer) benchViewer(file);
}
printTable('perf-data info on a small file', START_UP.baseline, START_UP.jobs.filter(isWanted));
