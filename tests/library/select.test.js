import assert from 'node:assert/strict';
import { createReadStream } from 'node:fs';
import { inspect } from 'node:util';
import { open } from 'perf-data';
import { example } from '../support/paths.js';
import { recordingBytes, recordingPath } from '../support/reading.js';

const ALWAYS = ['kind', 'name', 'time', 'cpu', 'pid', 'tid', 'comm', 'period'];
const OF_THE_RECORD = ['raw', 'bytes', 'text', 'stack', 'header', 'commonFields', 'labels'];
const notSelected = (name) => ({ code: 'not-selected', message: new RegExp(name) });
const pick = (object, names) =>
  Object.fromEntries(Object.entries(object).filter(([name]) => names.includes(name)));

/** Gives each event of a loop with `select`, beside the same event from a loop with none. */
function pairs(trace, select, method = 'events') {
  const whole = [...trace[method]()];
  const selected = [...trace[method]({ select })];
  assert.equal(selected.length, whole.length);
  return selected.map((event, i) => [event, whole[i]]);
}

describe('select', () => {
  const names = ['odd-names', 'syscalls-named', 'tracepoint-callchains', 'minimal-no-time'];
  const paths = [...names, 's390x-tracepoints-pipe'].map(recordingPath);
  for (const path of [...paths, example('eventheader.data')]) {
    for (const generateCode of [true, false]) {
      it(`gives any subset of the fields: ${path.split('/').pop()}, ${generateCode}`, async () => {
        const trace = await open(path, { generateCode });
        const all = [...new Set([...trace].flatMap(({ fields }) => Object.keys(fields)))];
        for (const step of [Infinity, 1, 2, 3]) {
          const select = all.filter((_, i) => (i + 1) % step === 0);
          for (const [event, whole] of pairs(trace, select)) {
            for (const name of ALWAYS) assert.equal(event[name], whole[name], name);
            assert.deepEqual(
              Object.entries(event.fields),
              Object.entries(pick(whole.fields, select)),
            );
          }
          const cells = (query) =>
            [...trace.tables(query)]
              .flatMap(({ layout, length, fields }) =>
                Object.entries(pick(fields, select)).flatMap(([name, column]) =>
                  Array.from({ length }, (_, row) => [`${layout} ${name}`, column.at(row)]),
                ),
              )
              .sort(([a], [b]) => (a > b) - (a < b));
          assert.deepEqual(cells({ select }), cells());
        }
      });
    }
  }

  it('throws for what it left out, and shows the rest', async () => {
    const trace = await open(recordingPath('tracepoint-callchains'));
    const query = { name: 'sched:sched_switch', select: ['next_pid'] };
    const [event] = trace.events(query);
    const [table] = trace.tables(query);
    trace.close();
    for (const name of ['id', 'ip', 'callchain', 'addr', ...OF_THE_RECORD]) {
      assert.throws(() => event[name], notSelected(`"\\$${name}"`));
    }
    assert.throws(() => event.json(), notSelected('json'));
    assert.throws(() => table.callchain, notSelected('callchain'));
    for (const { fields } of [event, table]) {
      assert.throws(() => fields.prev_pid, notSelected('"prev_pid"'));
      assert.deepEqual(Object.keys(fields), ['next_pid']);
      assert.equal(fields.of_another_event, undefined);
    }
    assert.match(inspect(event), /fields: \{ next_pid: \d+ \}/);
    assert.deepEqual(JSON.parse(JSON.stringify(event)).fields, structuredClone(event.fields));
  });

  it('keeps the members that it names', async () => {
    const trace = await open(recordingPath('tracepoint-callchains'));
    for (const name of ['id', 'ip', 'callchain', ...OF_THE_RECORD]) {
      for (const [event, whole] of pairs(trace, [`$${name}`])) {
        assert.deepEqual(event[name], whole[name], name);
      }
    }
  });

  it('works on other records, and with a filter on a field that it leaves out', async () => {
    const trace = await open(example('scheduler.data'));
    for (const [event, whole] of pairs(trace, ['filename'], 'records')) {
      assert.deepEqual({ ...event.fields }, pick(whole.fields, ['filename']));
    }
    const times = (query) => [...trace.events(query)].map(({ time }) => time);
    const where = 'prev_pid == 0';
    assert.notEqual(times({ where }).length, 0);
    assert.deepEqual(times({ where, select: [] }), times({ where }));
  });

  it('counts malformed events, unless it names no field', async () => {
    const bytes = Buffer.from(recordingBytes('perf61-sched'));
    const [{ raw }] = (await open(bytes)).events({ name: 'sched:sched_switch' });
    // The payload's length comes just before it.
    bytes.writeUInt32LE(12, bytes.indexOf(raw) - 4);
    const trace = await open(bytes);
    const [first] = trace.events({ select: [] });
    assert.throws(() => first.error, { code: 'not-selected' });
    assert.equal([...trace.events({ select: ['pid'] })].filter(({ error }) => error).length, 1);
    assert.equal(trace.warnings.find(({ code }) => code === 'malformed-event').count, 1);
  });

  it('refuses a field that no event has, without using up a stream', async () => {
    const trace = await open(createReadStream(recordingPath('s390x-tracepoints-pipe')));
    const count = async (events) => {
      let total = 0;
      for await (const _ of events) total++;
      return total;
    };
    for (const method of ['events', 'tables']) {
      await assert.rejects(count(trace[method]({ select: ['nxt_pid'] })), {
        code: 'bad-query',
        message: /called nxt_pid\. Did you mean next_pid\?/,
      });
    }
    assert.ok(await count(trace.events({ select: ['next_pid'] })));
    const described = await open(example('eventheader.data'));
    for (const select of [['nothing'], ['$nothing'], 'url', [1]]) {
      assert.throws(() => [...described.events({ select })], { code: 'bad-query' });
      assert.throws(() => [...described.tables({ select })], { code: 'bad-query' });
    }
  });
});
