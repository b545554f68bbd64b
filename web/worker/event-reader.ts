import type { EventIndex, EventSummary, Histogram, Query, RunOptions, TraceEvent } from 'perf-data';
import type { Viewport } from 'perf-data/analysis';
import { type Detail, detailOf } from './detail.js';
import type { Jobs } from './jobs.js';
import { type Row, rowOf } from './row.js';
import { Slot } from './slot.js';
import type { Whole } from './whole.js';

export type Scale = 'linear' | 'log';

/** Which events the table has, and in what order. */
export interface Listing {
  readonly query?: Query;
  readonly sort?: { readonly path: string; readonly descending: boolean };
}

/** Answers the event table's questions. Every listing is narrowed from one index. */
export class EventReader {
  readonly #jobs: Jobs;
  readonly #whole: Whole;
  readonly #narrowed: Slot<EventIndex>;
  readonly #sorted: Slot<EventIndex>;

  constructor(jobs: Jobs, whole: Whole) {
    this.#jobs = jobs;
    this.#whole = whole;
    this.#narrowed = new Slot(jobs, 'Filtering');
    this.#sorted = new Slot(jobs, 'Sorting');
  }

  async eventTypes(): Promise<EventSummary[]> {
    return (await this.#index({})).fields();
  }

  async length(listing: Listing): Promise<number> {
    if (!listing.query) this.#narrowed.clear();
    return (await this.#index(listing)).length;
  }

  /** New symbols can change which events a filter keeps, and how they sort. */
  forgetFiltered(): void {
    this.#narrowed.clear();
    this.#sorted.clear();
  }

  /** Why the query may not choose what was meant. */
  async doubt(query: Query | undefined): Promise<string | undefined> {
    return (await this.#index({ query })).warning?.message;
  }

  async rows(listing: Listing, start: number, count: number): Promise<Row[]> {
    const events = await (await this.#index(listing)).rows(start, count);
    const hasFields = listing.query?.name !== undefined;
    return events.map((event: TraceEvent): Row => rowOf(event, hasFields));
  }

  /** A row with none of its texts cut short. */
  async wholeRow(listing: Listing, row: number): Promise<Row> {
    const [event] = await (await this.#index(listing)).rows(row, 1);
    return rowOf(event, true, Infinity);
  }

  /** The rows that have this text, in rising order. */
  search(listing: Listing, text: string): Promise<Uint32Array> {
    return this.#jobs.run(
      'Searching',
      async (options: RunOptions): Promise<Uint32Array> =>
        (await this.#index(listing)).search(text, options),
    );
  }

  stopSearching(): void {
    this.#jobs.cancel('Searching');
  }

  /** An event's id is the same in every listing. */
  async idAt(listing: Listing, row: number): Promise<number> {
    return (await this.#index(listing)).idAt(row);
  }

  /** The id of the first event at or after `time`, or else of the last event. */
  async idAfter(time: bigint): Promise<number> {
    const whole = await this.#index({});
    return whole.idAt(Math.min(whole.rowAt(time), whole.length - 1));
  }

  /**
   * The row of an event. If the listing leaves that event out, it is the row of the next event in
   * time.
   */
  async rowOf(listing: Listing, id: number): Promise<number | undefined> {
    const [whole, index] = await Promise.all([this.#index({}), this.#index(listing)]);
    const row = index.rowOf(id);
    if (row < index.length) return row;
    const [event] = await whole.rows(whole.rowOf(id), 1);
    if (event?.time === undefined) return undefined;
    return Math.min(index.rowAt(event.time), index.length - 1);
  }

  /** The names of the events that have no time, which no range can hold. */
  async untimed(): Promise<string[]> {
    const whole = await this.#index({});
    const timed = await whole.narrow({ from: 0n });
    const summaries = await timed.fields().finally((): void => timed.close());
    const isAllTimed = ({ name, count }: EventSummary): boolean =>
      summaries.some(
        (other: EventSummary): boolean => other.name === name && other.count === count,
      );
    return (await whole.fields()).flatMap((all: EventSummary): string | [] =>
      isAllTimed(all) ? [] : all.name,
    );
  }

  async detail(listing: Listing, row: number): Promise<Detail> {
    const [event] = await (await this.#index(listing)).rows(row, 1);
    return detailOf(event);
  }

  /** How many of the query's events fall in each pixel. */
  async density(query: Query | undefined, { from, to, width }: Viewport): Promise<Uint32Array> {
    const index = await this.#index({ query });
    const rowAt = (x: number): number =>
      index.rowAt(from + ((to - from) * BigInt(x)) / BigInt(width));
    return new Uint32Array(width).map((_: number, x: number): number => rowAt(x + 1) - rowAt(x));
  }

  /** The histogram of a field in the query's events that have this name. */
  async histogram(
    query: Query | undefined,
    name: string,
    path: string,
    scale: Scale,
  ): Promise<Histogram> {
    const index = await this.#index({ query });
    return this.#jobs.run('Counting values', async (options: RunOptions): Promise<Histogram> => {
      const named = await index.narrow({ name }, options);
      return named.histogram(path, { ...options, scale }).finally((): void => named.close());
    });
  }

  async #index({ query, sort }: Listing): Promise<EventIndex> {
    if (sort) {
      const unsorted = await this.#index({ query });
      return this.#sorted.get(
        [query, sort],
        (options: RunOptions): Promise<EventIndex> =>
          unsorted.sort(sort.path, { ...options, descending: sort.descending }),
      );
    }
    const { index: whole } = await this.#whole();
    if (!query) return whole;
    return this.#narrowed.get(
      query,
      (options: RunOptions): Promise<EventIndex> => whole.narrow(query, options),
    );
  }
}
