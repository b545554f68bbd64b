#!/usr/bin/env node
// The program that Node starts. It is CommonJS, and runs the commands as one plain script, because
// Node's loader of ES modules takes longer than all the rest of a small job.
import { nodeVersionFault } from '../wasm/node-version.js';
import { compileWithCache } from './code-cache.js';
import type { Launch } from './launch.js';

function launch(): void {
  const fs = process.getBuiltinModule('node:fs');
  // Other threads check the core while this one loads the script.
  const core = WebAssembly.compile(fs.readFileSync(`${__dirname}/core.wasm`));
  const [command, ...args] = process.argv.slice(2);
  // A run that only prints help would leave a cache that lacks what the command needs.
  const isTypical = /^[a-z]+$/.test(command ?? '') && !args.includes('--help');
  const script = compileWithCache(`${__dirname}/commands.cjs`, isTypical ? command : 'help');
  const start: (launch: Launch) => void = script.runInThisContext();
  start({
    core,
    url: process.getBuiltinModule('node:url').pathToFileURL(__filename).href,
    importBeside: (file: string): Promise<unknown> => import(file),
  });
}

const fault = nodeVersionFault();
if (fault) {
  console.error(`perf-data: ${fault}`);
  process.exitCode = 1;
} else {
  launch();
}
