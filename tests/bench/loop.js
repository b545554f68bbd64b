// Usage: node tests/bench/loop.js JOB FILE [THREADS [SYMBOLS...]]
// Runs one job of loops.js in Node, and prints its figures. THREADS may be empty.
import { createReadStream, openAsBlob, readFileSync, statSync } from 'node:fs';
import { timeLoop } from './loops.js';

const [job, file, threads, ...symbols] = process.argv.slice(2);
const sources = {
  usual: () => file,
  buffer: () => readFileSync(file),
  async blob() {
    const blob = await openAsBlob(file);
    if (blob.size === statSync(file).size) return blob;
    throw new Error("This Node's openAsBlob() keeps only 32 bits of a size: use --chromium");
  },
  stream: () => createReadStream(file),
};
const options = {
  ...(symbols.length > 0 && { symbols }),
  ...(threads && { jobs: Number(threads) }),
};
console.log(JSON.stringify(await timeLoop(job, sources, options)));
