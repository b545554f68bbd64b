import assert from 'node:assert/strict';
import fc from 'fast-check';
import { filterLiteral, open } from '../../dist/index.js';
import { cliOutput, runCli } from '../support/cli.js';
import { openEvents } from '../support/eventheader-recording.js';
import { formatText } from '../support/formats.js';
import { pack, u8, u16, u32, zeros } from '../support/pack.js';
import { example, fixture, fixtureText } from '../support/paths.js';
import { Writer } from '../support/writer.js';

const S390X = fixture('recordings/s390x-tracepoints-pipe.data');
const SYSCALLS = fixture('recordings/syscalls-named.data');
const linesOf = (name) => fixtureText(`recordings/${name}.txt.gz`).trimEnd().split('\n');
const valuesOf = (column) => Array.from({ length: column.length }, (_, row) => column.at(row));
const countOf = (trace, where) => [...trace.events({ where })].length;

/** The words before each label in perf's text. */
const KEYS = {
  'irq:softirq_raise': { vec: 'action' },
  'sched:sched_switch': { prev_state: 'prev_state' },
  'timer:timer_start': { function: 'function' },
  'kmem:mm_page_alloc': { gfp_flags: 'gfp_flags' },
  'tcp:tcp_probe': { saddr: 'src', daddr: 'dest', family: 'family' },
  'sock:inet_sock_set_state': {
    ...{ oldstate: 'oldstate', newstate: 'newstate', family: 'family', protocol: 'protocol' },
    ...{ saddr: 'saddr', daddr: 'daddr', saddr_v6: 'saddrv6', daddr_v6: 'daddrv6' },
  },
};

function perfLabels(name, line) {
  const wordAfter = (key) => new RegExp(`[ []${key}=(\\S*?)\\]?(?: |$)`).exec(line)[1];
  return Object.fromEntries(
    Object.entries(KEYS[name] ?? {}).map(([field, key]) => [field, wordAfter(key)]),
  );
}

describe('labels', () => {
  let trace;
  let events;
  let expected;
  before(async () => {
    trace = await open(S390X);
    const lines = linesOf('s390x-tracepoints-pipe.script');
    events = [...trace];
    expected = events.map(({ name }, i) => perfLabels(name, lines[i]));
  });

  it("are what perf's text has for each field, and no other field has one", () => {
    for (const [i, { name, labels }] of events.entries()) {
      // perf gets a timer's flags wrong, as it ignores the parentheses around their mask.
      const { flags: _, ...others } = labels;
      if (!name.startsWith('raw_syscalls:')) assert.deepEqual(others, expected[i], name);
    }
  });

  it('are each found by a filter', () => {
    const counts = new Map();
    for (const [i, { name }] of events.entries()) {
      for (const [field, label] of Object.entries(expected[i])) {
        const where = `$name == "${name}" && ${field} == ${filterLiteral(label)}`;
        counts.set(where, (counts.get(where) ?? 0) + 1);
      }
    }
    assert.ok(counts.size > 30);
    for (const [where, count] of counts) assert.equal(countOf(trace, where), count, where);
  });

  it('take != and ~, and leave the number and the bytes to be compared too', () => {
    const count = (field, accepts) =>
      expected.filter((labels) => field in labels && accepts(labels[field])).length;
    const cases = {
      'prev_state != "S"': count('prev_state', (label) => label !== 'S'),
      'prev_state == 1': count('prev_state', (label) => label === 'S'),
      'gfp_flags ~ "*__GFP_ZERO*"': count('gfp_flags', (label) => label.includes('__GFP_ZERO')),
      'newstate ~ "!*WAIT*"': count('newstate', (label) => !label.includes('WAIT')),
      'daddr == "7f 00 00 01"': count('daddr', (label) => label === '127.0.0.1'),
      'daddr != "127.0.0.1"': count('daddr', (label) => label !== '127.0.0.1'),
    };
    for (const [where, wanted] of Object.entries(cases)) {
      assert.notEqual(wanted, 0, where);
      assert.equal(countOf(trace, where), wanted, where);
    }
  });

  it('replace their fields in JSON, which is otherwise the same', () => {
    const objects = (...flags) =>
      cliOutput(['json', S390X, '--where', '!(id != null || flags != null)', ...flags])
        .trimEnd()
        .split('\n')
        .map(JSON.parse);
    const wanted = expected.filter((_, i) => !/^raw_syscalls|:timer_start/.test(events[i].name));
    const plain = objects();
    assert.deepEqual(
      objects('--labels'),
      plain.map((object, i) => ({ ...object, ...wanted[i] })),
    );
  });

  it('replace their fields in tables, and leave later loops as they were', () => {
    const name = 'sock:inet_sock_set_state';
    const states = (labels) =>
      [...trace.tables({ name, labels })].flatMap(({ fields }) => valuesOf(fields.newstate));
    const chosen = events.flatMap((event, i) => (event.name === name ? [i] : []));
    assert.deepEqual(
      states(true),
      chosen.map((i) => expected[i].newstate),
    );
    assert.deepEqual(
      states(false),
      chosen.map((i) => events[i].fields.newstate),
    );
    assert.throws(() => [...trace.events({ labels: true })], /read event\.labels/);
  });

  it('are counted by a histogram, with their numbers', async () => {
    const index = await trace.index({ name: ['sched:*', 'sock:*'] });
    const { labels, labelCount } = await index.histogram('prev_state');
    const states = expected.flatMap((labels) => labels.prev_state ?? []);
    assert.equal(labelCount, new Set(states).size);
    for (const { label, value, count } of labels) {
      assert.equal(count, states.filter((state) => state === label).length);
      assert.equal(countOf(trace, `prev_state == ${value}`), count);
    }
    assert.ok(labels.every(({ count }, i) => i === 0 || count <= labels[i - 1].count));
    const [commonest] = (await index.histogram('saddr')).labels;
    assert.deepEqual([commonest.label, commonest.value], ['127.0.0.1', undefined]);
    assert.equal((await index.histogram('prev_pid')).labels, undefined);
    const { fields } = (await index.fields()).find(({ name }) => name === 'sched:sched_switch');
    assert.deepEqual(
      fields.filter(({ hasLabels }) => hasLabels).map(({ path }) => path),
      ['prev_state'],
    );
  });

  it('name system calls by the architecture of the recording', () => {
    // As in arch/s390/kernel/syscalls/syscall.tbl.
    const calls = { 3: 'read', 11: 'execve', 288: 'openat' };
    const lines = linesOf('s390x-tracepoints-pipe.script');
    for (const [number, name] of Object.entries(calls)) {
      const count = lines.filter((line) => line.includes(` NR ${number} `)).length;
      assert.notEqual(count, 0, name);
      assert.equal(countOf(trace, `id == "${name}"`), count, name);
    }
  });

  it('name the errors of system calls, and nothing else that they return', async () => {
    const calls = await open(SYSCALLS);
    const results = linesOf('syscalls-named.default').filter((line) => line.includes('sys_exit'));
    const missing = results.filter((line) => line.endsWith(' 0xfffffffffffffffe'));
    assert.equal(countOf(calls, 'ret == "ENOENT"'), missing.length);
    assert.equal(countOf(calls, 'ret != "ENOENT"'), results.length - missing.length);
    for (const { fields, labels } of calls.events({ name: '*sys_exit*' })) {
      assert.equal('ret' in labels, fields.ret < 0n);
    }
  });

  it('name a kernel function once its symbols have come', async () => {
    const timers = await open(S390X);
    const where = 'function == "tick"';
    assert.throws(() => countOf(timers, where), /function can never be "tick".* kallsyms/);
    const first = () => [...timers.tables({ name: 'timer:timer_start', labels: true })][0];
    assert.equal(valuesOf(first().fields.function)[0], '0x85bfd0');
    const kallsyms = '000000000085bfd0 T tick\n000000000085bfe0 T _etext\n';
    await timers.addSymbols({ name: 'kallsyms', bytes: Buffer.from(kallsyms) });
    assert.equal(valuesOf(first().fields.function)[0], 'tick');
    const count = expected.filter((labels) => labels.function === '0x85bfd0').length;
    assert.equal(countOf(timers, where), count);
  });

  it("name EventHeader's errnos as its own text does", async () => {
    const shop = await open(example('eventheader.data'));
    const failures = [...shop.events({ name: '*:IoError' })];
    assert.notEqual(failures.length, 0);
    for (const { labels, text } of failures) assert.ok(text.includes(`errno=${labels.errno}(`));
    const count = failures.filter(({ fields }) => fields.errno === 5).length;
    assert.equal(countOf(shop, 'errno == "EIO"'), count);
  });

  it('name errnos in structs, arrays and nullable fields', async () => {
    const errno = (name, more) => ({ name, encoding: 'Value32', format: 'Errno', ...more });
    const fields = [
      { name: 'call', encoding: 'Struct', members: [errno('tries', { array: 2 })] },
      errno('last', { encoding: 'StringLength16Char8' }),
    ];
    const calls = await openEvents(
      { fields, payload: [u32(11), u32(9999), u16(4), u32(2)] },
      { fields, payload: [u32(4), u32(4), u16(0)] },
    );
    const lines = `${Buffer.concat([...calls.json({ labels: true, meta: 'None' })])}`
      .trimEnd()
      .split('\n');
    assert.deepEqual(lines.map(JSON.parse), [
      { call: { tries: ['EAGAIN', '9999'] }, last: 'ENOENT' },
      { call: { tries: ['EINTR', 'EINTR'] }, last: null },
    ]);
    assert.equal(countOf(calls, 'call.tries == "EAGAIN" && last == "ENOENT"'), 1);
    assert.deepEqual(
      [...calls].map(({ labels }) => labels),
      [{ last: 'ENOENT' }, {}],
    );
  });

  describe('that a field can never have', () => {
    const REFUSED = {
      'newstate == "TCP_ESTABLISHD"': /Did you mean TCP_ESTABLISHED\?$/,
      'newstate != "listen"': /Did you mean TCP_LISTEN\?$/,
      'newstate ~ "UDP*"': /can never match "UDP\*"\. .* such as TCP_ESTABLISHED, /,
      'gfp_flags ~ "*GFP_ZER0*"': /Did you mean __GFP_ZERO\?$/,
      'gfp_flags == "__GFP_ZERO|GFP_KERNEL"': /can never be/,
      'prev_state == "DD"': /can never be "DD"/,
      'saddr == "localhost"': /can never be "localhost"/,
      'saddr == "127.0.0.01"': /can never be "127.0.0.01"\. Its labels are written as 192/,
      'daddr == "300.0.0.1"': /can never be/,
      'saddr_v6 == "0:0:0:0:0:0:0:1"': /written as 2001:db8::1\.$/,
      'saddr_v6 == "2001:0db8::1"': /can never be/,
      'saddr == "127.0.0.1" && $name == "tcp:tcp_probe"': /written as 192\.0\.2\.1:80 or/,
      'id == "opnat"': /Did you mean openat\?$/,
      'ret == "-ENOENT"': /Did you mean ENOENT\?$/,
    };
    for (const [where, message] of Object.entries(REFUSED)) {
      it(`are refused: ${where}`, () => {
        assert.throws(() => countOf(trace, where), { code: 'bad-query', offset: 0, message });
      });
    }

    it('do not include any IP address in its shortest form', () => {
      const group = fc.oneof(fc.constant(0), fc.nat(0xffff)).map((number) => number.toString(16));
      const groups = fc.array(group, { minLength: 8, maxLength: 8 });
      fc.assert(
        fc.property(fc.ipV4(), groups, (v4, parts) => {
          const v6 = new URL(`http://[${parts.join(':')}]`).hostname;
          const texts = [v4, `${v4}:80`, `${v6}:80`, `[::ffff:${v4}]:80`];
          const tests = texts.map((text) => `saddr == "${text}"`);
          countOf(trace, [...tests, `saddr_v6 == "${v6.slice(1, -1)}"`].join(' || '));
        }),
        { numRuns: 40 },
      );
    });

    it('are judged by the events that the query chooses', async () => {
      const errno = { name: 'code', encoding: 'Value32', format: 'Errno' };
      const calls = await openEvents(
        { name: 'Failed', fields: [errno], payload: u32(2) },
        { name: 'Noted', fields: [{ name: 'code', encoding: 'ZStringChar8' }], payload: 'odd\0' },
      );
      const where = 'code == "odd"';
      assert.equal(countOf(calls, where), 1);
      assert.throws(() => [...calls.events({ name: '*:Failed', where })], /can never be "odd"/);
    });

    it('end a command with status 2, unlike one that no event happens to have', () => {
      const status = (label) => runCli(['script', S390X, '--where', `vec == "${label}"`]).status;
      assert.deepEqual([status('IRQ_POLL'), status('IRQ_POL')], [0, 2]);
    });
  });

  describe('of a made-up print fmt', () => {
    const FIELDS = {
      ...{ 'unsigned short common_type': 2, 'unsigned short common_rest': 2 },
      ...{ 'u32 a': 4, 'u32 b': 4, 'u8 mac[6]': 6 },
    };
    const BYTES = [0, 1, 2, 3, 4, 5].map((i) => `REC->mac[${i}]`).join(', ');
    const NAMES = '{ 1, "ONE" }, { 2, "TWO" }';

    async function labelsWith(printFormat) {
      const writer = new Writer({ attrs: [{ type: 2, config: 7, sample: ['time', 'raw'] }] });
      const payload = pack([u32(7), u32(0xfe00002), u32(1), [1, 2, 3, 4, 5, 6].map(u8), zeros(2)]);
      const bytes = Buffer.from(formatText(FIELDS, printFormat));
      const formats = { name: 'events/test/made_up/format', bytes };
      const [event] = await open(writer.file([writer.sample({ time: 1, raw: payload })]), {
        formats,
      });
      return event.labels;
    }

    const CASES = {
      '"dev %d,%d %d", REC->a >> 20, REC->a & 0xfffff, REC->b': { a: '254,2' },
      '"%-8s|", REC->b == 1 ? "one" : REC->b == 2 ? "two" : "many"': { b: 'one' },
      [`"%u (%s)", REC->b, __print_symbolic(REC->b, ${NAMES})`]: { b: 'ONE' },
      [`"${'%02x:'.repeat(5)}%02x", ${BYTES}`]: { mac: '01:02:03:04:05:06' },
      '"%pM", REC->mac': { mac: '01:02:03:04:05:06' },
      // Numbers, however they are written.
      '"%#x %03o %u.%03u", REC->b, REC->b, REC->a / 1000, REC->a % 1000': {},
      [`"{${'%u,'.repeat(5)}%u}", ${BYTES}`]: {},
      // Each of these depends on two fields.
      [`"%s", REC->a ? __print_symbolic(REC->b, ${NAMES}) : "none"`]: {},
      '"%s", __print_hex(REC->mac, REC->b)': {},
      // Each of these is about a part of the field, or is a part of a sentence.
      '"%02x:%02x", REC->mac[0], REC->mac[1]': {},
      '"%s", REC->a & 2 ? "shared" : "private"': {},
      [`"low=%s high=%s", __print_flags(REC->a & 3, "|", ${NAMES}), REC->a >> 4 ? "y" : "n"`]: {},
      '"%u page%s", REC->a, REC->a == 1 ? "" : "s"': {},
      '"%slocked %s", REC->b ? "un" : "", REC->a > 9 ? "large" : "small"': {},
      // The kernel left the names of the constants unresolved.
      '"%s", __print_symbolic(REC->b, { STATE_ONE, "ONE" })': {},
    };
    for (const [printFormat, labels] of Object.entries(CASES)) {
      it(`are ${JSON.stringify(labels)} for ${printFormat}`, async () => {
        assert.deepEqual(await labelsWith(printFormat), labels);
      });
    }
  });
});
