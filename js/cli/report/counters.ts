// The report of a recording that `perf stat record` made.
import { type Amount, type Counter, countersOf, formatCounter } from '../../analysis/counters.js';
import { inert } from '../../base/inert.js';
import type { Trace } from '../../trace/trace.js';
import type { Call } from '../command.js';
import { inertJson, seconds } from '../text.js';
import { type Column, counted, percent, table, threadName } from './cells.js';

/** A row for each interval, CPU or thread, and a column for each counter. */
function breakdown<Key>(
  counters: Counter[],
  amounts: (counter: Counter) => Map<Key, Amount>,
  first: Column<Key>,
  top: number,
): string[] {
  const keys = new Set(counters.flatMap((counter: Counter): Key[] => [...amounts(counter).keys()]));
  if (keys.size < 2) return [];
  const columns = counters.map(
    (counter: Counter): Column<Key> => [
      inert(counter.unit ? `${counter.name} (${counter.unit})` : counter.name),
      (key: Key): string => formatCounter(amounts(counter).get(key), counter),
    ],
  );
  const rows = [...keys].sort((a: Key, b: Key): number => (a < b ? -1 : 1));
  return table(rows, [first, ...columns], top);
}

function runningShare({ enabled, running }: Counter): string {
  return running < enabled ? percent(Number(running), Number(enabled)) : '';
}

function counterLines(counters: Counter[], top: number): string[] {
  if (counters.length === 0) return ['No count matches.', ''];
  const end = [...counters[0].intervals.keys()].at(-1);
  const thread = (tid: number): string =>
    threadName({ tid, comm: counters[0].threads.get(tid)?.comm });
  const totals: Column<Counter>[] = [
    ['Total', (counter: Counter): string => formatCounter(counter, counter)],
    ['Unit', ({ unit }: Counter): string => unit, 'text'],
    ['Counter', ({ name }: Counter): string => name, 'text'],
    ['Ran for', runningShare],
  ];
  return [
    `${counted(counters.length, 'counter')}${end === undefined ? '' : `, up to ${seconds(end)}`}`,
    '',
    ...table(counters, totals, counters.length),
    ...breakdown(
      counters,
      ({ intervals }: Counter): Counter['intervals'] => intervals,
      ['Up to', seconds],
      top,
    ),
    ...breakdown(counters, ({ cpus }: Counter): Counter['cpus'] => cpus, ['CPU', String], top),
    ...breakdown(
      counters,
      ({ threads }: Counter): Counter['threads'] => threads,
      ['Thread', thread, 'text'],
      top,
    ),
  ];
}

function listed<Key>(name: string, amounts: Map<Key, Amount>): object[] {
  return Array.from(amounts, ([key, amount]: [Key, Amount]): object => ({
    [name]: key,
    ...amount,
  }));
}

function counterData(counters: Counter[]): object[] {
  return counters.map((counter: Counter): object => ({
    ...counter,
    intervals: listed('time', counter.intervals),
    cpus: listed('cpu', counter.cpus),
    threads: listed('tid', counter.threads),
  }));
}

/** Such a recording has nothing else, so this takes the place of every section. */
export async function reportCounters(call: Call, trace: Trace, top: number): Promise<void> {
  const counters = await countersOf(trace, call.query);
  const { json } = call.values;
  await call.write([
    json ? inertJson({ counters: counterData(counters) }) : counterLines(counters, top).join('\n'),
  ]);
}
