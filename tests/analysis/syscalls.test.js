import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import { open } from 'perf-data';
import { analyze } from 'perf-data/analysis';
import { fixture, fixtureText } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import { enter, fork, leave, lost, openStory, tracepoint } from '../support/story.js';

const [READ, WRITE, SIGRETURN] = [0, 1, 15];
const at = (time, tid = 7, cpu = 0) => ({ time, tid, cpu });

/** Each call as `[count, unfinished, total time]`, by name. */
async function callsOf(records, query, options) {
  const { syscalls } = await analyze(await openStory(records, options), query);
  return Object.fromEntries(
    syscalls.calls.map((call) => [call.name, [call.count, call.unfinished, call.durations?.total]]),
  );
}

describe('system calls', () => {
  it('are counted as perf trace -s counts them', async () => {
    const wanted = {};
    let call;
    for (const line of fixtureText('analysis/syscalls.perf-trace.txt.gz').split('\n')) {
      const [, name, count, errors] = /^ {3}(\w+) +(\d+) +(\d+) /.exec(line) ?? [];
      const [, errno, times] = /^\t+(E\w+): (\d+)/.exec(line) ?? [];
      if (name) {
        wanted[name] ??= { count: 0, errors: 0, errnos: {} };
        call = wanted[name];
        call.count += Number(count);
        call.errors += Number(errors);
      }
      if (errno) call.errnos[errno] = (call.errnos[errno] ?? 0) + Number(times);
    }
    const { syscalls } = await analyze(await open(fixture('analysis/syscalls.data')));
    const got = syscalls.calls
      .filter(({ count }) => count > 0)
      .map(({ name, count, errors, errnos }) => [
        name,
        { count, errors, errnos: Object.fromEntries(errnos.map((e) => [e.name, e.count])) },
      ]);
    assert.ok(got.length > 20);
    assert.deepEqual(Object.fromEntries(got), wanted);
  });

  it("have the names of the kernel's own tracepoints", async () => {
    const trace = await open(recordingPath('syscalls-named'));
    const { calls } = (await analyze(trace)).syscalls;
    const wanted = Array.from(
      trace,
      ({ name, fields }) => `${fields.__syscall_nr} ${name.replace(/.*:sys_[a-z]+_/, '')}`,
    );
    assert.deepEqual(
      new Set(calls.map(({ number, name }) => `${number} ${name}`)),
      new Set(wanted),
    );
  });

  for (const file of [
    fixture('analysis/arm64-tracepoints-zstd.data'),
    ...['armhf-tracepoints-zstd', 's390x-tracepoints-zstd'].map(recordingPath),
  ]) {
    it(`are named for what happens inside them in ${path.basename(file)}`, async () => {
      const trace = await open(file);
      const { slowest } = (await analyze(trace, {}, { slowest: 1000 })).syscalls;
      const around = (name) =>
        Array.from(trace.events({ name }), ({ tid, time }) =>
          slowest.find(
            (call) =>
              call.thread.tid === tid &&
              call.start < time &&
              time < call.start + BigInt(call.duration),
          ),
        ).flatMap((call) => call?.name ?? []);
      assert.match(around('sched:sched_process_exec').join(), /^(execve,?){3,}$/);
      assert.match(around('sched:sched_process_fork').join(), /^((clone|vfork),?){3,}$/);
    });
  }

  it('are listed by name and by length for slowestOf, which leaves the totals whole', async () => {
    const calls = [
      [READ, 4],
      [WRITE, 7],
      [READ, 8],
      [WRITE, 15],
      [READ, 16],
    ];
    const trace = await openStory(
      calls.flatMap(([call, length], i) => [
        enter(at(100 * i + 1), call),
        leave(at(100 * i + 1 + length), call),
      ]),
    );
    const whole = await analyze(trace);
    for (const [slowestOf, wanted] of [
      [{ name: 'write' }, [15, 7]],
      [{ from: 8, to: 16 }, [15, 8]],
      [{ name: 'read', from: 8 }, [16, 8]],
      [{ name: 'close' }, []],
    ]) {
      const { syscalls } = await analyze(trace, {}, { slowest: 2, slowestOf });
      assert.deepEqual(
        syscalls.slowest.map(({ duration }) => duration),
        wanted,
      );
      assert.deepEqual(syscalls.calls, whole.syscalls.calls);
    }
    await assert.rejects(analyze(trace, {}, { slowestOf: { from: -1 } }), /slowestOf\.from/);
  });

  it('have the number for a name on an unknown architecture', async () => {
    const records = [enter(at(10), 63), leave(at(15), 63)];
    assert.deepEqual(await callsOf(records, {}, { arch: 'aarch64' }), { read: [1, 0, 5] });
    assert.deepEqual(await callsOf(records, {}, { arch: 'vax' }), { syscall_63: [1, 0, 5] });
  });

  it("have the names of the kernel's tables at their far ends", async () => {
    for (const [arch, number, name] of [
      ['x86_64', 336, 'uprobe'],
      ['x86_64', 337, 'syscall_337'],
      ['x86_64', 471, 'rseq_slice_yield'],
      ['armv7l', 435, 'clone3'],
      ['armv7l', 0xf0002, 'cacheflush'],
      ['armv7l', 0xf0005, 'set_tls'],
    ]) {
      const records = [enter(at(10), number), leave(at(15), number)];
      assert.deepEqual(Object.keys(await callsOf(records, {}, { arch })), [name]);
    }
  });

  const stories = {
    'pair by thread, across CPUs': [
      [
        enter(at(10, 7, 0), READ),
        enter(at(11, 8, 1), READ),
        leave(at(13, 8, 0), READ),
        leave(at(30, 7, 1), READ),
      ],
      { read: [2, 0, 22] },
    ],
    'give no time to a return with no entry': [[leave(at(10), READ)], { read: [1, 0, undefined] }],
    'take the later of two entries': [
      [enter(at(10), READ), enter(at(20), READ), leave(at(25), READ)],
      { read: [1, 1, 5] },
    ],
    'leave an entry at the end unfinished': [[enter(at(10), READ)], { read: [0, 1, undefined] }],
    "never pair one call's entry with another's return": [
      [enter(at(10), READ), leave(at(20), WRITE)],
      { read: [0, 1, undefined], write: [1, 0, undefined] },
    ],
    'never pair across the reuse of an id': [
      [enter(at(10), READ), fork(15, 7), leave(at(20), READ)],
      { read: [1, 1, undefined] },
    ],
    'see no return from sigreturn': [
      [enter(at(10), SIGRETURN), leave(at(20), -1)],
      { rt_sigreturn: [0, 1, undefined] },
    ],
    'give no time across a loss, and do after it': [
      [
        enter(at(10), READ),
        lost(at(50), 4),
        leave(at(51), READ),
        enter(at(60), READ),
        leave(at(63), READ),
      ],
      { read: [2, 0, 3] },
    ],
    'give no time across a loss that is reported after the return': [
      [enter(at(10), READ), leave(at(40, 7, 1), READ), lost(at(50), 4)],
      { read: [1, 0, undefined] },
    ],
    'give no time across a loss whose record is stamped after the next sample': [
      [enter(at(10), READ), lost(at(52), 4), leave(at(51), READ)],
      { read: [1, 0, undefined] },
    ],
    'count once when both families of tracepoints are recorded': [
      [10, 50].flatMap((time) => [
        enter(at(time), READ),
        tracepoint('syscalls:sys_enter_read', at(time + 1), { __syscall_nr: READ }),
        leave(at(time + 8), READ),
        tracepoint('syscalls:sys_exit_read', at(time + 9), { __syscall_nr: READ }),
      ]),
      { read: [2, 0, 16] },
    ],
  };
  for (const [title, [records, wanted]] of Object.entries(stories)) {
    it(title, async () => assert.deepEqual(await callsOf(records), wanted));
  }

  it('are chosen whole, by their thread, their overlap or either event', async () => {
    const records = [
      ...[enter(at(10), READ), leave(at(30), READ, -2)],
      ...[enter(at(40, 8), WRITE), leave(at(45, 8), WRITE)],
    ];
    const read = { read: [1, 0, 20] };
    assert.deepEqual(await callsOf(records, { tid: 7 }), read);
    assert.deepEqual(await callsOf(records, { from: 15, to: 16 }), read);
    assert.deepEqual(await callsOf(records, { where: 'ret < 0' }), read);
    assert.deepEqual(await callsOf(records, { name: '*:sys_enter', to: 39, order: 'file' }), read);
  });

  it('have exact percentiles up to 4,096 calls, and within 1% past that', async () => {
    const sizes = fc.constantFrom(1, 2, 100, 4096, 4097, 70_000);
    const property = fc.asyncProperty(
      sizes,
      fc.integer({ min: 1, max: 1e4 }),
      async (size, seed) => {
        const durations = Array.from(
          { length: size },
          (_, i) => ((i + 1) * seed * 7919) % 10_000_019,
        );
        const records = durations.flatMap((duration, i) => [
          enter(at((i + 1) * 2e7), READ),
          leave(at((i + 1) * 2e7 + duration), READ),
        ]);
        const { syscalls } = await analyze(await openStory(records), {}, { slowest: 3 });
        const got = syscalls.calls[0].durations;
        durations.sort((a, b) => a - b);
        assert.deepEqual([got.count, got.min, got.max], [size, durations[0], durations.at(-1)]);
        for (const percent of [50, 90, 99]) {
          const wanted = durations[Math.ceil((size * percent) / 100) - 1];
          assert.ok(Math.abs(got[`p${percent}`] - wanted) <= (size > 4096 ? wanted / 100 : 0));
        }
        assert.deepEqual(
          syscalls.slowest.map(({ duration }) => duration),
          durations.slice(-3).reverse(),
        );
      },
    );
    await fc.assert(property, {
      seed: 1,
      numRuns: 5,
      examples: [
        [4096, 3],
        [4097, 3],
      ],
    });
  });
});
