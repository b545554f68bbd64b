import { TraceError } from '../base/error.js';
import { checkedTime, type Query, withQuery } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { SliceWord } from '../wasm/constants.js';
import { parseDocument } from '../wasm/document.js';
import { type Answer, allocated, answered, type Pointer } from '../wasm/module.js';
import { type Session, sessionOf } from '../wasm/session.js';
import {
  type AnalysisBindings,
  type AnalyzeOptions,
  freeAnalysis,
  newAnalysis,
  resultsOf,
} from './analyze.js';
import type { Analysis, Interval } from './results.js';
import type { Slices, Timeline, Track, Viewport } from './tracks.js';

interface TimelineBindings extends AnalysisBindings {
  timelineNew(analysis: Pointer): Pointer;
  timelineFree(timeline: Pointer): void;
  timelineJob(timeline: Pointer, query: Pointer): Pointer;
  timelineDescribe(timeline: Pointer): Answer;
  timelineDraw(timeline: Pointer, track: number, from: bigint, to: bigint, width: number): Answer;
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

type Described = Pick<Timeline, 'from' | 'to' | 'labels'> & { tracks: Track[] };

interface Held {
  readonly session: Session;
  readonly analysis: Pointer;
  timeline: Pointer;
  isFreed?: boolean;
}

const MAX_WIDTH = 16384;
const INTERVALS_AT_ONCE = 1024;
const KIND_ORDER: readonly Track['kind'][] = [
  'running',
  'states',
  'syscalls',
  'spans',
  'events',
  'lost',
];

function free(held: Held): void {
  if (held.isFreed || held.session.isClosed) return;
  held.isFreed = true;
  (held.session.core as TimelineBindings).timelineFree(held.timeline);
  freeAnalysis(held.session, held.analysis);
}

const forgotten = new FinalizationRegistry<Held>(free);

function displayOrder(tracks: readonly Track[]): (a: Track, b: Track) => number {
  const busyness = new Map<number | undefined, number>();
  for (const { thread, count } of tracks) {
    if (thread) busyness.set(thread.pid, (busyness.get(thread.pid) ?? 0) + count);
  }
  return (a: Track, b: Track): number =>
    (a.thread &&
      b.thread &&
      ((busyness.get(b.thread.pid) ?? 0) - (busyness.get(a.thread.pid) ?? 0) ||
        (a.thread.pid ?? -1) - (b.thread.pid ?? -1) ||
        a.thread.tid - b.thread.tid)) ||
    (a.name && b.name && a.name.localeCompare(b.name, 'en', { numeric: true })) ||
    a.group - b.group ||
    KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind);
}

class CoreTimeline implements Timeline {
  readonly analysis: Analysis;
  readonly from: bigint;
  readonly to: bigint;
  readonly tracks: readonly Track[];
  readonly labels: readonly string[];
  readonly #held: Held;
  /** The core's number of each track. */
  readonly #numbers: number[];

  constructor(held: Held) {
    this.#held = held;
    this.analysis = resultsOf(this.#core, held.analysis);
    const { from, to, labels, tracks } = parseDocument<Described>(
      this.#core.timelineDescribe(held.timeline),
    );
    const compare = displayOrder(tracks);
    this.#numbers = [...tracks.keys()].sort((a: number, b: number): number =>
      compare(tracks[a], tracks[b]),
    );
    this.tracks = this.#numbers.map((at: number, id: number): Track => ({ ...tracks[at], id }));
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

  #draw(number: number, viewport: Viewport): ArrayBuffer {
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
    const drawn = this.#core.timelineDraw(this.#held.timeline, number, from, to, width);
    return answered(drawn).slice().buffer;
  }

  density(track: number, viewport: Viewport): Uint32Array {
    return new Uint32Array(this.#draw(this.#numberOf(track, true), viewport));
  }

  slices(track: number, viewport: Viewport): Slices {
    const words = new Uint32Array(this.#draw(this.#numberOf(track, false), viewport));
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

  *intervals(track: number, range: { from?: bigint; to?: bigint } = {}): Generator<Interval> {
    const number = this.#numberOf(track);
    const from = checkedTime('from', range.from ?? this.from);
    const to = checkedTime('to', range.to ?? this.to);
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
