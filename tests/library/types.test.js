import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { cliOutput } from '../support/cli.js';
import { example, fixture, root, scratchDir } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';

const RECORDINGS = {
  scheduler: example('scheduler.data'),
  shop: example('eventheader.data'),
  profile: example('profile.data'),
  syscalls: fixture('analysis/syscalls.data'),
  untimed: recordingPath('minimal-no-time'),
};

/** None of these has a cast. Each `@ts-expect-error` is a mistake that the types must catch. */
const SCRIPTS = {
  delays: `import type { AnyEvent } from './scheduler.js';
    const woken = new Map<number, bigint>();
    const worst = new Map<string, bigint>();
    for (const event of trace.events<AnyEvent>()) {
      if (event.name === 'sched:sched_waking') woken.set(event.fields.pid, event.time);
      if (event.name !== 'sched:sched_switch') continue;
      const { next_pid, next_comm } = event.fields;
      const delay = event.time - (woken.get(next_pid) ?? event.time);
      if (delay > (worst.get(next_comm) ?? 0n)) worst.set(next_comm.trim(), delay + BigInt(event.cpu));
      // @ts-expect-error
      event.fields.target_cpu;
    }`,
  byHand: `interface Switch { prev_pid: number; next_comm: string }
    for await (const { fields, time } of trace.events<Switch>({ name: 'sched:sched_switch' })) {
      fields.next_comm.padEnd(fields.prev_pid + 1);
      // @ts-expect-error
      time + 1n;
    }
    for (const { time } of trace.events<TypedEvent<Switch, 'time'>>()) time + 1n;
    for (const { fields } of trace.records<{ filename: string }>({ name: 'mmap2' })) fields.filename.length;
    const [longest] = await (await (await trace.index<Switch>()).sort('prev_pid')).rows(0, 1);
    longest.fields.prev_pid.toFixed();
    (await parseFormat('')).decode<Switch>(new Uint8Array()).next_comm.length;
    (await createEventHeaderDecoder()).decode<Switch>('', new Uint8Array()).fields.prev_pid + 1;`,
  columns: `import type { Events } from './scheduler.js';
    import type { Events as Calls } from './syscalls.js';
    let total = 0n;
    for (const table of trace.tables<Events['sched:sched_stat_runtime']>()) {
      for (const runtime of table.fields.runtime) total += runtime;
      total += table.time[0] + BigInt(table.cpu[0] + table.fields.comm.at(0).length);
    }
    for (const { fields } of trace.tables<Calls['raw_syscalls:sys_enter']>()) total += fields.args.items[0];`,
  nested: `import type { Events } from './shop.js';
    for (const { fields, header } of trace.events<Events['Demo_Web:OrderPlaced']>()) {
      fields.customer.address.city.padEnd(header.level);
    }
    type Cart = Events['Demo_Web:Cart'];
    for (const { fields } of trace.events<Cart>()) fields.lines.map((line) => line.price * line.qty);
    for (const { fields } of trace.tables<Cart>()) fields.lines.items.members.price[0] * 2;`,
  presence: `import type { AnyEvent } from './profile.js';
    import type { AnyEvent as Untimed } from './untimed.js';
    for (const { callchain, period } of trace.events<AnyEvent>()) callchain[0] + period;
    // @ts-expect-error
    for (const { time } of trace.events<Untimed>()) time + 1n;`,
  unstated: `const events: TraceEvent[] = [...trace.events(), ...(await (await trace.index()).rows(0, 1))];
    const tables: Table[] = [...trace.tables()];
    for (const { fields } of trace.tables()) fields.anything.length + events.length + tables.length;`,
  groups: `import { group } from 'perf-data/analysis';
    for (const row of await group(trace, {}, { by: ['$comm', 'call_site'], sum: 'bytes_alloc' })) {
      String(row.by.$comm).padEnd(Number(row.sum.bytes_alloc) / row.count);
      // @ts-expect-error
      row.sum.bytes_req;
    }`,
};

const PRELUDE = `import { createEventHeaderDecoder, open, parseFormat } from 'perf-data';
import type { Table, TraceEvent, TypedEvent } from 'perf-data';
const trace = await open('perf.data');
`;

describe('stated fields', () => {
  it('let strict scripts compile with the declarations of info --types', function () {
    this.timeout(120_000);
    const cwd = scratchDir();
    mkdirSync(path.join(cwd, 'node_modules'));
    symlinkSync(root, path.join(cwd, 'node_modules/perf-data'));
    writeFileSync(path.join(cwd, 'package.json'), '{ "type": "module" }');
    for (const [name, file] of Object.entries(RECORDINGS)) {
      cliOutput(['info', '--types', file, '-o', `${name}.d.ts`], { cwd });
    }
    const files = Object.entries(SCRIPTS).map(([name, source]) => {
      writeFileSync(path.join(cwd, `${name}.ts`), PRELUDE + source);
      return `${name}.ts`;
    });
    const [, documented] = /```ts\n([^`]+)```/.exec(
      readFileSync(path.join(root, 'docs/reference/library.md'), 'utf8'),
    );
    writeFileSync(path.join(cwd, 'manual.ts'), documented.replace('./events.js', './scheduler.js'));
    const flags = '--noEmit --strict --module nodenext --target es2022'.split(' ');
    const tsc = path.join(root, 'node_modules/.bin/tsc');
    const { status, stdout } = spawnSync(tsc, [...flags, ...files, 'manual.ts'], {
      cwd,
      encoding: 'utf8',
    });
    assert.deepEqual([stdout, status], ['', 0]);
  });

  it('quote every odd name, and declare only the events of a query', () => {
    const text = cliOutput(['info', '--types', '--name', 'Demo_Edge:Na*', RECORDINGS.shop]);
    assert.match(text, /^[\n -~]+$/);
    assert.match(text, /^ {2}'Demo_Edge:Na\\u00efve name': /m);
    assert.match(text, /^ {4}'a "b"\.c;unit=ms': number;$/m);
    assert.equal(text.match(/TypedEvent</g).length, 1);
  });
});
