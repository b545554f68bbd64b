import { transfer } from 'comlink';
import type { EventType, Query, RunOptions, Trace } from 'perf-data';
import {
  type Analysis,
  analyze,
  type Interval,
  type IntervalChoice,
  type Pair,
  type SpanCategory,
  type Thread,
  type Timeline,
  type Track,
  timeline,
  type Viewport,
} from 'perf-data/analysis';
import { EXITING } from '../text/names.js';
import { clamp } from '../text/numbers.js';
import { middleOf } from '../text/time.js';
import { failureOf } from './failure.js';
import type { Jobs } from './jobs.js';
import type { Row } from './row.js';
import { keyOf, Slot } from './slot.js';
import { type Lane, Layout, type Outline } from './timeline/layout.js';
import { buffersOf, Painter, type Picture } from './timeline/pictures.js';
import { MATCHING, Rows, threadKey } from './timeline/rows.js';
import { type Placed, placeOn, type Selection, selectionOf } from './timeline/selection.js';
import { lanesIn, relatedLanes, type Sheet, type Window } from './timeline/sheet.js';
import { type SliceEvents, sliceEvents } from './timeline/slice-events.js';
import { type Totals, totalsOf } from './timeline/totals.js';
import type { Whole } from './whole.js';

export interface TimelineSummary extends Pick<Timeline, 'analysis' | 'from' | 'to'> {
  /** The user's pair that its spans are from. */
  readonly pair?: Pair;
  /** Why that pair could not be used. */
  readonly pairFault?: string;
}

type Built = { readonly line: Timeline } & Pick<TimelineSummary, 'pair' | 'pairFault'>;

/** What a row of a table knows of an interval. */
export type Moment = Pick<Interval, 'kind' | 'start' | 'duration' | 'thread'>;

/** One of an analysis's lists of the longest intervals. */
export type LongestList = 'syscalls' | 'delays' | { readonly category: string };

function listIn(
  { syscalls, scheduling, spans }: Analysis,
  list: LongestList,
): Interval[] | undefined {
  if (list === 'syscalls') return syscalls?.slowest;
  if (list === 'delays') return scheduling?.worstDelays;
  return spans?.categories.find(({ category }: SpanCategory): boolean => category === list.category)
    ?.slowest;
}

const TRACK_KINDS: Partial<Record<Interval['kind'], Track['kind']>> = {
  syscall: 'syscalls',
  span: 'spans',
  lost: 'lost',
};

/** Answers the timeline's, the overview's and the latency tables' questions. */
export class TimeReader {
  readonly #trace: Trace;
  readonly #whole: Whole;
  readonly #paired: Slot<Timeline>;
  readonly #filtered: Slot<Analysis>;
  readonly #jobs: Jobs;
  readonly #longest = new Map<string, Slot<Interval[]>>();
  /** The timeline of the last `summary()`, which the other methods answer from. */
  #current: Promise<Built> | undefined;
  #rows: Rows | undefined;
  #layout: { key: string; rows: Rows; layout: Layout } | undefined;
  #threads: { version: number; keys?: Set<string> } = { version: 0 };

  constructor(trace: Trace, jobs: Jobs, whole: Whole) {
    this.#trace = trace;
    this.#whole = whole;
    this.#jobs = jobs;
    this.#paired = new Slot(jobs, 'Pairing events');
    this.#filtered = new Slot(jobs, 'Analysing');
  }

  /** With a pair, spans are those of that pair from now on. */
  async summary(pair?: Pair): Promise<TimelineSummary> {
    this.#current = this.#build(pair);
    const { line, ...chosen } = await this.#current;
    return { analysis: line.analysis, from: line.from, to: line.to, ...chosen };
  }

  async analysis(query: Query): Promise<Analysis> {
    const { pair } = await this.#timeline();
    return this.#filtered.get(
      [query, pair],
      (options: RunOptions): Promise<Analysis> =>
        analyze(this.#trace, query, { ...options, pairs: pair && [pair] }),
    );
  }

  /** What a list of the query's analysis would hold, if it took only the chosen intervals. */
  async longest(
    list: LongestList,
    query: Query | undefined,
    slowestOf: IntervalChoice,
  ): Promise<Interval[]> {
    const { pair } = await this.#timeline();
    const title = `Listing ${typeof list === 'string' ? list : `${list.category} spans`}`;
    const slot = this.#longest.get(title) ?? new Slot<Interval[]>(this.#jobs, title);
    this.#longest.set(title, slot);
    return slot.get([query, pair, slowestOf], async (run: RunOptions): Promise<Interval[]> => {
      const options = { ...run, slowestOf, pairs: pair && [pair] };
      return listIn(await analyze(this.#trace, query, options), list) ?? [];
    });
  }

  /** Finds the threads that have events of the query, and gives the `threads` of an outline. */
  async matchThreads(query: Query): Promise<number> {
    const keys = new Set((await this.analysis(query)).overview.threads.map(threadKey));
    this.#threads = { version: this.#threads.version + 1, keys };
    return this.#threads.version;
  }

  async sheet(
    outline: Outline,
    window: Window,
    viewport: Viewport,
    others: number[],
  ): Promise<Sheet> {
    const rows = await this.#allRows();
    const layout = this.#layOut(rows, outline);
    const shown = lanesIn(layout, window);
    const related = relatedLanes(rows, others);
    const painter = new Painter(rows, viewport, this.#rate(rows.line));
    const pictures = new Map<number, Picture>();
    for (const { id } of [...shown.lanes, ...related]) {
      if (id !== MATCHING) pictures.set(id, painter.pictureOf(id));
    }
    const { height, emptyCount } = layout;
    const sheet = { ...shown, viewport, height, emptyCount, related, pictures };
    return transfer(sheet, [...pictures.values()].flatMap(buffersOf));
  }

  /** The row that is `step` rows below the selected one, or below the top if none is shown. */
  async rowBeside(outline: Outline, step: number): Promise<number | undefined> {
    const { ids } = this.#layOut(await this.#allRows(), outline);
    const index = outline.selected === undefined ? -1 : ids.indexOf(outline.selected);
    return ids[clamp(index + step, 0, ids.length - 1)];
  }

  async lane(outline: Outline, id: number): Promise<Lane | undefined> {
    const layout = this.#layOut(await this.#allRows(), outline);
    const index = layout.ids.indexOf(id);
    return index < 0 ? undefined : layout.laneAt(index);
  }

  async selection(id: number, at: bigint | undefined): Promise<Selection | undefined> {
    const [rows, { index }] = await Promise.all([this.#allRows(), this.#whole()]);
    const row = rows.factsOf(id);
    return row && selectionOf(rows, index, row, at);
  }

  async eventsOf(query: Query): Promise<SliceEvents> {
    return sliceEvents((await this.#whole()).index, query);
  }

  async totals(id: number | undefined, from: bigint, to: bigint): Promise<Totals> {
    return totalsOf(await this.#allRows(), id, from, to);
  }

  /** The default tolerance finds an interval that has no length. */
  async at(track: number, time: bigint, tolerance: number = 1): Promise<Interval | undefined> {
    const { line } = await this.#timeline();
    const hasIntervals = (line.tracks[track]?.kind ?? 'events') !== 'events';
    return hasIntervals ? line.at(track, time, tolerance) : undefined;
  }

  /** The first interval that starts after `time`. */
  async next(track: number, time: bigint): Promise<Interval | undefined> {
    for (const interval of (await this.#timeline()).line.intervals(track, { from: time })) {
      if (interval.start > time) return interval;
    }
    return undefined;
  }

  /** The last interval that starts before `time`. */
  async previous(track: number, time: bigint): Promise<Interval | undefined> {
    const { line } = await this.#timeline();
    let found: Interval | undefined;
    for (let reach = 1n, from = time; !found && from > line.from; reach *= 2n) {
      from = time - reach;
      for (const interval of line.intervals(track, { from, to: time })) {
        if (interval.start < time) found = interval;
      }
    }
    return found;
  }

  async locate(moment: Moment): Promise<Placed | undefined> {
    const { kind, start, duration, thread } = moment;
    const rows = await this.#allRows();
    const at = middleOf(moment);
    function holdsIt(track: Track): boolean {
      if (track.kind !== (TRACK_KINDS[kind] ?? 'states')) return false;
      if (thread && track.thread && thread.tid !== track.thread.tid) return false;
      const found = rows.line.at(track.id, at);
      return found?.start === start && found.duration === duration;
    }
    return placeOn(rows, rows.line.tracks.find(holdsIt), at);
  }

  /** The track that shows an event of this thread and CPU. */
  async eventsTrack(
    time: bigint,
    { pid, tid, cpu }: Pick<Row, 'pid' | 'tid' | 'cpu'>,
  ): Promise<Placed | undefined> {
    const rows = await this.#allRows();
    const tracks = rows.line.tracks.filter(({ kind }: Track): boolean => kind === 'events');
    const isOwner = ({ from = time, to = time, ...ids }: Thread): boolean =>
      ids.tid === tid && (tid !== EXITING || ids.pid === pid) && from <= time && time <= to;
    const ofThread = tracks.find(({ thread }: Track): boolean => !!thread && isOwner(thread));
    return placeOn(
      rows,
      ofThread ?? tracks.find((track: Track): boolean => track.cpu === cpu),
      time,
    );
  }

  /** A pair that cannot be used leaves the other views working. */
  async #build(pair: Pair | undefined): Promise<Built> {
    if (!pair) this.#paired.clear();
    const { timeline: whole } = await this.#whole();
    if (!pair) return { line: whole };
    try {
      const line = await this.#paired.get(
        pair,
        (options: RunOptions): Promise<Timeline> =>
          timeline(this.#trace, {}, { ...options, pairs: [pair] }),
      );
      return { line, pair };
    } catch (error) {
      return { line: whole, pairFault: failureOf(error).message };
    }
  }

  async #timeline(): Promise<Built> {
    return this.#current ?? this.#build(undefined);
  }

  async #allRows(): Promise<Rows> {
    const { line } = await this.#timeline();
    if (this.#rows?.line !== line) this.#rows = new Rows(line);
    return this.#rows;
  }

  #layOut(rows: Rows, outline: Outline): Layout {
    const key = keyOf(outline);
    if (this.#layout?.key !== key || this.#layout.rows !== rows) {
      const threads = outline.threads === undefined ? undefined : this.#threads.keys;
      this.#layout = { key, rows, layout: new Layout(rows, outline, threads) };
    }
    return this.#layout.layout;
  }

  /** The samples that a busy CPU makes in a second, if all events are sampled at one rate. */
  #rate({ analysis }: Timeline): number | undefined {
    const rates = new Set<bigint | undefined>();
    for (const { name } of analysis.overview.events) {
      const type = this.#trace.eventTypes.find((one: EventType): boolean => one.name === name);
      rates.add(type?.format ? undefined : type?.attr?.sampleFreq);
    }
    const [rate] = rates;
    return rates.size === 1 && rate ? Number(rate) : undefined;
  }
}
