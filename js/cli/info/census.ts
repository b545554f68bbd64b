import { type Counter, countersOf, hasCounters } from '../../analysis/counters.js';
import { type Query, withQuery } from '../../query/query.js';
import type { EventType } from '../../trace/info.js';
import type { Trace } from '../../trace/trace.js';
import type { Core, Pointer } from '../../wasm/module.js';
import { sessionOf } from '../../wasm/session.js';

export interface Count {
  readonly name: string;
  count: number;
  readonly type?: EventType | undefined;
}

/** The samples of one shape. `flags` has the bits of `Has` that all of them have. */
export interface SampleShape {
  readonly shape: number;
  readonly count: number;
  readonly flags: number;
}

/** Each list of counts has the largest count first. */
export interface Census {
  /** The times of the first and last sample. */
  readonly start?: bigint | undefined;
  readonly end?: bigint | undefined;
  /** This includes the recorded events that have no samples. */
  readonly events: Count[];
  readonly records: Count[];
  /** The totals of `perf stat record`, unless it comes as a stream, which has only one pass. */
  readonly counters: Count[];
  readonly samples: SampleShape[];
}

/** What core/analysis/census.h writes. */
interface CensusDocument {
  start?: bigint;
  end?: bigint;
  counts: { kind: string; name: string; type?: number; count: number }[];
  samples: SampleShape[];
}

interface CensusBindings extends Core {
  censusJob(trace: Pointer, query: Pointer): Pointer;
}

function largestFirst(counts: Iterable<Count>): Count[] {
  return [...counts].sort((a: Count, b: Count): number => b.count - a.count);
}

/** It takes a pass of its own, because the totals do not depend on the query. */
async function totalCounters(trace: Trace): Promise<Count[]> {
  const counters = await countersOf(trace);
  return counters.map(({ name, count }: Counter): Count => ({ name, count: Number(count) }));
}

export async function takeCensus(trace: Trace, query: Query): Promise<Census> {
  const { start, end, counts, samples } = await sessionOf(trace).document<
    CensusBindings,
    CensusDocument
  >(
    (core: CensusBindings, pointer: Pointer): Pointer =>
      withQuery(
        core,
        { ...query, order: 'file' },
        (filter: Pointer): Pointer => core.censusJob(pointer, filter),
      ),
  );
  const types = trace.eventTypes;
  const unseen = new Set(types);
  const events = new Map<string, Count>();
  const records = new Map<string, Count>();
  for (const { kind, name, type: index, count } of counts) {
    const type = kind === 'sample' && index !== undefined ? types[index] : undefined;
    if (type) unseen.delete(type);
    // Two attrs may have one name, and one EventHeader event may come from several tracepoints.
    const key = type?.name === name ? `${index} ${name}` : ` ${name}`;
    const totals = kind === 'sample' ? events : records;
    totals.set(key, { name, type, count: count + (totals.get(key)?.count ?? 0) });
  }
  const empty = [...unseen].map((type: EventType): Count => ({ name: type.name, count: 0, type }));
  const isStream = sessionOf(trace).parts[0].size === undefined;
  return {
    start,
    end,
    samples,
    events: [...largestFirst(events.values()), ...empty],
    records: largestFirst(records.values()),
    counters: hasCounters(trace) && !isStream ? largestFirst(await totalCounters(trace)) : [],
  };
}
