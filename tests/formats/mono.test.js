import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { analyze, callTrees } from '../../dist/analysis.js';
import { open } from '../../dist/index.js';
import { cliOutput } from '../support/cli.js';
import { assertSameList } from '../support/lists.js';
import * as reference from '../support/mono-reference.js';
import * as m from '../support/mprof.js';
import { pack, u8 } from '../support/pack.js';
import { fixture, fixtureText } from '../support/paths.js';

const openLog = (name) => open(fixture(`mono/${name}.mprof${name === 'monitor_gc' ? '' : '.gz'}`));
const report = (name) => fixtureText(`mono/${name}.report.txt.gz`);
const frames = (event) => event.stack?.map(({ symbol }) => symbol.replace('C.', '')).join('<');
const codes = (trace) => trace.warnings.map(({ code, count }) => `${code} ${count}`);
const brief = (event) =>
  `${event.name} ${event.time} ${event.tid} ${event.text} ${event.stack?.length}`;

async function eventsOf(blocks, directives) {
  return [...(await open(m.log(blocks, directives)))];
}

describe('Mono logs', () => {
  const REPEATED_BASES = ['heap_shots', 'lifecycle', 'mono20_mixed'];

  for (const name of ['monitor_gc', 'stat_chains', ...REPEATED_BASES]) {
    it(`gives the events that Mono's decoder library finds in ${name}`, async () => {
      const checksTimes = !REPEATED_BASES.includes(name);
      const rows = fixtureText(`mono/${name}.events.jsonl.gz`);
      reference.checkEvents(await openLog(name), rows, { checksTimes });
    });
  }

  for (const name of REPEATED_BASES) {
    it(`totals the allocations of ${name} as mprof-decoder does`, async () => {
      const expected = reference.reportedAllocations(report(name));
      assert.ok(expected.size > 10);
      assert.deepEqual(reference.allocationsOf(await openLog(name)), expected);
    });
  }

  it('counts and times calls as mprof-decoder does', async () => {
    const expected = reference.reportedCalls(report('calls_threads'));
    const { calls, seconds } = reference.callsOf(await openLog('calls_threads'));
    assert.deepEqual(calls, expected.calls);
    for (const name of ['Demo.Program.Main (string[])', 'Demo.Work.Fib (int)']) {
      assert.ok(Math.abs(seconds.get(name) / expected.seconds.get(name) - 1) < 1e-3, name);
    }
  });

  for (const name of ['calls_threads', 'heap_shots', 'lifecycle']) {
    it(`merges ${name} by time into the same events as in file order`, async () => {
      const trace = await openLog(name);
      const events = [...trace];
      assert.ok(events.every(({ time }, i) => i === 0 || time >= events[i - 1].time));
      const inFileOrder = Array.from(trace.events({ order: 'file' }), brief);
      assertSameList(events.map(brief).sort(), inFileOrder.sort());
    });
  }

  it('repairs repeated bases, so that each heap scan follows the end of its marking', async () => {
    const trace = await openLog('heap_shots');
    const times = (name) => Array.from(trace.events({ name }), (event) => Number(event.time));
    const marks = times('mono:gc_mark_end');
    assert.equal(marks.length, 4);
    for (const [i, time] of times('mono:heap_start').entries()) {
      assert.ok(Math.abs(time - marks[i]) < 40_000);
    }
  });

  it('gives samples no time or thread, and lists definitions among the records', async () => {
    const trace = await openLog('stat_chains');
    const samples = [...trace.events({ name: 'mono:sample' })];
    assert.equal(samples.length, 1136);
    assert.ok(samples.every(({ time, tid }) => time === undefined && tid === undefined));
    const [region] = trace.records({ name: 'mono:def_region' });
    assert.deepEqual([region.kind, region.fields.name], ['def_region', '/usr/bin/mono-boehm']);
    assert.equal([...trace.records({ name: 'mono:def_method' })].length, 159);
  });

  it('reads a stream and a Blob as it does a buffer', async () => {
    const bytes = readFileSync(fixture('mono/monitor_gc.mprof'));
    const expected = Array.from(await open(bytes), brief);
    for (const source of [new Blob([bytes]), new Blob([bytes]).stream()]) {
      const found = [];
      for await (const event of await open(source)) found.push(brief(event));
      assertSameList(found, expected);
    }
  });

  it('reports collections and lock waits as spans', () => {
    const { spans } = JSON.parse(cliOutput(['report', '--json', fixture('mono/monitor_gc.mprof')]));
    const counts = spans.spans.map(({ name, durations }) => `${name} ${durations.count}`);
    for (const count of ['Demo.Account 329', 'Demo.Ledger 56', 'GC 13', 'GC mark 13']) {
      assert.ok(counts.includes(count), count);
    }
    assert.equal(spans.unmatched, 0);
  });

  it('folds stacks into the time that mprof-decoder gives a method', () => {
    const log = fixture('mono/calls_threads.mprof.gz');
    const folded = cliOutput(['export', '--format', 'folded', '--event', 'mono:exit', log]);
    const method = 'Demo.Program.Main (string[])';
    const nanoseconds = folded
      .split('\n')
      .filter((line) => line.includes(method))
      .reduce((sum, line) => sum + Number(/\d+$/.exec(line)), 0);
    const { seconds } = reference.reportedCalls(report('calls_threads'));
    assert.ok(Math.abs(nanoseconds / 1e9 - seconds.get(method)) < 1e-4);
  });

  describe('calls that are added up as they are read', () => {
    /** Any filter makes the reader give each call alone. */
    async function assertSameWhenFiltered(trace) {
      const all = { name: '*' };
      assert.deepEqual(await analyze(trace), await analyze(trace, all));
      assert.deepEqual(await callTrees(trace), await callTrees(trace, all));
    }

    it('give the same analysis and trees as single calls', async () => {
      await assertSameWhenFiltered(await openLog('calls_threads'));
    });

    it('do so for random threads, with unmatched exits and damaged blocks', async () => {
      const step = fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 3 }), fc.nat(300));
      const block = fc.tuple(
        fc.nat(2),
        fc.array(step, { maxLength: 200, size: 'max' }),
        fc.boolean(),
      );
      const property = fc.asyncProperty(fc.array(block, { minLength: 1 }), async (written) => {
        const layouts = written.map(([tid, steps, isDamaged]) => {
          const items = steps.map(([exits, id, delta]) => (exits ? m.exit : m.enter)(id, delta));
          return m.events(tid, 0, isDamaged ? items.toSpliced(50, 0, u8(0x7f)) : items);
        });
        await assertSameWhenFiltered(await open(m.log(layouts)));
      });
      await fc.assert(property, { seed: 9, numRuns: 25, endOnFailure: true });
    });
  });

  describe('stacks', () => {
    const calls = (events) =>
      events
        .filter(({ name }) => name === 'mono:exit')
        .map(
          (event) => `${frames(event)} ${event.fields.duration / 1000n} ${event.period / 1000n}`,
        );

    it('gives an exit its duration, and the part of it outside other calls', async () => {
      const items = [m.enter(1, 0), m.enter(2, 10), m.exit(2, 5), m.exit(1, 1)];
      assert.deepEqual(calls(await eventsOf(m.events(7, 0, items))), ['b<a 5 5', 'a 16 11']);
    });

    it('gives the time of unwound frames to the call that ends', async () => {
      const items = [m.enter(1, 0), m.enter(2, 1), m.enter(3, 1), m.exit(3, 4), m.exit(1, 2)];
      assert.deepEqual(calls(await eventsOf(m.events(7, 0, items))), ['c<b<a 4 4', 'a 8 4']);
    });

    it('takes an exit with no enter to end every known call', async () => {
      const events = await eventsOf(m.events(7, 0, [m.enter(1, 0), m.exit(2, 3), m.enter(3, 1)]));
      assert.deepEqual(events.map(frames), ['a', 'b', 'c']);
    });

    it('keeps the calls under the empty section that Mono 2.2 opens a block with', async () => {
      const second = m.events(7, 9, [m.section(0), m.alloc(1, 8)]);
      const events = await eventsOf([m.events(7, 0, m.enter(1, 0)), second], [2]);
      assert.equal(frames(events[1]), 'a');
    });

    it('keeps apart threads that share an id, when the later one writes first', async () => {
      const events = await eventsOf([
        m.events(7, 0, m.enter(1, 1)),
        m.events(7, 100, m.enter(2, 1)),
        m.events(7, 0, m.enter(3, 1)),
        m.events(7, 200, m.enter(4, 1)),
      ]);
      assert.deepEqual(events.map(frames), ['a', 'c<a', 'b', 'd<b']);
      assert.deepEqual(
        events.map(({ time }) => time),
        [1000n, 2000n, 101000n, 201000n],
      );
    });

    it("reads the call chains of Unity's fork, whose length comes first", async () => {
      const hit = (method) => m.v((method << 3) | 1);
      const chain = (callers) => m.v((callers << 3) | 5);
      const usual = await eventsOf(m.statistical([hit(1), chain(1), hit(2), hit(3)]));
      const unity = await eventsOf(m.statistical([chain(1), hit(1), hit(2), hit(3)]));
      assert.deepEqual(
        [usual.map(frames), unity.map(frames)],
        [
          ['a<b', 'c'],
          ['a<b', 'c'],
        ],
      );
    });

    it('gives the innermost 16,384 frames of a deeper stack', async () => {
      const events = await eventsOf(
        m.events(7, 0, [Array(20_000).fill(m.enter(1, 1)), m.enter(2, 1)]),
      );
      const { stack } = events.at(-1);
      assert.deepEqual([stack.length, stack[0].symbol], [16_384, 'C.b']);
    });

    it('merges random threads by time, and keeps the stack of each', async () => {
      const step = fc.tuple(fc.nat(4), fc.oneof(fc.nat(3), fc.nat(2 ** 29)));
      const blocks = fc.array(
        fc.tuple(fc.nat(3), fc.array(step, { maxLength: 300, size: 'max' })),
        { maxLength: 6 },
      );
      const property = fc.asyncProperty(blocks, async (written) => {
        const threads = [0, 1, 2, 3].map(() => ({ ticks: 0, stack: [] }));
        const expected = [];
        const layouts = written.map(([tid, steps]) => {
          const thread = threads[tid];
          const items = steps.map(([method, delta]) => {
            const id = method || (thread.stack[0] ?? 1);
            const exits = !method && thread.stack.length > 0;
            thread.ticks += delta;
            if (!exits) thread.stack.unshift(id);
            const names = thread.stack.map((each) => m.METHODS[each - 1]).join('<');
            expected.push([BigInt(thread.ticks) * 1000n, tid, names]);
            if (exits) thread.stack.shift();
            return (exits ? m.exit : m.enter)(id, delta);
          });
          return m.events(tid, 0, items);
        });
        const events = await eventsOf(layouts);
        expected.sort(([a], [b]) => Number(a - b));
        assert.deepEqual(
          events.map((event) => [event.time, event.tid, frames(event)]),
          expected,
        );
      });
      await fc.assert(property, { seed: 8, numRuns: 25, endOnFailure: true });
    });
  });

  it('reads the events that no recorded log has', async () => {
    const items = [
      m.tagged(6, 1, false, 2, 1),
      m.tagged(6, 1, true, 2, 1),
      m.tagged(6, 4, true, 1, 1),
    ];
    const events = await eventsOf(m.events(7, 0, [items, m.enter(99, 1)]));
    assert.deepEqual(
      events.map(({ name, text }) => `${name} ${text}`),
      [
        'mono:class_unload_start class=D',
        'mono:class_unload_end class=D',
        'mono:class_load_end class=C success=false',
        'mono:enter method=[unknown] class=[unknown]',
      ],
    );
  });

  it('indexes an object with more references than a batch holds', async () => {
    const references = Buffer.alloc(200_000, 0x88);
    const object = [m.v(0x1001), m.v(1), m.v(64), m.v(references.length), references];
    const trace = await open(m.log(m.heapData([object, object])));
    const rows = await (await trace.index()).rows(1, 2);
    assert.deepEqual(
      rows.map(({ fields }) => fields.refs.length),
      [200_000, 200_000],
    );
  });

  describe('bad input', () => {
    const good = m.events(7, 100, m.enter(3, 1));

    async function outcome(bytes) {
      const trace = await open(bytes);
      return [Array.from(trace, ({ fields }) => fields.method).join(''), ...codes(trace)];
    }

    it('gives the whole blocks of a cut log, and a warning', async () => {
      const bytes = readFileSync(fixture('mono/monitor_gc.mprof'));
      const whole = Array.from((await open(bytes)).events({ order: 'file' }), ({ text }) => text);
      let count = 0;
      for (const size of [34, 40, 5000, 40_000, bytes.length - 27, bytes.length - 1]) {
        const trace = await open(bytes.subarray(0, size));
        const names = Array.from(trace.events({ order: 'file' }), ({ name }) => name);
        assert.ok(names.length >= count);
        assert.deepEqual(
          trace.warnings.map(({ code }) => code),
          ['truncated'],
        );
        count = names.length;
      }
      assert.equal(count, whole.length);
      await assert.rejects(open(bytes.subarray(0, 20)), { code: 'truncated' });
    });

    it('skips and counts unknown blocks', async () => {
      const log = m.log([m.block(11, 'new'), good, m.block(0x106, [])]);
      assert.deepEqual(await outcome(log), ['c', 'unknown-records 2']);
    });

    for (const [fault, damaged] of Object.entries({
      'an unknown event': m.events(7, 0, [m.enter(1, 1), u8(2), m.enter(2, 1)]),
      'bytes left over': m.events(7, 0, [m.enter(1, 1), u8(0), m.clock(1), m.enter(2, 1)]),
      'a number with no end': m.events(7, 0, [m.enter(1, 1), u8(9), Buffer.alloc(11)]),
    })) {
      it(`ends only the block that has ${fault}`, async () => {
        assert.deepEqual(await outcome(m.log([damaged, good])), ['ac', 'damaged 1']);
      });
    }

    it('counts damage to names together with damage to events', async () => {
      const log = m.log([m.block(3, m.clock(1)), m.events(8, 0, u8(2)), good]);
      assert.deepEqual(await outcome(log), ['c', 'damaged 2']);
    });

    it('says when the clock cannot be fitted', async () => {
      const log = pack([
        m.intro(),
        m.mapping(['C'], m.METHODS),
        good,
        m.block(2, [m.v(1), m.clock(0)]),
      ]);
      assert.deepEqual(await outcome(log), ['c', 'unknown-clock-rate 1']);
    });

    it('refuses an unknown directive, and the newer format by name', async () => {
      await assert.rejects(open(m.log(good, [7])), { code: 'unsupported', message: /directive 7/ });
      const newer = open(fixture('mono/newer_format.mlpd'));
      await assert.rejects(newer, { code: 'unsupported', message: /MLPD/ });
    });
  });
});
