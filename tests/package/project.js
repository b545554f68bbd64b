// Makes a user's project, outside the checkout, with the package installed in it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root, scratchDir } from '../support/paths.js';

/** examples/scheduler.data as `perf report --stats` counts it, in the shape of app/summarize.js. */
export const SUMMARY = { samples: 1045, switches: 283 };
export const RECORDING = 'node_modules/perf-data/examples/scheduler.data';

// Without what an enclosing `npm run` sets, which would point npm back at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|local_prefix$/.test(name)),
);

/** The standard output of a program that has to succeed. */
export function output(cwd, program, ...args) {
  const run = spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  assert.equal(run.status, 0, run.error ?? `${program}: ${run.stdout.slice(-4000)}${run.stderr}`);
  return run.stdout;
}

export function projectWith(specifier) {
  const project = scratchDir();
  cpSync(path.join(root, 'tests/package/app'), project, { recursive: true });
  writeFileSync(path.join(project, 'package.json'), '{ "private": true, "type": "module" }');
  output(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', specifier);
  return project;
}

let packed;

/** What is in dist/ now, packed once: `{ tarball, files, project }`. */
export function packedPackage() {
  if (!packed) {
    const folder = scratchDir();
    const pack = ['pack', '--ignore-scripts', '--json', '--pack-destination', folder];
    const [{ filename, files }] = JSON.parse(output(root, 'npm', ...pack));
    const tarball = path.join(folder, filename);
    packed = { tarball, files: files.map((file) => file.path), project: projectWith(tarball) };
  }
  return packed;
}
