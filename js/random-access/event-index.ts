import { refuse, TraceError, type TraceWarning } from '../base/error.js';
import { eventsIn } from '../events/batch.js';
import type { TraceEvent } from '../events/event.js';
import { checkedTime, type Query, refuseQuery, withQuery } from '../query/query.js';
import { parseDocument } from '../wasm/document.js';
import { type Answer, allocated, type Core, type Pointer, setInput } from '../wasm/module.js';
import type { RunOptions } from '../wasm/run.js';
import type { Session, TaskOptions } from '../wasm/session.js';
import { type EventSummary, type ShapeDocument, summarize } from './field-summaries.js';
import { type Histogram, type HistogramDocument, histogramFrom } from './histogram.js';

/** The options of `index.sort()`, which ascends by default. */
export interface SortOptions extends RunOptions {
  readonly descending?: boolean;
}

/** The options of `index.histogram()`. */
export interface HistogramOptions extends RunOptions {
  /** The most bins on the linear scale, from 2 to 10,000; 40 by default. */
  readonly bins?: number;
  /** `'log'` has a bin for each power of two. */
  readonly scale?: 'linear' | 'log';
}

/** `indexSort` and `indexHistogram` take the field's path from the input, and `indexSearch` its text. */
interface IndexBindings extends Core {
  indexNew(): Pointer;
  indexRelease(index: Pointer): void;
  indexLength(index: Pointer): number;
  indexRowAt(index: Pointer, time: bigint): number;
  indexIdAt(index: Pointer, row: number): number;
  indexRowOf(index: Pointer, id: number): number;
  indexShapes(index: Pointer): Answer;
  indexWarning(index: Pointer): Answer;
  indexBuild(into: Pointer, trace: Pointer, query: Pointer): Pointer;
  indexBuildBeside(into: Pointer, job: Pointer): void;
  indexNarrow(into: Pointer, from: Pointer, query: Pointer): Pointer;
  indexSort(into: Pointer, from: Pointer, descending: boolean): Pointer;
  indexRows(index: Pointer, start: number, count: number): Pointer;
  indexSearch(index: Pointer): Pointer;
  indexHistogram(index: Pointer, bins: number, logarithmic: boolean): Pointer;
}

interface Held {
  readonly session: Session;
  pointer: Pointer;
}

function release(held: Held): void {
  if (held.pointer && !held.session.isClosed) {
    (held.session.core as IndexBindings).indexRelease(held.pointer);
  }
  held.pointer = 0;
}

const forgotten = new FinalizationRegistry<Held>(release);

function setPath(core: Core, field: string): void {
  if (typeof field !== 'string') refuseQuery('A field', 'a path such as "next_pid"', field);
  setInput(core, new TextEncoder().encode(field));
}

function checkRange(what: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  const range = most === Infinity ? `from ${least} up` : `from ${least} to ${most}`;
  refuse(what, `a whole number ${range}`, value);
}

/** Makes an index that `work` fills. */
async function filledBy<Event>(
  session: Session,
  work: (into: Pointer) => Promise<unknown>,
): Promise<EventIndex<Event>> {
  const held = { session, pointer: allocated((session.core as IndexBindings).indexNew()) };
  try {
    await work(held.pointer);
    return new EventIndex<Event>(held);
  } catch (error) {
    release(held);
    throw error;
  }
}

/** Makes an index that the task from `start` fills. */
function fill<Event>(
  session: Session,
  options: TaskOptions | undefined,
  start: (core: IndexBindings, into: Pointer) => Pointer,
): Promise<EventIndex<Event>> {
  return filledBy(
    session,
    (into: Pointer): Promise<unknown> =>
      session.bytes((core: IndexBindings): Pointer => start(core, into), options),
  );
}

/**
 * Random access to a recording's events. An index never changes: `narrow()` and `sort()` give new
 * ones, which share its storage and outlive it.
 */
export class EventIndex<Event = TraceEvent> implements Disposable {
  /** The number of rows. */
  readonly length: number;
  /** Set where the query that `narrow()` made it from has a time outside the recording. */
  readonly warning: TraceWarning | undefined;
  readonly #held: Held;

  /** @internal */
  constructor(held: Held) {
    this.#held = held;
    this.length = this.#core.indexLength(held.pointer);
    this.warning =
      parseDocument<TraceWarning | null>(this.#core.indexWarning(held.pointer)) ?? undefined;
    forgotten.register(this, held);
  }

  /** The events of `count` rows from `start`, or of as many as there are. */
  async rows(start: number, count: number, options?: RunOptions): Promise<Event[]> {
    checkRange('start', start, 0, Infinity);
    if (count !== Infinity) checkRange('count', count, 0, Infinity);
    const [first, most] = [Math.min(start, this.length), Math.min(count, this.length)];
    const { session } = this.#held;
    const batches = session.outputs(
      (core: IndexBindings): Pointer => core.indexRows(this.#pointer, first, most),
      (output: Uint8Array): TraceEvent[] => eventsIn(output, session),
      this.#taskOptions(options),
    );
    const events: TraceEvent[] = [];
    for await (const batch of batches) events.push(...batch);
    return events as Event[];
  }

  /** The row of the earliest event at or after `time`, or `length` when there is none. */
  rowAt(time: bigint | number): number {
    return this.#core.indexRowAt(this.#pointer, checkedTime('time', time));
  }

  /**
   * The id of a row's event. The event has the same id in the indexes that are made from this one.
   */
  idAt(row: number): number {
    checkRange('row', row, 0, this.length - 1);
    return this.#core.indexIdAt(this.#pointer, row);
  }

  /** The row of the event that has this id, or `length` when there is none. */
  rowOf(id: number): number {
    return id === id >>> 0 ? this.#core.indexRowOf(this.#pointer, id) : this.length;
  }

  /** The rows that match `query` too, in the same order. It reads records only for their fields. */
  narrow(query: Query, options?: RunOptions): Promise<EventIndex<Event>> {
    return fill(
      this.#held.session,
      this.#taskOptions(options),
      (core: IndexBindings, into: Pointer): Pointer =>
        withQuery(
          core,
          query,
          (compiled: Pointer): Pointer => core.indexNarrow(into, this.#pointer, compiled),
        ),
    );
  }

  /**
   * Sorts the rows by a field's path, written as in `where`. Ties keep their order, and rows
   * without the field come last.
   */
  sort(field: string, options?: SortOptions): Promise<EventIndex<Event>> {
    return fill(
      this.#held.session,
      this.#taskOptions(options),
      (core: IndexBindings, into: Pointer): Pointer => {
        setPath(core, field);
        return core.indexSort(into, this.#pointer, Boolean(options?.descending));
      },
    );
  }

  /**
   * The rows, in rising order, that have `text` in their event's name, thread name, text or labels.
   * A sample with no payload has its stack's functions searched. ASCII letters match in either case.
   */
  async search(text: string, options?: RunOptions): Promise<Uint32Array> {
    if (typeof text !== 'string') refuse('What is searched for', 'a string', text);
    const bytes = await this.#held.session.bytes((core: IndexBindings): Pointer => {
      setInput(core, new TextEncoder().encode(text));
      return core.indexSearch(this.#pointer);
    }, this.#taskOptions(options));
    // The copy starts at a multiple of four bytes, as the rows must.
    return new Uint32Array(bytes.slice().buffer);
  }

  /** How a numeric field's values are spread over the rows. */
  async histogram(field: string, options: HistogramOptions = {}): Promise<Histogram> {
    const { bins = 40, scale = 'linear' } = options;
    checkRange('bins', bins, 2, 10_000);
    if (scale !== 'linear' && scale !== 'log') refuse('scale', '"linear" or "log"', scale);
    const document = await this.#held.session.document<IndexBindings, HistogramDocument>(
      (core: IndexBindings): Pointer => {
        setPath(core, field);
        return core.indexHistogram(this.#pointer, bins, scale === 'log');
      },
      this.#taskOptions(options),
    );
    return histogramFrom(document, scale === 'log');
  }

  /** The names of the events in the rows, with their counts and fields. */
  async fields(): Promise<EventSummary[]> {
    return summarize(parseDocument<ShapeDocument[]>(this.#core.indexShapes(this.#pointer)));
  }

  /** Frees it at once; closing the trace does too. Calls that are under way still finish. */
  close(): void {
    release(this.#held);
  }

  [Symbol.dispose](): void {
    this.close();
  }

  get #core(): IndexBindings {
    return this.#held.session.core as IndexBindings;
  }

  get #pointer(): Pointer {
    if (!this.#held.pointer) throw new TraceError('closed', 'The index is closed.');
    return this.#held.pointer;
  }

  /** Passing the parts marks the task as not being a new pass, which a stream could not give. */
  #taskOptions({ signal, onProgress }: RunOptions = {}): TaskOptions {
    return { signal, onProgress, parts: this.#held.session.parts };
  }
}

/** @internal */
export function buildIndex<Event>(
  session: Session,
  query?: Query,
  options?: RunOptions,
): Promise<EventIndex<Event>> {
  return fill(
    session,
    options,
    (core: IndexBindings, into: Pointer): Pointer =>
      withQuery(
        core,
        query,
        (compiled: Pointer): Pointer => core.indexBuild(into, session.pointer, compiled),
      ),
  );
}

/** @internal `work` makes a pass with no query, whose options it takes from its argument. */
export function buildIndexBeside<Event>(
  session: Session,
  work: (options: TaskOptions) => Promise<void>,
): Promise<EventIndex<Event>> {
  return filledBy(
    session,
    (into: Pointer): Promise<void> =>
      work({
        share: (job: Pointer): void => (session.core as IndexBindings).indexBuildBeside(into, job),
      }),
  );
}
