// Usage: npm run bench -- [OPTION...] [FILE...]
// CONTRIBUTING.md describes the options, the jobs and the columns.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { root, scratchDir } from '../support/paths.js';
import { baselineOf, browserJobsOf, jobsOf, libzstdJob, peerOf, START_UP } from './jobs.js';
import { hasGnuTime } from './measure.js';
import { printTable } from './table.js';
import { recordWorkloads } from './workload.js';

const repeatable = { type: 'string', multiple: true, default: [] };
const { values: options, positionals } = parseArgs({
  options: {
    jobs: { type: 'string', default: process.env.JOBS ?? '.*' },
    runs: { type: 'string', default: process.env.RUNS ?? '3' },
    threads: { type: 'string' },
    peer: repeatable,
    symbols: repeatable,
    as: repeatable,
    times: { type: 'string' },
    bytes: { type: 'string' },
    alone: { type: 'boolean' },
    chromium: { type: 'boolean' },
    viewer: { type: 'boolean' },
  },
  allowPositionals: true,
});
const runs = Number(options.runs);
const isWanted = ({ name }) => new RegExp(`^(${options.jobs})$`).test(name);
const sibling = (name) => path.join(root, 'tests/bench', name);
// npm runs scripts in the project's root, and names the caller's folder in INIT_CWD.
const fromCaller = (file) => path.resolve(process.env.INIT_CWD ?? '.', file);

function sizeOf(file) {
  if (statSync(file).isFile()) return statSync(file).size;
  return readdirSync(file).reduce((sum, name) => sum + sizeOf(path.join(file, name)), 0);
}

function bench(name, file, extraJobs = []) {
  const title = `${name}, ${(sizeOf(file) / 1e6).toFixed(1)} MB`;
  const symbols = options.symbols.map(fromCaller);
  const peers = options.peer.map((option) => peerOf(option, file));
  const baseline = options.alone ? undefined : baselineOf(file);
  const jobs = [...jobsOf(file, symbols, options.threads), ...extraJobs].filter(isWanted);
  printTable(title, jobs, { runs, baseline, peers });
  if (options.chromium && statSync(file).isFile()) {
    printTable(`${title}, in Chromium`, browserJobsOf(file, symbols).filter(isWanted), { runs });
  }
  if (!options.viewer) return;
  const { status } = spawnSync(process.execPath, [sibling('viewer.js'), file], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}

/** Each copy is removed before the next is made, because it may take gigabytes. */
function benchCopies(file) {
  const size = options.bytes ? ['--bytes', options.bytes] : ['--times', options.times ?? '1'];
  for (const form of options.as.length > 0 ? options.as : ['file']) {
    const copy = path.join(scratchDir(), 'copy.data');
    execFileSync(process.execPath, [sibling('enlarge.js'), ...size, '--as', form, file, copy]);
    const extraJobs = form === 'file' && options.as.includes('zstd') ? [libzstdJob(copy)] : [];
    bench(`${path.basename(file)} as ${form}`, copy, extraJobs);
    rmSync(copy, { recursive: true });
  }
}

const machine = `${os.cpus()[0].model}, ${os.availableParallelism()} cores`;
console.log(`${machine}, Node ${process.version}; the best of ${runs}`);
if (!hasGnuTime) console.log('GNU time is missing, so CPU time and memory are not measured.');

for (const file of positionals.length > 0 ? positionals.map(fromCaller) : recordWorkloads()) {
  if (options.as.length > 0 || options.times || options.bytes) benchCopies(file);
  else bench(path.basename(file), file);
}
printTable('perf-data info on a small file', START_UP.jobs.filter(isWanted), {
  runs: 5 * runs,
  baseline: START_UP.baseline,
});
