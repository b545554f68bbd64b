// Usage: node tests/bench/loop.js JOB FILE [SYMBOLS...]
// Runs one job of loops.js in Node, and prints its figures.
import { createReadStream, openAsBlob, readFileSync } from 'node:fs';
import { timeLoop } from './loops.js';

const [job, file, ...symbols] = process.argv.slice(2);
const sources = {
  usual: () => file,
  buffer: () => readFileSync(file),
  blob: () => openAsBlob(file),
  stream: () => createReadStream(file),
};
console.log(JSON.stringify(await timeLoop(job, sources, symbols.length > 0 ? { symbols } : {})));
