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

/** A library job is compared by its time from open(), and a command by its process's. */
export const timeOf = (result) => result?.innerMs ?? result?.wallMs;

/**
 * Maps each job to the quickest of its runs, as `{ wallMs, innerMs, cpuMs, peakMb }`, or to
 * `{ failure }`. The jobs take turns, so that a slow spell of the machine falls on all of them.
 * A job is `{ command }`, with `reportsTime` if it prints some of those figures itself, as JSON, and
 * with `writes` if it leaves a file or folder. `prepare` is a command to run first, untimed.
 */
export function measure(jobs, runs) {
  for (const { prepare } of jobs) if (prepare) spawnSync(prepare[0], prepare.slice(1));
  const best = new Map();
  for (let turn = 0; turn < runs; turn++) {
    for (const job of jobs) {
      if (best.get(job)?.failure !== undefined) continue;
      const result = runOnce(job);
      const isSlower = timeOf(result) > timeOf(best.get(job));
      if (!isSlower) best.set(job, result);
    }
  }
  return best;
}
