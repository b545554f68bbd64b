// Compares what is counted and timed, and not sampled: system calls, spans and events.
import type { EventType } from '../../trace/info.js';
import type { TreeOfStacks } from '../call-tree.js';
import type { Analysis, SpanSummary, SyscallSummary } from '../results.js';
import { countedBy } from './event-names.js';
import { type Both, changeOf, each } from './sides.js';
import type { Change, EventChange, IntervalChange } from './types.js';

/** What one pass found in a recording. */
export interface Findings extends Analysis {
  readonly trees: TreeOfStacks[];
  readonly eventTypes: readonly EventType[];
}

type Summary = SyscallSummary | SpanSummary;

const countOf = (row: Summary | undefined): number =>
  row ? row.unfinished + ('count' in row ? row.count : (row.durations?.count ?? 0)) : 0;

export function compareIntervals(sides: Both<readonly Summary[] | undefined>): IntervalChange[] {
  if (!sides[0] || !sides[1]) return [];
  const rows = new Map<string, [old?: Summary, latest?: Summary]>();
  for (const [side, summaries = []] of sides.entries()) {
    for (const row of summaries) {
      const key = 'category' in row ? `${row.category}\0${row.name}` : row.name;
      const both = rows.get(key) ?? [];
      both[side] = row;
      rows.set(key, both);
    }
  }
  return Array.from(rows.values(), ([old, latest]: [Summary?, Summary?]): IntervalChange => {
    const row = (latest ?? old) as Summary;
    return {
      name: row.name,
      ...('category' in row && { category: row.category }),
      count: changeOf(countOf(old), countOf(latest)),
      time: changeOf(old?.durations?.total ?? 0, latest?.durations?.total ?? 0),
      ...(old?.durations && { oldDurations: old.durations }),
      ...(latest?.durations && { newDurations: latest.durations }),
    };
  }).sort(
    (a: IntervalChange, b: IntervalChange): number =>
      Math.abs(b.time.change) - Math.abs(a.time.change) ||
      Math.abs(b.count.change) - Math.abs(a.count.change),
  );
}

export interface Amount {
  readonly name: string;
  readonly unit?: string | undefined;
  /** Absent for a tracepoint that was sampled by frequency, whose count says nothing. */
  readonly amount: number | undefined;
  /** Whether it was chosen for recording by this name, as an EventHeader event is not. */
  readonly isChosen: boolean;
}

/** Each event that was chosen or that happened, by what it counts. */
export function amountsOf({ eventTypes, overview, trees }: Findings): Map<string, Amount> {
  const amounts = new Map<string, Amount>();
  const counts = new Map(
    overview.events.map(({ name, count }: { name: string; count: number }): [string, number] => [
      name,
      count,
    ]),
  );
  for (const [name, amount] of counts)
    amounts.set(countedBy(name), { name, amount, isChosen: false });
  for (const { name, attr } of eventTypes) {
    const count = counts.get(name) ?? 0;
    const amount = attr?.sampleFreq && count ? undefined : count * Number(attr?.samplePeriod || 1);
    if (!name.startsWith('dummy')) amounts.set(countedBy(name), { name, amount, isChosen: true });
  }
  for (const { event, unit, period, addedEvents = [] } of trees) {
    for (const added of addedEvents) amounts.delete(countedBy(added));
    amounts.set(countedBy(event), { name: event, unit, amount: period, isChosen: true });
  }
  return amounts;
}

const relativeChange = ({ old, new: latest, change }: Change): number =>
  Math.abs(change) / (old + latest || 1);

/** `unshared` names the events that only one recording looked for, which the other may have had. */
export function compareEvents(amounts: Both<Map<string, Amount>>): {
  events: EventChange[];
  unshared: Both<string[]>;
} {
  const events: EventChange[] = [];
  const unshared: Both<string[]> = [[], []];
  for (const key of new Set([...amounts[1].keys(), ...amounts[0].keys()])) {
    const [old, latest] = each(amounts, (all: Map<string, Amount>): Amount | undefined =>
      all.get(key),
    );
    const { name, unit = old?.unit, isChosen } = (latest ?? old) as Amount;
    if (isChosen && !(old && latest)) {
      unshared[old ? 0 : 1].push(name);
      continue;
    }
    const [before, after] = [old ? old.amount : 0, latest ? latest.amount : 0];
    if (before === undefined || after === undefined) continue;
    events.push({ name, ...(unit && { unit }), ...changeOf(before, after) });
  }
  events.sort((a: Change, b: Change): number => relativeChange(b) - relativeChange(a));
  return { events, unshared };
}
