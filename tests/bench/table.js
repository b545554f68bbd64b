// Measures jobs and prints their figures.
import { measure, timeOf } from './measure.js';

function printRow(name, ...cells) {
  console.log((name.padEnd(20) + cells.map((cell) => cell.padStart(11)).join('')).trimEnd());
}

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

  const rivalsOf = (job) => peers.filter((peer) => peer.job === job.name);
  const timed = jobs.flatMap((job) => [job, ...rivalsOf(job)]);
  const results = measure(baseline?.installed ? [baseline, ...timed] : timed, runs);

  const first = baseline && (results.get(baseline) ?? { failure: 'not installed' });
  if (first?.failure !== undefined) {
    console.log(`${baseline.name.padEnd(20)}cannot be compared: ${first.failure}`);
  } else if (first) report(baseline, first);
  for (const job of timed) {
    const peerMs = Math.min(...rivalsOf(job).map((peer) => timeOf(results.get(peer)) ?? Infinity));
    report(job, results.get(job), timeOf(first), peerMs);
  }
}
