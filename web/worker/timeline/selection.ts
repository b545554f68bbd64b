// Gathers what the timeline knows of the selected slice.
import type { EventIndex } from 'perf-data';
import type { Interval, NameTotal, ThreadTotal, Track } from 'perf-data/analysis';
import { middleOf } from '../../text/time.js';
import { idsOf, type RowFacts, type Rows } from './rows.js';

/** A place on the timeline. */
export interface Placed {
  readonly track: number;
  /** Absent for the track as a whole. */
  readonly at?: bigint;
  /** The section to open for it. */
  readonly section?: number;
}

/** What one CPU did while a thread waited. */
export interface Meanwhile {
  readonly cpu: number;
  readonly threads: ThreadTotal[];
  /** The time in which no thread is known to have run. */
  readonly rest: number;
  /** The outermost interrupts. */
  readonly spans: NameTotal[];
}

export interface Waker {
  /** The waking thread's track, or for an interrupt its CPU's. */
  readonly place?: Placed;
  /** Where an interrupt was handled, and its name if that was recorded. */
  readonly cpu?: number;
  readonly name?: string;
}

export interface Selection {
  readonly row: RowFacts;
  readonly at?: bigint;
  readonly interval?: Interval;
  /** The wait for a CPU that the slice is, ends in or follows. */
  readonly wait?: Interval;
  readonly waitPlace?: Placed;
  /** Absent if a preemption began the wait. */
  readonly waker?: Waker;
  readonly meanwhile: Meanwhile[];
  /** The other rows that take part. */
  readonly related: number[];
}

const MOST_NAMED = 50;

/** The categories of the spans that can be each kind of interrupt. */
const HANDLERS = { hardirq: ['irq', 'ipi'], softirq: ['softirq'], nmi: [''] };

export function placeOn(rows: Rows, track: Track | undefined, at?: bigint): Placed | undefined {
  return track && { track: track.id, at, section: rows.sectionOf(track.id)?.id };
}

/** The CPU of the one event that woke the thread at the start of its wait. */
async function wakingCpu(
  index: EventIndex,
  { start, thread }: Interval,
): Promise<number | undefined> {
  const first = index.rowAt(start);
  const events = await index.rows(first, Math.min(MOST_NAMED, index.rowAt(start + 1n) - first));
  const cpus = new Set<number | undefined>();
  for (const { name, fields, cpu } of events) {
    if (name.startsWith('sched:sched_wak') && fields.pid === thread?.tid) cpus.add(cpu);
  }
  return cpus.size === 1 ? [...cpus][0] : undefined;
}

async function wakerOf(rows: Rows, index: EventIndex, wait: Interval): Promise<Waker> {
  const { waker, interrupt, start } = wait;
  if (waker && waker.tid !== 0) {
    return { place: placeOn(rows, rows.trackOf(waker, 'states', 'events'), start) };
  }
  const cpu = await wakingCpu(index, wait);
  for (const track of rows.tracksOfCpu(cpu, 'spans').reverse()) {
    const span = rows.line.at(track.id, start);
    if (interrupt && span?.category && HANDLERS[interrupt].includes(span.category)) {
      return { cpu, name: span.name, place: placeOn(rows, track, start) };
    }
  }
  return { cpu, place: placeOn(rows, rows.tracksOfCpu(cpu, 'events')[0], start) };
}

function meanwhileOn(rows: Rows, cpu: number, { start, duration }: Interval): Meanwhile {
  const tracks = [
    ...rows.tracksOfCpu(cpu, 'running'),
    ...rows.tracksOfCpu(cpu, 'spans').slice(0, 1),
  ];
  const range = { from: start, to: start + BigInt(duration) };
  const { threads, spans } = rows.line.totals(idsOf(tracks), range);
  const ran = threads.reduce((sum: number, { running }: ThreadTotal): number => sum + running, 0);
  return { cpu, threads, spans, rest: duration - ran };
}

export async function selectionOf(
  rows: Rows,
  index: EventIndex,
  row: RowFacts,
  at: bigint | undefined,
): Promise<Selection> {
  const { line } = rows;
  const hasIntervals = at !== undefined && row.id >= 0 && row.kind !== 'events';
  // The tolerance finds an interval that has no length.
  const interval = hasIntervals ? line.at(row.id, at, 1) : undefined;
  if (!interval) return { row, at, meanwhile: [], related: [] };
  const wakeUp = line.wakeUp(row.id, middleOf(interval));
  const wait = wakeUp ?? (interval.kind === 'runnable' ? interval : undefined);
  const states = wait?.thread && rows.trackOf(wait.thread, 'states');
  if (!wait || !states) return { row, at, interval, meanwhile: [], related: [] };

  // A thread that was preempted began to wait where it ran, and may have been moved since.
  const before = wakeUp || wait.start === 0n ? undefined : line.at(states.id, wait.start - 1n);
  const cpus = [...new Set([before?.kind === 'running' ? before.cpu : undefined, wait.cpu])].filter(
    (cpu?: number): cpu is number => cpu !== undefined,
  );
  const waker = wakeUp && (await wakerOf(rows, index, wakeUp));
  const ofCpus = cpus.flatMap((cpu: number): number[] => idsOf(rows.tracksOfCpu(cpu, 'running')));
  const related = new Set([states.id, waker?.place?.track ?? row.id, ...ofCpus]);
  related.delete(row.id);
  return {
    ...{ row, at, interval, wait, waker },
    waitPlace: placeOn(rows, states, middleOf(wait)),
    meanwhile: cpus.map((cpu: number): Meanwhile => meanwhileOn(rows, cpu, wait)),
    related: [...related],
  };
}
