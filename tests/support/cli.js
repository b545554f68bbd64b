import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import path from 'node:path';
import { root } from './paths.js';

export const cliPath = path.join(root, 'dist/cli.cjs');

/** Runs `perf-data` to its end: `{ status, stdout, stderr }`. The options are `spawnSync`'s. */
export function runCli(args, options) {
  const defaults = { encoding: 'utf8', maxBuffer: 2 ** 29, timeout: 60_000 };
  return spawnSync(process.execPath, [cliPath, ...args], { ...defaults, ...options });
}

/** The standard output of a call that has to succeed. */
export function cliOutput(args, options) {
  const { status, stdout, stderr } = runCli(args, options);
  assert.equal(status, 0, `perf-data ${args.join(' ')}: ${stderr}`);
  return stdout;
}

/** Starts `perf-data` and gives the child process. */
export function startCli(args, options) {
  return spawn(process.execPath, [cliPath, ...args], options);
}
