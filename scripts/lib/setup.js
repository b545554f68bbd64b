// Takes a fresh clone to a built package. Nothing here may import from node_modules.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { root, run, which } from './system.js';

export async function installAndBuild() {
  if (!existsSync(path.join(root, 'node_modules'))) {
    await run(which('npm'), ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
  }
  await run(process.execPath, ['scripts/build.js']);
}
