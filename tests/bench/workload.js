// Records a workload for the benchmark. Only the processes that it starts are recorded.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { which } from '../../scripts/lib/system.js';
import { example, scratchDir } from '../support/paths.js';

const SYSTEM_CALLS = `for (let i = 0; i < 100_000; i++) {
  fs.readFileSync('/proc/self/statm');
  if (i % 50 === 0) await new Promise((resolve) => fs.stat('.', resolve));
}`;
const COMPUTATION = `for (const end = Date.now() + 5000; Date.now() < end; ) {
  zlib.gzipSync(JSON.stringify(Array.from({ length: 10_000 }, Math.random).sort()));
}`;

function record(name, flags, program) {
  const file = path.join(scratchDir(), name);
  // --no-buildid-cache leaves the user's ~/.debug alone.
  const args = ['record', '--no-buildid-cache', '-o', file, ...flags];
  const workload = [process.execPath, '-e', `(async () => { ${program} })()`];
  const { status, stderr } = spawnSync('perf', [...args, '--', ...workload], { encoding: 'utf8' });
  if (status === 0) return [file];
  console.log(`perf could not record ${name}: ${stderr.trim().split('\n', 2).join(' ')}`);
  return [];
}

function recordTracepoints() {
  if (['/sys/kernel/tracing/events', '/sys/kernel/debug/tracing/events'].some(existsSync)) {
    const events = 'raw_syscalls:*,sched:sched_switch,sched:sched_waking,kmem:kmalloc,kmem:kfree';
    return record('tracepoints.data', ['-e', events], SYSTEM_CALLS);
  }
  console.log('tracefs is not mounted or not readable, so no tracepoints are recorded.');
  return [];
}

/** The paths of new recordings, or of the bundled ones where none can be made. */
export function recordWorkloads() {
  const profileFlags = ['-e', 'cpu-clock', '-F', '20000', '-g'];
  const files = which('perf')
    ? [...recordTracepoints(), ...record('profile.data', profileFlags, COMPUTATION)]
    : [];
  if (files.length > 0) return files;
  console.log('perf is missing or cannot record. The bundled examples mostly time start-up.');
  return ['scheduler.data', 'profile.data'].map(example);
}
