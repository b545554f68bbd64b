// The totals of a recording that `perf stat record` made.
import { grouped } from '../base/amounts.js';
import type { Query } from '../query/query.js';
import type { TextColumn } from '../tables/columns.js';
import type { Trace } from '../trace/trace.js';
import type { Core, Pointer } from '../wasm/module.js';
import { sessionOf } from '../wasm/session.js';

/** What a counter gained. */
export interface Amount {
  count: bigint;
  /** The count in the counter's unit. */
  value: number;
}

/** One counter's total, and its parts. */
export interface Counter extends Amount {
  readonly name: string;
  readonly unit: string;
  /** Nanoseconds. It ran for less than it was enabled if it shared the hardware. */
  enabled: bigint;
  running: bigint;
  /** By the nanoseconds from the start of the run to the end of the interval. */
  readonly intervals: Map<bigint, Amount>;
  readonly cpus: Map<number, Amount>;
  readonly threads: Map<number, Amount & { readonly comm?: string | undefined }>;
}

interface CounterBindings extends Core {
  hasCounters(trace: Pointer): boolean;
}

/** The columns that core/job/counter_reader.c gives. */
type ReadingColumns = Record<'count' | 'enabled' | 'running', BigUint64Array> & {
  value: Float64Array;
  unit: TextColumn;
};

/** Whether `perf stat record` made it, so that it has counters in place of events. */
export function hasCounters(trace: Trace): boolean {
  const { core, pointer } = sessionOf(trace);
  return (core as CounterBindings).hasCounters(pointer);
}

function add<Key>(totals: Map<Key, Amount>, key: Key | undefined, amount: Amount): void {
  if (key === undefined) return;
  const { count = 0n, value = 0 } = totals.get(key) ?? {};
  totals.set(key, { ...amount, count: count + amount.count, value: value + amount.value });
}

/** Writes an amount of `counter` as `perf stat` does. */
export function formatCounter(amount: Amount | undefined, counter: Counter): string {
  if (!amount) return '';
  if (counter.running === 0n && counter.count === 0n) return 'not counted';
  if (!counter.unit && amount.value === Number(amount.count)) return grouped(amount.count);
  return amount.value.toFixed(2).replace(/^\d+/, (whole: string): string => grouped(BigInt(whole)));
}

/** The counters of `perf stat record`, in the order in which they were recorded. */
export async function countersOf(trace: Trace, query?: Query): Promise<Counter[]> {
  if (!hasCounters(trace)) return [];
  const counters: Counter[] = [];
  for await (const table of trace.tables(query)) {
    const fields = table.fields as ReadingColumns;
    counters[table.type.index] ??= {
      ...{ name: table.name, unit: fields.unit.at(0), count: 0n, value: 0 },
      ...{ enabled: 0n, running: 0n, intervals: new Map(), cpus: new Map(), threads: new Map() },
    };
    const counter = counters[table.type.index];
    for (let row = 0; row < table.length; row++) {
      const amount = { count: fields.count[row], value: fields.value[row] };
      counter.count += amount.count;
      counter.value += amount.value;
      counter.enabled += fields.enabled[row];
      counter.running += fields.running[row];
      add(counter.intervals, table.time?.[row], amount);
      add(counter.cpus, table.cpu?.[row], amount);
      add(counter.threads, table.tid?.[row], { ...amount, comm: table.comm.at(row) } as Amount);
    }
  }
  return counters.filter(Boolean);
}
