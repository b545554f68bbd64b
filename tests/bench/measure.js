// Times a program in a new process.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { scratchDir } from '../support/paths.js';

/** CPU time and peak memory come from GNU time, which works on any program. */
export const hasGnuTime = spawnSync('time', ['--format=%M', 'true']).status === 0;

const usageFile = path.join(scratchDir(), 'usage');

function runOnce({ command, reportsTime, writes }) {
  const wrapper = hasGnuTime ? ['time', '--format=%U %S %M', `--output=${usageFile}`] : [];
  const [program, ...args] = [...wrapper, ...command];
  const stdio = ['ignore', reportsTime ? 'pipe' : 'ignore', 'pipe'];
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, { stdio, maxBuffer: 2 ** 28 });
  const result = { wallMs: performance.now() - start };
  if (writes) rmSync(writes, { recursive: true, force: true });

  if (status !== 0) {
    const lines = (error?.message ?? stderr.toString()).trim().split('\n');
    return { failure: lines.find((line) => /\w*Error: /.test(line)) ?? lines[0] };
  }
  if (hasGnuTime) {
    const [user, system, kilobytes] = readFileSync(usageFile, 'utf8').split(' ').map(Number);
    Object.assign(result, { cpuMs: (user + system) * 1000, peakMb: (kilobytes * 1024) / 1e6 });
  }
  return reportsTime ? { ...result, ...JSON.parse(stdout) } : result;
}

/**
 * The quickest of `runs` runs of a job, as `{ wallMs, innerMs, cpuMs, peakMb }` or `{ failure }`.
 * A job is `{ command }`, with `reportsTime` if it prints some of those figures itself, as JSON, and
 * with `writes` if it leaves a file or folder. `prepare` is a command to run first, untimed.
 */
export function measure(job, runs) {
  let best;
  if (job.prepare) spawnSync(job.prepare[0], job.prepare.slice(1));
  for (let i = 0; i < runs; i++) {
    const result = runOnce(job);
    if (result.failure !== undefined) return result;
    const time = ({ innerMs, wallMs }) => innerMs ?? wallMs;
    if (!best || time(result) < time(best)) best = result;
  }
  return best;
}
