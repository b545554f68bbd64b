// `perf record --off-cpu`. The layouts are those of perf's bpf_off_cpu.c and evsel.c.
import assert from 'node:assert/strict';
import { open } from 'perf-data';
import { analyze, timeline } from 'perf-data/analysis';
import { cliOutput } from './support/cli.js';
import { counted, u32, u64 } from './support/pack.js';
import { read } from './support/reading.js';
import { Writer } from './support/writer.js';

const EVENT_DESC = 12;
const CONTEXT_USER = -512;
/** perf writes the totals of short waits last, with times from here on. */
const TOTALS_TIME = 2n ** 64n - 2n ** 32n;

const sample = ['identifier', 'ip', 'tid', 'time', 'period', 'raw', 'cgroup'];
const w = new Writer({ attrs: [{ config: 10, sample, ids: [1] }] });

function recording(name, records) {
  const description = [u32(1), u32(128), w.attr(w.attrs[0]), u32(1), counted(name), u64(1)];
  const threads = [w.comm({ name: 'running', pid: 5 }), w.comm({ name: 'woken', pid: 7, tid: 8 })];
  return w.file([threads, records], { [EVENT_DESC]: description });
}

const wait = [u32(7), u32(8), [900, 3, CONTEXT_USER, 0x1100, 0x1200, 44].map(u64)];
const sampleAt = (time, raw = wait) =>
  w.sample({ time, pid: 5, ip: 0x9000, period: 1, cgroup: 33, raw });

describe('a sample of off-CPU time', () => {
  it('has the thread, period, stack and cgroup of the thread that waited', async () => {
    const { events, warnings } = await read(recording('offcpu-time', sampleAt(10)));
    const [{ pid, tid, comm, period, ip, callchain, cgroup }] = events;
    assert.deepEqual(
      [pid, tid, comm, period, ip, [...callchain], cgroup],
      [7, 8, 'woken', 900n, 0x1100n, [0x1100n, 0x1200n], 44n],
    );
    assert.deepEqual(warnings, {});
  });

  it('has its stack in script, and its nanoseconds in folded stacks', () => {
    const input = recording('offcpu-time', sampleAt(10));
    assert.match(cliOutput(['script', '-'], { input }), /^woken .*\n\s+1100 .*\n\s+1200 /);
    assert.match(cliOutput(['export', '-f', 'folded', '-'], { input }), /^woken;.+;.+ 900$/m);
  });

  it("is told from another BPF program's output by its name", async () => {
    const [{ comm, period, cgroup }] = (await read(recording('bpf-output', sampleAt(10)))).events;
    assert.deepEqual([comm, period, cgroup], ['running', 1n, 33n]);
  });

  it('is counted as malformed when it is too short', async () => {
    const { times, warnings } = await read(recording('offcpu-time', sampleAt(10, wait[0])));
    assert.deepEqual([times, warnings['malformed-record'].count], [[10], 1]);
  });

  it('does not make the recording last for centuries', async () => {
    const input = recording(
      'offcpu-time',
      [10, 30, TOTALS_TIME].map((time) => sampleAt(time)),
    );
    const { end, events } = JSON.parse(cliOutput(['info', '--json', '-'], { input }));
    assert.deepEqual([end, events[0].count], ['30', 3]);
    assert.equal((await analyze(await open(input))).overview.end, 30n);
    assert.equal((await timeline(await open(input))).to, 31n);
    const { traceEvents } = JSON.parse(cliOutput(['export', '-f', 'chrome', '-'], { input }));
    assert.deepEqual(
      traceEvents.filter(({ ph }) => ph === 'i').map(({ ts }) => ts),
      [0.01, 0.03],
    );
  });
});
