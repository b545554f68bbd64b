import type { Query, RunOptions, Trace } from 'perf-data';
import {
  type Analysis,
  analyze,
  type Interval,
  type Slices,
  type Thread,
  type Timeline,
  type Track,
  type Viewport,
} from 'perf-data/analysis';
import { EXITING } from '../text/names.js';
import { middleOf } from '../text/time.js';
import type { Jobs } from './jobs.js';
import type { Row } from './row.js';
import { Slot } from './slot.js';
import type { Whole } from './whole.js';

export type TimelineSummary = Pick<Timeline, 'analysis' | 'from' | 'to' | 'tracks' | 'labels'>;

/** What a row of a table knows of an interval. */
export type Moment = Pick<Interval, 'kind' | 'start' | 'duration' | 'thread'>;

/** A place on the timeline. */
export interface Placed {
  readonly track: number;
  /** Absent for the track as a whole. */
  readonly at?: bigint;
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
  readonly #filtered: Slot<Analysis>;

  constructor(trace: Trace, jobs: Jobs, whole: Whole) {
    this.#trace = trace;
    this.#whole = whole;
    this.#filtered = new Slot(jobs, 'Analysing');
  }

  async summary(): Promise<TimelineSummary> {
    const { analysis, from, to, tracks, labels } = await this.#timeline();
    return { analysis, from, to, tracks, labels };
  }

  analysis(query: Query): Promise<Analysis> {
    return this.#filtered.get(
      query,
      (options: RunOptions): Promise<Analysis> => analyze(this.#trace, query, options),
    );
  }

  async paint(tracks: number[], viewport: Viewport): Promise<(Uint32Array | Slices)[]> {
    const line = await this.#timeline();
    return tracks.map((id: number): Uint32Array | Slices =>
      line.tracks[id].kind === 'events' ? line.density(id, viewport) : line.slices(id, viewport),
    );
  }

  /** The default tolerance finds an interval that has no length. */
  async at(track: number, time: bigint, tolerance: number = 1): Promise<Interval | undefined> {
    const line = await this.#timeline();
    const hasIntervals = (line.tracks[track]?.kind ?? 'events') !== 'events';
    return hasIntervals ? line.at(track, time, tolerance) : undefined;
  }

  /** The first interval that starts after `time`. */
  async next(track: number, time: bigint): Promise<Interval | undefined> {
    for (const interval of (await this.#timeline()).intervals(track, { from: time })) {
      if (interval.start > time) return interval;
    }
    return undefined;
  }

  /** The last interval that starts before `time`. */
  async previous(track: number, time: bigint): Promise<Interval | undefined> {
    const line = await this.#timeline();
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
    const { kind, start, thread } = moment;
    const line = await this.#timeline();
    const at = middleOf(moment);
    for (const track of line.tracks) {
      if (track.kind !== (TRACK_KINDS[kind] ?? 'states')) continue;
      if (thread && track.thread && thread.tid !== track.thread.tid) continue;
      if (line.at(track.id, at)?.start === start) return { track: track.id, at };
    }
    return undefined;
  }

  /** The track that shows an event of this thread and CPU. */
  async eventsTrack(
    time: bigint,
    { pid, tid, cpu }: Pick<Row, 'pid' | 'tid' | 'cpu'>,
  ): Promise<number | undefined> {
    const tracks = (await this.#timeline()).tracks.filter(
      ({ kind }: Track): boolean => kind === 'events',
    );
    const isOwner = ({ from = time, to = time, ...ids }: Thread): boolean =>
      ids.tid === tid && (tid !== EXITING || ids.pid === pid) && from <= time && time <= to;
    const ofThread = tracks.find(({ thread }: Track): boolean => !!thread && isOwner(thread));
    return (ofThread ?? tracks.find((track: Track): boolean => track.cpu === cpu))?.id;
  }

  async #timeline(): Promise<Timeline> {
    return (await this.#whole()).timeline;
  }
}
