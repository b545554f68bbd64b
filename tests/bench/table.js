// Measures jobs and prints their figures.
import { measure } from './measure.js';

function printRow(name, ...cells) {
  console.log((name.padEnd(20) + cells.map((cell) => cell.padStart(11)).join('')).trimEnd());
}

/** A library job is compared by its time from open(), and a command by its process's. */
const timeOf = (result) => result?.innerMs ?? result?.wallMs;

function report(job, result, baselineMs, peerMs) {
  if (result.failure !== undefined) {
    console.log(`${job.name.padEnd(20)}failed: ${result.failure}`);
    process.exitCode = 1;
    return;
  }
  const whole = (number) => number?.toFixed(0) ?? '';
  const times = (ms) => (Number.isFinite(ms) ? `${(ms / timeOf(result)).toFixed(2)}x` : '');
  const figures = [result.wallMs, result.innerMs, result.cpuMs, result.peakMb].map(whole);
  printRow(job.name, ...figures, times(baselineMs), times(peerMs));
}

export function printTable(title, jobs, { runs, baseline, peers = [] }) {
  if (jobs.length === 0) return;
  console.log(`\n${title}`);
  printRow('job', 'process ms', 'inside ms', 'CPU ms', 'peak MB', 'vs first', 'vs peer');

  let first;
  if (baseline) {
    first = baseline.installed ? measure(baseline, runs) : { failure: 'not installed' };
    if (first.failure === undefined) report(baseline, first);
    else console.log(`${baseline.name.padEnd(20)}cannot be compared: ${first.failure}`);
  }
  for (const job of jobs) {
    const rivals = peers.filter((peer) => peer.job === job.name);
    const results = rivals.map((peer) => measure(peer, runs));
    const peerMs = Math.min(...results.map((result) => timeOf(result) ?? Infinity));
    report(job, measure(job, runs), timeOf(first), peerMs);
    for (const [i, peer] of rivals.entries()) report(peer, results[i], timeOf(first));
  }
}
