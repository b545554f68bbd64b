import type { Analysis, Interval, Thread } from './results.js';

/**
 * One row of a timeline. It belongs to a CPU, a thread or a name, or else to the whole recording.
 *
 * - `events`: the density of samples.
 * - `running`: which thread a CPU ran.
 * - `states`: a thread's `ThreadState`s.
 * - `syscalls`: a thread's.
 * - `spans`: a thread's, a CPU's interrupts, or those of a name. Spans that overlap take several
 *   tracks.
 * - `lost`: where the kernel dropped events.
 */
export interface Track {
  /** Its position in `timeline.tracks`. */
  id: number;
  kind: 'events' | 'running' | 'states' | 'syscalls' | 'spans' | 'lost';
  cpu?: number;
  thread?: Thread;
  /** What its spans belong to, if not a CPU or a thread: a disk, its queue, or a chosen pair. */
  name?: string;
  /** Equal for the tracks of one CPU, thread or name, or of the whole recording. */
  group: number;
  /** The number of its samples or intervals. */
  count: number;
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
   * The whole recording's tracks, then each CPU's, then those with names, then each thread's, with
   * the busiest process first.
   */
  readonly tracks: readonly Track[];
  readonly labels: readonly string[];
  /** The samples in each pixel of an `events` track. */
  density(track: number, viewport: Viewport): Uint32Array;
  /** What to draw for any other track. */
  slices(track: number, viewport: Viewport): Slices;
  /** The interval at `time`, or else the nearest within `tolerance` nanoseconds. */
  at(track: number, time: bigint, tolerance?: number): Interval | undefined;
  /** A track's intervals that overlap the range, in order. */
  intervals(track: number, range?: { from?: bigint; to?: bigint }): Iterable<Interval>;
  /** Frees it at once; closing the trace does too. */
  close(): void;
}
