import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fieldPath, filterLiteral, open } from '../../dist/index.js';
import { cliOutput, runCli } from '../support/cli.js';
import { assertSameList } from '../support/lists.js';
import { example, fixture } from '../support/paths.js';

const key = (event) => `${event.name} ${event.time} ${event.cpu} ${event.tid}`;

async function load(file, options) {
  const trace = await open(file, options);
  const all = [...trace];
  /** The query gives just the events that `accepts` does, and there are `some` of them. */
  const agrees = (query, accepts, some = true) => {
    const expected = all.filter(accepts).map(key);
    if (some) assert.notEqual(expected.length, 0, `nothing is tested by ${query.where}`);
    assertSameList(Array.from(trace.events(query), key), expected, query.where);
  };
  const refuses = (where, offset, message) =>
    assert.throws(() => [...trace.events({ where })], { code: 'bad-query', offset, message });
  return { trace, all, agrees, refuses };
}

describe('a query', () => {
  let scheduler;
  before(async () => {
    scheduler = await load(example('scheduler.data'));
  });

  it('warns of a name that no event has, and suggests the nearest', async () => {
    const warningsFor = async (file, name) => {
      const trace = await open(example(file));
      Array.from(trace.events({ name }));
      return trace.warnings.map(({ code, message }) => `${code}: ${message}`).join();
    };
    for (const name of ['sched_switch', 'sched:sched_swich', ['sched:*', 'sched_switch']]) {
      assert.match(
        await warningsFor('scheduler.data', name),
        /^unknown-name: .* Did you mean sched:sched_switch\?$/,
      );
    }
    assert.match(await warningsFor('scheduler.data', 'qqqqqqq'), /is called qqqqqqq\.$/);
    assert.equal(await warningsFor('scheduler.data', 'sched:*'), '');
  });

  it('warns likewise of a name in a filter, and of a thread whose name was cut', async () => {
    const warningFor = async (query) => {
      const trace = await open(example('scheduler.data'));
      Array.from(trace.events(query));
      return trace.warnings.find(({ code }) => code === 'unknown-name')?.message ?? '';
    };
    for (const where of ['$name == "sched_switch"', 'name == "sched:sched_swich"']) {
      assert.match(await warningFor({ where }), /Did you mean sched:sched_switch\?$/);
    }
    const comm = 'kworker/2:2-mm_percpu_wq';
    for (const query of [{ comm }, { where: `$comm == "${comm}"` }]) {
      assert.match(await warningFor(query), /15 bytes .* Did you mean kworker\/2:2-mm_\?$/);
    }
    assert.equal(await warningFor({ comm: 'kworker/2:2-mm_*', where: '$name ~ "sched:*"' }), '');
    assert.equal(await warningFor({ where: '$name != "irq:irq_handler_entry"' }), '');
  });

  it('matches any item of each list, and every member', () => {
    const { all, agrees } = scheduler;
    const some = (member) => fc.subarray([...new Set(all.map((event) => event[member]))]);
    const time = fc.constantFrom(...all.map((event) => event.time));
    const lists = { name: some('name'), pid: some('pid'), tid: some('tid'), cpu: some('cpu') };
    const queries = fc.record({ ...lists, from: time, to: time }, { requiredKeys: [] });
    const property = fc.property(queries, (query) => {
      const { from = 0n, to = 2n ** 64n } = query;
      const isListed = (event) =>
        Object.keys(lists).every((member) => query[member]?.includes(event[member]) ?? true);
      agrees(query, (event) => isListed(event) && event.time >= from && event.time <= to, false);
    });
    fc.assert(property, { seed: 5, numRuns: 60 });
  });

  it('takes globs for names and threads', () => {
    scheduler.agrees({ name: ['*wak*', 'nothing'] }, ({ name }) => name.includes('wak'));
    scheduler.agrees({ comm: 's[a-z]ap?er' }, ({ comm }) => comm === 'swapper');
  });

  it('finds each thread of odd-names by its name, as a member and in a filter', async () => {
    const { all, agrees } = await load(fixture('recordings/odd-names.data'));
    for (const comm of new Set(all.map((event) => event.comm).filter(Boolean))) {
      agrees({ comm }, (event) => event.comm === comm);
      agrees({ where: `$comm == ${filterLiteral(comm)}` }, (event) => event.comm === comm);
    }
  });

  it('quotes no array or object, whose text would become part of the filter', () => {
    for (const value of [['1 || cpu >= 0'], {}, undefined]) {
      assert.throws(() => filterLiteral(value), { code: 'bad-argument' });
    }
  });

  it('matches no event that lacks what it asks about', async () => {
    const { agrees } = await load(fixture('recordings/minimal-no-time.data'));
    for (const query of [{ cpu: 0 }, { from: 0 }, { where: 'time >= 0' }, { where: 'cpu != 9' }]) {
      agrees(query, () => false, false);
    }
  });

  it('is refused when it is not one', () => {
    const queries = [
      'sched:*',
      { names: 'a' },
      { pid: '1' },
      { cpu: 1.5 },
      { name: 1 },
      { name: 'a\0' },
    ];
    for (const query of [...queries, { from: 0.5 }, { order: 'cpu' }, { where: 1 }]) {
      assert.throws(() => [...scheduler.trace.events(query)], { code: 'bad-query' });
    }
  });

  describe('where', () => {
    it('accepts what the kernel accepted under the same filter', async () => {
      const { trace, all } = await load(fixture('recordings/kernel-filters.data'));
      const words = trace.info.commandLine;
      const recorded = words.flatMap((word, i) =>
        word === '-e' ? [words.slice(i + 1, i + 4)] : [],
      );
      const payloads = (events, index) =>
        events.filter((event) => event.type.index === index).map((event) => event.text);
      // The kernel looks for a plain suffix at the end of an array rather than of its text, and
      // orders a system call's arguments as unsigned whatever their type.
      const DIFFERENT = /^newcomm ~ "\*worker"|^offset >/;
      let whole;
      for (const [index, [name, flag, where]] of recorded.entries()) {
        if (flag !== '--filter') whole = index;
        else if (!DIFFERENT.test(where)) {
          const found = payloads([...trace.events({ name, where })], whole);
          assertSameList(found, payloads(all, index), where);
        }
      }
      assert.ok(recorded.length > 100 && all.length > 1000);
    });

    it('agrees with JavaScript on random filters over fields and the events themselves', () => {
      const leaf = fc.constantFrom(
        ['$name ~ "*wak*"', ({ name }) => name.includes('wak')],
        ['name != "sched:sched_switch"', ({ name }) => name !== 'sched:sched_switch'],
        ['$cpu == 1', ({ cpu }) => cpu === 1],
        ['next_pid != 0', ({ fields }) => fields.next_pid > 0],
        ['runtime < 90000', ({ fields }) => fields.runtime < 90_000],
        ['prev_comm ~ "*a*e?/*"', ({ fields }) => /a.*e.\//.test(fields.prev_comm)],
      );
      const { filter } = fc.letrec((tie) => {
        const joined = (symbol, join) =>
          fc
            .tuple(tie('filter'), tie('filter'))
            .map(([[a, f], [b, g]]) => [
              `(${a} ${symbol} ${b})`,
              (event) => join(f(event), g(event)),
            ]);
        const not = tie('filter').map(([text, accepts]) => [
          `!${text}`,
          (event) => !accepts(event),
        ]);
        return {
          filter: fc.oneof(
            { maxDepth: 4 },
            leaf,
            not,
            joined('&&', (a, b) => a && b),
            joined('||', (a, b) => a || b),
          ),
        };
      });
      const property = fc.property(filter, ([where, accepts]) =>
        scheduler.agrees({ where }, accepts, false),
      );
      fc.assert(property, { seed: 9, numRuns: 80, endOnFailure: true });
    });

    it('is false for an event without the field, so that ! is not !=', () => {
      const { agrees } = scheduler;
      agrees({ where: 'next_pid != 0' }, ({ fields }) => fields.next_pid > 0);
      agrees({ where: '!(next_pid == 0)' }, ({ fields }) => fields.next_pid !== 0);
    });

    it("prefers a field to the event's own value, except for $", () => {
      const { all, agrees } = scheduler;
      const { pid } = all.find(({ fields }) => fields.pid > 0).fields;
      agrees({ where: `pid == ${pid}` }, (event) => (event.fields.pid ?? event.pid) === pid);
      agrees({ where: `$pid == ${pid}` }, (event) => event.pid === pid);
      agrees({ where: '$name ~ "*switch" && kind == "sample"' }, ({ name }) =>
        /switch$/.test(name),
      );
    });

    it('names kernel functions, with symbols only', async () => {
      const symbols = example('symbols/kallsyms');
      const { all, agrees } = await load(example('profile.data'), { symbols });
      const { symbol } = all.find(({ stack }) => stack[0].isKernel && stack[0].symbol).stack[0];
      agrees({ where: `ip.function == ${symbol}` }, ({ stack }) => stack[0].symbol === symbol);
      scheduler.refuses('ip.function == schedule', 0, /kallsyms/);
    });

    it('filters records by their fields', () => {
      const found = [...scheduler.trace.records({ where: 'kind == "comm" && exec == true' })];
      assert.notEqual(found.length, 0);
      assert.ok(found.every(({ kind, fields }) => kind === 'comm' && fields.exec));
    });

    for (const [where, offset, message] of [
      ['prev_pid = 0', 9, /^Column 10: expected one of == /],
      ['prev_pid == ', 12, /the filter ends there/],
      ['prev_pid == 0 and next_pid == 1', 14, /expected && or \|\|, but found: and/],
      ['(prev_pid == 0', 14, /expected &&, \|\| or \)/],
      ['prev_comm == "abc', 13, /quote to be closed/],
      ['prev_comm == bash', 13, /text in quotes/],
      ['prev_comm > "a"', 12, /expected a number/],
      ['prev_pid ~ 1', 11, /a pattern in quotes/],
      ['prev_pid == 09', 12, /octal/],
      ['cpu & CPUS{3-1}', 11, /lower number first/],
      ['prev_comm == "é😀" && ?', 22, /a field's name/],
      [
        'prev_pid == 0 && nxt_pid == 1',
        17,
        /no event has a field called nxt_pid. Did you mean next_pid\?/,
      ],
      ['completely_other == 1', 0, /called completely_other\.$/],
      ['prev_comm == 1', 0, /prev_comm is text/],
      ['prev_pid == "1"', 0, /prev_pid is a number/],
      [`${'('.repeat(65)}cpu == 0${')'.repeat(65)}`, 64, /64 levels/],
      [Array(1025).fill('cpu==0').join('||'), 8192, /1024 comparisons/],
    ]) {
      it(`points at the fault in ${where.slice(0, 40)}`, () =>
        scheduler.refuses(where, offset, message));
    }

    it('takes the deepest and longest filters that it allows', () => {
      const wanted = ({ cpu }) => cpu === 0;
      scheduler.agrees({ where: `${'('.repeat(64)}cpu == 0${')'.repeat(64)}` }, wanted);
      scheduler.agrees({ where: Array(1024).fill('cpu==0').join('||') }, wanted);
      scheduler.agrees({ where: ' \r\n' }, () => true);
    });
  });

  describe('where, on EventHeader events', () => {
    let events;
    before(async () => {
      events = await load(example('eventheader.data'));
    });

    const isStruct = (value) => value?.constructor === Object;
    const leaves = (value, path) => {
      if (Array.isArray(value)) return value.flatMap((item, i) => leaves(item, [...path, i]));
      if (!isStruct(value)) return [[path, value]];
      return Object.entries(value).flatMap(([name, item]) => leaves(item, [...path, name]));
    };

    it('finds every event by each of its values', async () => {
      const index = await events.trace.index();
      const tried = new Set();
      for (const event of events.all) {
        for (const [path, value] of leaves(event.fields, [])) {
          const everyElement = path.filter((step) => typeof step === 'string');
          const tests = [path, everyElement].map(
            (steps) => `${fieldPath(...steps)} == ${filterLiteral(value)}`,
          );
          const kind = `${event.name} ${everyElement}`;
          if (tried.has(kind)) continue;
          tried.add(kind);
          const query = {
            name: event.name,
            from: event.time,
            to: event.time,
            where: tests.join(' && '),
          };
          assert.notEqual((await index.narrow(query)).length, 0, query.where);
        }
      }
      assert.ok(tried.size > 60);
    });

    it('compares numbers of any type by their value', () => {
      const numbers = events.all.flatMap(({ fields }) =>
        Object.entries(fields).filter(
          ([, value]) => /number|bigint/.test(typeof value) && Number.isInteger(Number(value)),
        ),
      );
      const OPERATORS = { '<': (a, b) => a < b, '>=': (a, b) => a >= b, '>': (a, b) => a > b };
      const cases = [fc.constantFrom(...numbers), fc.constantFrom(...Object.keys(OPERATORS))];
      const property = fc.property(
        ...cases,
        fc.constantFrom(-1n, 0n, 2n ** 63n),
        ([name], op, bound) => {
          const isMatch = (value) =>
            /number|bigint|boolean/.test(typeof value) && OPERATORS[op](value, bound);
          const where = `${fieldPath(name)} ${op} ${bound}`;
          const own = events.all.filter(({ fields }) => name in fields).map((event) => event.name);
          const accepts = (event) =>
            own.includes(event.name) && [event.fields[name]].flat().some(isMatch);
          events.agrees({ name: [...new Set(own)], where }, accepts, false);
        },
      );
      fc.assert(property, { seed: 6, numRuns: 60 });
    });

    it('reads the header', () => {
      const { provider, level } = events.all[0].header;
      const where = `$provider == "${provider}" && $level <= ${level}`;
      events.agrees(
        { where },
        ({ header }) => header?.provider === provider && header.level <= level,
      );
    });

    it('refuses a field that no event has, once it has seen them all', () => {
      events.refuses('no_such_thing_at_all == 1', 0, /no event has a field called/);
    });
  });

  describe('flags', () => {
    const count = (...flags) =>
      cliOutput(['json', example('scheduler.data'), ...flags]).split('\n').length - 1;

    it('make the same query', () => {
      const { all } = scheduler;
      const [from, to] = [all[100].time, all[900].time];
      const seconds = `${from / 10n ** 9n}.${String(from % 10n ** 9n).padStart(9, '0')}`;
      const expected = all.filter(
        ({ name, time, cpu, fields }) =>
          /switch|waking/.test(name) &&
          time >= from &&
          time <= to &&
          cpu <= 1 &&
          fields.next_pid > 0 &&
          fields.prev_pid === 0,
      );
      assert.notEqual(expected.length, 0);
      const flags = [
        '--name',
        '*switch,*waking',
        '--cpu',
        '0-1',
        '--from',
        seconds,
        '--to',
        `${to}ns`,
      ];
      assert.equal(
        count(...flags, '--where', 'next_pid > 0', '--where', 'prev_pid == 0'),
        expected.length,
      );
    });

    it('end a wrong call with status 2', () => {
      for (const flags of [
        ['--pid', 'x'],
        ['--cpu', '3-1'],
        ['--from', 'noon'],
        ['--where', 'a ='],
      ]) {
        const { status, stdout } = runCli(['json', example('scheduler.data'), ...flags]);
        assert.deepEqual({ status, stdout }, { status: 2, stdout: '' }, flags.join(' '));
      }
    });
  });
});
