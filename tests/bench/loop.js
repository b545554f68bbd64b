// Usage: node tests/bench/loop.js JOB FILE
// One library job of the benchmark. Prints `{ ms, events }`, timed from open() to the last event.
import { LOOPS } from './loops.js';

const [job, file] = process.argv.slice(2);
const { source = (path) => path, run } = LOOPS[job];
const { open } = await import('perf-data');

const input = await source(file);
const start = performance.now();
const tally = { events: 0, checksum: 0 };
await run(await open(input), tally);
console.log(JSON.stringify({ ms: performance.now() - start, ...tally }));
