import type { PowerBin } from './group-types.js';

// Moments are bigint nanoseconds on the recording's clock, like `event.time`. Durations are
// nanoseconds too, as numbers, which are exact up to 104 days.

/**
 * The time during which a thread or process had an id that the kernel reused. Both ends are
 * included.
 */
export interface Lifetime {
  /** Absent unless another had the id before. */
  from?: bigint;
  /** Absent unless another had the id after. */
  to?: bigint;
}

/** A thread. An id that the kernel reuses is a new thread each time. */
export interface Thread extends Lifetime {
  pid?: number;
  /** -1 stands for all of a process's threads in their last moments, when they have no id left. */
  tid: number;
  /** Its last name. */
  comm?: string;
}

/** Percentiles are by nearest rank: exact up to 4,096 distinct durations, and within 1% past that. */
export interface Durations {
  count: number;
  total: number;
  min: number;
  p50: number;
  p90: number;
  p99: number;
  max: number;
  /** Where the longest one starts. */
  maxStart: bigint;
}

/** What a thread was doing. `blocked` is uninterruptible sleep, most often for I/O. */
export type ThreadState = 'running' | 'runnable' | 'sleeping' | 'blocked' | 'unknown';

/** A stretch of time that two events mark. */
export interface Interval {
  /** `sampled` is only on a timeline: see `Track`. */
  kind: ThreadState | 'syscall' | 'span' | 'lost' | 'sampled';
  /** The system call's or span's name; otherwise the kind. */
  name: string;
  start: bigint;
  duration: number;
  /** For a span, the thread that began it. It is absent for lost events and for interrupts. */
  thread?: Thread;
  /** Where it ended. */
  cpu?: number;
  /** A system call's return value. */
  result?: bigint;
  /** A failed system call's errno name. */
  error?: string;
  /** A span's category: see `SpanSummary`. */
  category?: string;
  /** How many events were lost. */
  lost?: number;
  /** How many samples a `sampled` interval is made from. */
  samples?: number;
  /** The thread whose wake-up began a `runnable` interval; tid 0 is the idle task. */
  waker?: Thread;
  /** In place of `waker`, where the wake-up came from an interrupt and so from no thread. */
  interrupt?: 'hardirq' | 'softirq' | 'nmi';
}

/** The time from a thread's wake-up to its getting a CPU. */
export interface WakeUp extends Interval {
  thread: Thread;
  /** What held `cpu` for the largest part of the delay; tid 0 is the idle task. */
  ranInstead?: Thread & { duration: number };
}

/**
 * Counts of samples. Each list has the largest count first, except `cpus`, which is in order of
 * CPU.
 */
export interface Overview {
  count: number;
  /** The first and last sample's times; absent when no sample has one. */
  start?: bigint;
  end?: bigint;
  duration: number;
  /** Events that the kernel dropped. */
  lost: number;
  events: { name: string; count: number }[];
  /** They add up to `count`: samples of no known process are under pid -1. Empty if none has a pid. */
  processes: (Lifetime & { pid: number; comm?: string; threads: number; count: number })[];
  threads: (Thread & { count: number })[];
  cpus: { cpu: number; count: number }[];
}

/** All the calls of one system call. */
export interface SyscallSummary {
  name: string;
  number: number;
  /** Calls whose return was recorded, which is what `perf trace -s` counts. */
  count: number;
  /** Further calls, with an entry but no recorded return. */
  unfinished: number;
  errors: number;
  /** The most frequent first. */
  errnos: { name: string; count: number }[];
  /** The durations of the calls that have both ends. It is absent if there are none. */
  durations?: Durations;
  /** Of the same durations, in bins that double in width. */
  histogram?: PowerBin[];
}

/** System calls, each entry paired with its return. */
export interface Syscalls {
  /** The largest total time first. */
  calls: SyscallSummary[];
  slowest: Interval[];
}

/** A thread's time in each state. */
export interface ThreadSchedule extends Thread, Record<ThreadState, number> {
  /** How often it left a CPU. */
  switches: number;
  /** Its wake-up delays; absent when the recording establishes none. */
  delays?: Durations;
}

/** Each thread's time in each state, and its wake-up delays. */
export interface Scheduling {
  /** False for a recording of chosen processes, which shows only part of what the CPUs did. */
  systemWide: boolean;
  /** The longest running time first. */
  threads: ThreadSchedule[];
  /** The time that threads are known to have run on each CPU. */
  cpus: { cpu: number; running: number }[];
  delays?: Durations;
  /** Of `delays`, in bins that double in width. */
  histogram?: PowerBin[];
  worstDelays: WakeUp[];
}

/** All the spans of one name. */
export interface SpanSummary {
  /**
   * What marked them: `block`, `irq`, `lock` or another of the kernel's pairs, `pair` for a chosen
   * one, `activity` for EventHeader, or one of Mono's kinds.
   */
  category: string;
  name: string;
  /** Those that began, and whose end was not recorded or may have been lost. */
  unfinished: number;
  /** Both are absent if none ended. */
  durations?: Durations;
  /** Bins that double in width, from that of the shortest span to that of the longest. */
  histogram?: PowerBin[];
}

/** All the spans of one category, if any of them ended. */
export interface SpanCategory {
  category: string;
  durations: Durations;
  histogram: PowerBin[];
  slowest: Interval[];
}

/** What lies between start and stop events, by name. */
export interface Spans {
  /** Both have the largest total time first. */
  spans: SpanSummary[];
  categories: SpanCategory[];
  slowest: Interval[];
  /** Ends whose beginning was not recorded, or may have been lost. */
  unmatched: number;
}

/** One event type's samples by what they are about, as Mono's allocations by class. */
export interface Totals {
  event: string;
  /** The field that names the subject. */
  field: string;
  /** The unit of `total`. It is absent if `total` only counts occurrences. */
  unit?: string;
  /** The largest total first. */
  subjects: { name: string; count: number; total: number }[];
}

/** Everything that one pass finds. A part is absent when the recording has no events for it. */
export interface Analysis {
  overview: Overview;
  syscalls?: Syscalls;
  scheduling?: Scheduling;
  spans?: Spans;
  totals: Totals[];
}
