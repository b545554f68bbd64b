import type { Analysis, Interval, Lifetime, Thread, ThreadState } from './results.js';

/**
 * One row of a timeline. It belongs to a CPU, a thread or a name, or else to the whole recording.
 *
 * - `events`: the density of samples.
 * - `running`: which thread a CPU ran.
 * - `states`: a thread's `ThreadState`s.
 * - `sampled`: when a thread ran, or what a CPU ran, as estimated from a profile by `cpu-clock` or
 *   `task-clock`. Each sample stands for the period before it. A recording with switches has none.
 * - `syscalls`: a thread's.
 * - `spans`: a thread's, a CPU's interrupts, or those of a name. Spans that overlap take several
 *   tracks.
 * - `lost`: where the kernel dropped events.
 */
export interface Track {
  /** Its position in `timeline.tracks`. */
  id: number;
  kind: 'events' | 'running' | 'states' | 'sampled' | 'syscalls' | 'spans' | 'lost';
  cpu?: number;
  thread?: Thread;
  /** What its spans belong to, if not a CPU or a thread: a disk, its queue, or a chosen pair. */
  name?: string;
  /** Equal for the tracks of one CPU, thread or name, or of the whole recording. */
  group: number;
  /** The number of its samples or intervals. */
  count: number;
  /** The nanoseconds that its intervals cover. Of a thread's states, only `running` counts. */
  busy: number;
}

/** A process on a timeline. A thread whose process is unknown makes one of its own, with no `pid`. */
export interface TimelineProcess extends Lifetime {
  pid?: number;
  /** The name of its first thread, or else of its busiest. */
  comm?: string;
  /** Its threads' tracks, which are neighbours in `timeline.tracks`. */
  tracks: readonly Track[];
}

/** From `from` up to but not including `to`. By default they are the timeline's own. */
export interface TimeRange {
  from?: bigint | undefined;
  to?: bigint | undefined;
}

/** A thread's nanoseconds in each state, or in `sampled` intervals, and its count of samples. */
export interface ThreadTotal extends Thread, Record<ThreadState | 'sampled' | 'events', number> {}

/** The system calls or spans of one name that overlap a range, and their time inside it. */
export interface NameTotal {
  name: string;
  /** A span's category. */
  category?: string;
  count: number;
  duration: number;
}

/** What some tracks hold in a range. Each list has the busiest first. */
export interface RangeTotals {
  events: number;
  /** The events that were lost in the gaps which overlap the range. */
  lost: number;
  threads: ThreadTotal[];
  syscalls: NameTotal[];
  spans: NameTotal[];
}

/** A range of time, from `from` up to but not including `to`, drawn `width` pixels wide. */
export interface Viewport {
  from: bigint;
  to: bigint;
  /** From 1 to 16,384. */
  width: number;
}

/**
 * Rectangles to draw, as columns, left to right and at most one for each pixel. One is a whole
 * interval, or stands for all the small ones in a pixel.
 */
export interface Slices {
  length: number;
  /** Whole pixels: it covers `left` up to but not including `right`. */
  left: Uint32Array;
  right: Uint32Array;
  /**
   * An index into `timeline.labels`, which gives the thread's name, the state, or the call's or
   * span's name.
   */
  label: Uint32Array;
  /** How many intervals it stands for. */
  count: Uint32Array;
  /** The share of its time, from 0 to 1, that they cover. */
  fill: Float32Array;
}

/**
 * A recording's intervals and sample times, kept in the core. The cost of drawing depends on the
 * number of pixels, and not on the number of events.
 */
export interface Timeline extends Disposable {
  /** What `analyze()` gives, from the same pass. */
  readonly analysis: Analysis;
  /** The range that holds everything; `to` is past the last event. Both are 0 with no times. */
  readonly from: bigint;
  readonly to: bigint;
  /**
   * The whole recording's tracks, then each CPU's, then those with names, then each thread's, in
   * the order of `processes`.
   */
  readonly tracks: readonly Track[];
  /**
   * The one that ran longest first, or where that is unknown the one with the most events. The idle
   * task is last. The threads of each are in the same order.
   */
  readonly processes: readonly TimelineProcess[];
  readonly labels: readonly string[];
  /** The samples in each pixel of an `events` track, or of several together. */
  density(tracks: number | readonly number[], viewport: Viewport): Uint32Array;
  /** What to draw for any other track. */
  slices(track: number, viewport: Viewport): Slices;
  /**
   * How many of these tracks are busy in each pixel, on average. For threads' states that is the
   * number of CPUs they use, and for a disk's spans it is the number of requests in flight.
   */
  load(tracks: number | readonly number[], viewport: Viewport): Float32Array;
  /** 1 for each track that has a sample or an interval in the range. Sleep and `unknown` do not count. */
  active(range?: TimeRange): Uint8Array;
  /**
   * Adds up these tracks, counting only the part of each interval that is in the range. A CPU's
   * tracks and a thread's show the same runs and samples, so give one kind or the other.
   */
  totals(tracks: number | readonly number[], range?: TimeRange): RangeTotals;
  /**
   * The wake-up delay that belongs to the state or run at `time`: the one that ends a sleep, the
   * one that a run follows, or the interval itself. There is none after a preemption, or where
   * events were lost.
   */
  wakeUp(track: number, time: bigint): Interval | undefined;
  /** The interval at `time`, or else the nearest within `tolerance` nanoseconds. */
  at(track: number, time: bigint, tolerance?: number): Interval | undefined;
  /** A track's intervals that overlap the range, in order. */
  intervals(track: number, range?: TimeRange): Iterable<Interval>;
  /** Frees it at once; closing the trace does too. */
  close(): void;
}
