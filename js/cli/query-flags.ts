import type { ParseArgsConfig } from 'node:util';
import { type Query, refuse } from '../query.js';

const repeatable = { type: 'string', multiple: true } as const;

export const queryOptions = {
  order: { type: 'string' },
  name: repeatable,
  pid: repeatable,
  tid: repeatable,
  cpu: repeatable,
  comm: repeatable,
  from: { type: 'string' },
  to: { type: 'string' },
  where: repeatable,
} as const satisfies ParseArgsConfig['options'];

export const queryHelp: string = `Choosing events:
  --name GLOB,...    event names, such as 'sched:*'
  --comm GLOB,...    thread names
  --pid N,...        process ids
  --tid N,...        thread ids
  --cpu N,N-M,...    CPUs
  --from TIME        the earliest time: seconds as script prints them, or 123456789ns
  --to TIME          the latest time, which is included
  --where FILTER     such as 'prev_pid == 0 && next_comm ~ "kworker*"'
  --order time|file  time is the default
`;

const MAX_CPU = 65535;

function items(given: unknown): string[] {
  // A backslash keeps a comma in a name; the glob then drops the backslash.
  return [given].flat().flatMap((list) => String(list).split(/(?<!\\),/));
}

function parseId(flag: string, text: string): number {
  return /^\s*-?\d+\s*$/.test(text) ? Number(text) : refuse(flag, 'whole numbers', text);
}

function parseCpus(text: string): number[] {
  const match = /^(\d+)(?:-(\d+))?$/.exec(text.trim());
  const first = Number(match?.[1]);
  const last = Number(match?.[2] ?? first);
  if (!(first <= last && last <= MAX_CPU)) refuse('--cpu', 'a list such as 0,2-5', text);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function parseTime(flag: string, text: string): bigint {
  const match = /^(\d+)(?:\.(\d*))?(s|ms|us|ns)?$/.exec(text);
  if (!match) refuse(flag, 'seconds such as 1234.5678, or a number with ms, us or ns', text);
  const [, whole, fraction = '', unit = 's'] = match;
  const places = 3 * ['ns', 'us', 'ms', 's'].indexOf(unit);
  return BigInt(whole + fraction.padEnd(places, '0').slice(0, places));
}

/** The query in the values that `parseArgs` gives for `queryOptions`; it ignores the others. */
export function queryFrom(values: Readonly<Record<string, unknown>>): Query {
  const read = <T>(flag: string, parse: (given: unknown) => T): T | undefined =>
    values[flag] === undefined ? undefined : parse(values[flag]);
  return {
    order: values.order as Query['order'],
    name: read('name', items),
    comm: read('comm', items),
    pid: read('pid', (given) => items(given).map((text) => parseId('--pid', text))),
    tid: read('tid', (given) => items(given).map((text) => parseId('--tid', text))),
    cpu: read('cpu', (given) => items(given).flatMap(parseCpus)),
    from: read('from', (given) => parseTime('--from', String(given))),
    to: read('to', (given) => parseTime('--to', String(given))),
    where: read('where', (given) => {
      const filters = [given].flat().map(String);
      return filters.length === 1 ? filters[0] : filters.map((text) => `(${text})`).join(' && ');
    }),
  };
}
