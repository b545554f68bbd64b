import { TraceError } from '../base/error.js';
import { checkedTime, type Query, withQuery } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { SliceWord } from '../wasm/constants.js';
import { parseDocument } from '../wasm/document.js';
import { type Answer, allocated, answered, type Pointer, setInput } from '../wasm/module.js';
import { type Session, sessionOf } from '../wasm/session.js';
import {
  type AnalysisBindings,
  type AnalyzeOptions,
  freeAnalysis,
  newAnalysis,
  resultsOf,
} from './analyze.js';
import type { Analysis, Interval } from './results.js';
import { type CoreTrack, inOrder, type Leader } from './track-order.js';
import type {
  NameTotal,
  RangeTotals,
  Slices,
  ThreadTotal,
  Timeline,
  TimelineProcess,
  TimeRange,
  Track,
  Viewport,
} from './tracks.js';

interface TimelineBindings extends AnalysisBindings {
  timelineNew(analysis: Pointer): Pointer;
  timelineFree(timeline: Pointer): void;
  timelineJob(timeline: Pointer, query: Pointer): Pointer;
  timelineDescribe(timeline: Pointer): Answer;
  timelineSlices(timeline: Pointer, track: number, from: bigint, to: bigint, width: number): Answer;
  timelineDensity(timeline: Pointer, from: bigint, to: bigint, width: number): Answer;
  timelineLoad(timeline: Pointer, from: bigint, to: bigint, width: number): Answer;
  timelineTotals(timeline: Pointer, from: bigint, to: bigint): Answer;
  timelineActive(timeline: Pointer, from: bigint, to: bigint): Answer;
  timelineWakeUp(timeline: Pointer, track: number, time: bigint): Answer;
  timelineIntervalAt(timeline: Pointer, track: number, time: bigint, tolerance: bigint): Answer;
  timelineIntervals(
    timeline: Pointer,
    track: number,
    from: bigint,
    to: bigint,
    skip: number,
    limit: number,
  ): Answer;
}

type Described = Pick<Timeline, 'from' | 'to' | 'labels'> & {
  tracks: CoreTrack[];
  leaders: Leader[];
};

interface Held {
  readonly session: Session;
  readonly analysis: Pointer;
  timeline: Pointer;
  isFreed?: boolean;
}

const MAX_WIDTH = 16384;
const INTERVALS_AT_ONCE = 1024;

function free(held: Held): void {
  if (held.isFreed || held.session.isClosed) return;
  held.isFreed = true;
  (held.session.core as TimelineBindings).timelineFree(held.timeline);
  freeAnalysis(held.session, held.analysis);
}

const forgotten = new FinalizationRegistry<Held>(free);

function checkedViewport(viewport: Viewport): [from: bigint, to: bigint, width: number] {
  const { from, to, width } = viewport ?? {};
  const fits = (time: bigint): boolean =>
    typeof time === 'bigint' && BigInt.asUintN(64, time) === time;
  const isWidth = Number.isInteger(width) && width >= 1 && width <= MAX_WIDTH;
  if (!isWidth || !fits(from) || !fits(to) || from >= to) {
    throw new TraceError(
      'bad-argument',
      `A viewport needs bigints with 0 <= from < to, and a whole width from 1 to ${MAX_WIDTH}.`,
    );
  }
  return [from, to, width];
}

function copyOf(answer: Answer): ArrayBuffer {
  return answered(answer).slice().buffer;
}

class CoreTimeline implements Timeline {
  readonly analysis: Analysis;
  readonly from: bigint;
  readonly to: bigint;
  readonly tracks: readonly Track[];
  readonly processes: readonly TimelineProcess[];
  readonly labels: readonly string[];
  readonly #held: Held;
  /** The core's number of each track. */
  readonly #numbers: number[];

  constructor(held: Held) {
    this.#held = held;
    this.analysis = resultsOf(this.#core, held.analysis);
    const { from, to, labels, tracks, leaders } = parseDocument<Described>(
      this.#core.timelineDescribe(held.timeline),
    );
    const ordered = inOrder(tracks, leaders);
    this.#numbers = ordered.numbers;
    this.tracks = ordered.tracks;
    this.processes = ordered.processes;
    this.from = from;
    this.to = to;
    this.labels = labels;
    forgotten.register(this, held);
  }

  get #core(): TimelineBindings {
    if (this.#held.isFreed) throw new TraceError('closed', 'The timeline is closed.');
    return this.#held.session.core as TimelineBindings;
  }

  #numberOf(track: number, holdsEvents?: boolean): number {
    const kind = this.tracks[track]?.kind;
    if (!kind) throw new TraceError('bad-argument', `The timeline has no track ${track}.`);
    if (holdsEvents !== undefined && holdsEvents !== (kind === 'events')) {
      const method = holdsEvents ? 'slices' : 'density';
      throw new TraceError('bad-argument', `Track ${track} holds ${kind}: use ${method}().`);
    }
    return this.#numbers[track];
  }

  /** Gives the core the list of tracks for its next call. */
  #choose(tracks: number | readonly number[], holdEvents?: boolean): TimelineBindings {
    const ids = Array.isArray(tracks) ? tracks : [tracks];
    const numbers = new Uint32Array(ids.length);
    for (let i = 0; i < ids.length; i++) numbers[i] = this.#numberOf(ids[i], holdEvents);
    setInput(this.#core, new Uint8Array(numbers.buffer));
    return this.#core;
  }

  #checkedRange({ from = this.from, to = this.to }: TimeRange = {}): [from: bigint, to: bigint] {
    return [checkedTime('from', from), checkedTime('to', to)];
  }

  density(tracks: number | readonly number[], viewport: Viewport): Uint32Array {
    const view = checkedViewport(viewport);
    return new Uint32Array(
      copyOf(this.#choose(tracks, true).timelineDensity(this.#held.timeline, ...view)),
    );
  }

  load(tracks: number | readonly number[], viewport: Viewport): Float32Array {
    const view = checkedViewport(viewport);
    return new Float32Array(
      copyOf(this.#choose(tracks, false).timelineLoad(this.#held.timeline, ...view)),
    );
  }

  active(range?: TimeRange): Uint8Array {
    const marks = answered(
      this.#core.timelineActive(this.#held.timeline, ...this.#checkedRange(range)),
    );
    const byId = new Uint8Array(marks.length);
    for (let id = 0; id < byId.length; id++) byId[id] = marks[this.#numbers[id]];
    return byId;
  }

  totals(tracks: number | readonly number[], range?: TimeRange): RangeTotals {
    const checked = this.#checkedRange(range);
    const totals = parseDocument<RangeTotals>(
      this.#choose(tracks).timelineTotals(this.#held.timeline, ...checked),
    );
    totals.threads.sort(
      (a: ThreadTotal, b: ThreadTotal): number =>
        b.running + b.sampled - a.running - a.sampled || b.events - a.events,
    );
    for (const list of [totals.syscalls, totals.spans]) {
      list.sort((a: NameTotal, b: NameTotal): number => b.duration - a.duration);
    }
    return totals;
  }

  wakeUp(track: number, time: bigint): Interval | undefined {
    const found = this.#core.timelineWakeUp(
      this.#held.timeline,
      this.#numberOf(track),
      checkedTime('time', time),
    );
    return parseDocument<Interval | null>(found) ?? undefined;
  }

  slices(track: number, viewport: Viewport): Slices {
    const number = this.#numberOf(track, false);
    const drawn = this.#core.timelineSlices(
      this.#held.timeline,
      number,
      ...checkedViewport(viewport),
    );
    const { buffer, byteOffset, byteLength } = answered(drawn);
    const words = new Uint32Array(buffer, byteOffset, byteLength / Uint32Array.BYTES_PER_ELEMENT);
    const length = words.length / SliceWord.end;
    const column = (word: number): Uint32Array => {
      const values = new Uint32Array(length);
      for (let i = 0; i < length; i++) values[i] = words[i * SliceWord.end + word];
      return values;
    };
    const fill = new Float32Array(column(SliceWord.fill).buffer);
    return {
      length,
      left: column(SliceWord.left),
      right: column(SliceWord.right),
      label: column(SliceWord.label),
      count: column(SliceWord.count),
      fill,
    };
  }

  at(track: number, time: bigint, tolerance: number = 0): Interval | undefined {
    const found = this.#core.timelineIntervalAt(
      this.#held.timeline,
      this.#numberOf(track),
      checkedTime('time', time),
      checkedTime('tolerance', Math.floor(tolerance)),
    );
    return parseDocument<Interval | null>(found) ?? undefined;
  }

  *intervals(track: number, range?: TimeRange): Generator<Interval> {
    const number = this.#numberOf(track);
    const [from, to] = this.#checkedRange(range);
    for (let skip = 0; ; skip += INTERVALS_AT_ONCE) {
      const some = parseDocument<Interval[]>(
        this.#core.timelineIntervals(
          this.#held.timeline,
          number,
          from,
          to,
          skip,
          INTERVALS_AT_ONCE,
        ),
      );
      yield* some;
      if (some.length < INTERVALS_AT_ONCE) return;
    }
  }

  close(): void {
    free(this.#held);
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

/** The recording's tracks, ready to draw at any scale, and its analysis: both from one pass. */
export async function timeline(
  trace: Trace,
  query?: Query,
  options: AnalyzeOptions = {},
): Promise<Timeline> {
  const session = sessionOf(trace);
  const held: Held = { session, analysis: newAnalysis(session, options), timeline: 0 };
  try {
    await session.bytes((core: TimelineBindings): Pointer => {
      held.timeline = allocated(core.timelineNew(held.analysis));
      return withQuery(
        core,
        query,
        (chosen: Pointer): Pointer => core.timelineJob(held.timeline, chosen),
      );
    }, options);
    return new CoreTimeline(held);
  } catch (error) {
    free(held);
    throw error;
  }
}
