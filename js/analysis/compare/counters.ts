// Compares two recordings of `perf stat record`, which have counters in place of events.
import { TraceError } from '../../base/error.js';
import { listed } from '../../base/naming.js';
import type { Query } from '../../query/query.js';
import type { Trace } from '../../trace/trace.js';
import { type Counter, countersOf, hasCounters } from '../counters.js';
import { recordingCaveats } from './caveats.js';
import { type Amount, compareEvents } from './counts.js';
import { countedBy } from './event-names.js';
import { noNodes } from './merged-tree.js';
import { type Both, changeOf, each, SIDE_NAMES } from './sides.js';
import type { Comparison, EventChange } from './types.js';

/** perf shows its clocks in milliseconds, but they count nanoseconds. */
function amountOf({ name, unit, count, value }: Counter): Amount {
  const isTime = unit === 'msec' || unit === 'ns';
  return isTime
    ? { name, unit: 'nanoseconds', amount: Number(count), isChosen: true }
    : { name, unit, amount: value, isChosen: true };
}

/** A counter that never got its turn on the hardware says nothing, and is left out. */
function amountsOf(counters: Counter[]): Map<string, Amount> {
  return new Map(
    counters
      .filter(({ running, count }: Counter): boolean => running > 0n || count > 0n)
      .map((counter: Counter): [string, Amount] => [countedBy(counter.name), amountOf(counter)]),
  );
}

function lengthOf(counters: Counter[]): number {
  return Number([...(counters[0]?.intervals.keys() ?? [])].at(-1) ?? 0);
}

function refuseSides(traces: Both<Trace>, unshared: Both<string[]>): never {
  const [old, latest] = each(traces, (trace: Trace, side: number): string => {
    const counters = unshared[side].length ? `counts of ${listed(unshared[side])}` : 'no counts';
    return `the ${SIDE_NAMES[side]} one has ${hasCounters(trace) ? counters : 'samples'}`;
  });
  throw new TraceError(
    'not-comparable',
    `The recordings cannot be compared: ${old}, and ${latest}. Count the same event in both ` +
      'with perf stat record.',
  );
}

export async function compareCounters(
  traces: Both<Trace>,
  query: Query | undefined,
  variation: number,
): Promise<Comparison> {
  const sides = [await countersOf(traces[0], query), await countersOf(traces[1], query)] as const;
  const amounts = each(sides, amountsOf);
  const { events, unshared } = compareEvents(amounts);
  if (unshared[0].length === amounts[0].size) refuseSides(traces, unshared);
  return {
    duration: changeOf(...each(sides, lengthOf)),
    functions: [],
    nodes: noNodes(),
    syscalls: [],
    spans: [],
    events: events.map(
      (row: EventChange): EventChange => ({
        ...row,
        noise: variation * Math.min(row.old, row.new),
      }),
    ),
    notes: recordingCaveats([traces[0].info, traces[1].info], unshared),
  };
}
