import type { Core, Pointer } from '../wasm/module.js';
import type { Sequence } from '../wasm/outputs.js';
import type { Session, TaskOptions } from '../wasm/session.js';
import { TraceEvent } from './event.js';
import { Rows } from './rows.js';
import { SelectedQuery, type SelectingQuery } from './selection.js';
import { catalogOf } from './shapes.js';

interface BatchBindings extends Core {
  eventsJob(trace: Pointer, query: Pointer, leftOut: number, withRecords: boolean): Pointer;
}

/** The events of one output of a batch sink. */
export function eventsIn(output: Uint8Array, session: Session): TraceEvent[] {
  const rows = new Rows(output, catalogOf(session));
  const events: TraceEvent[] = [];
  while (rows.next !== rows.end) events.push(new TraceEvent(rows));
  return events;
}

type Step = IteratorResult<TraceEvent, undefined>;

// These iterators are written out because a generator takes several times as long for each event.
// Batches do come from a generator, which also keeps the engine from inlining that slow path into a
// user's loop.

class EventIterator implements IterableIterator<TraceEvent> {
  readonly #batches: Iterator<Rows>;
  #rows: Rows | undefined;

  constructor(batches: Iterator<Rows>) {
    this.#batches = batches;
  }

  next(): Step {
    let rows = this.#rows;
    if (rows === undefined || rows.next === rows.end) {
      rows = this.#batches.next().value as Rows | undefined;
      this.#rows = rows;
    }
    // If only one place makes the result, the engine need not allocate it.
    return {
      done: rows === undefined,
      value: rows === undefined ? rows : new TraceEvent(rows),
    } as Step;
  }

  return(): Step {
    this.#batches.return?.();
    this.#rows = undefined;
    return { done: true, value: undefined };
  }

  [Symbol.iterator](): this {
    return this;
  }
}

class AsyncEventIterator implements AsyncIterableIterator<TraceEvent> {
  readonly #batches: AsyncIterator<Rows>;
  #rows: Rows | undefined;
  #refilling: Promise<void> | undefined;

  constructor(batches: AsyncIterator<Rows>) {
    this.#batches = batches;
  }

  next(): Promise<Step> {
    const rows = this.#rows;
    if (rows === undefined || rows.next === rows.end) return this.#nextOfNewBatch();
    return Promise.resolve({ done: false, value: new TraceEvent(rows) });
  }

  async return(): Promise<Step> {
    this.#rows = undefined;
    await this.#batches.return?.();
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async #nextOfNewBatch(): Promise<Step> {
    // Calls that do not await each other share one refill.
    this.#refilling ??= this.#refill();
    await this.#refilling;
    return this.#rows ? this.next() : { done: true, value: undefined };
  }

  async #refill(): Promise<void> {
    try {
      this.#rows = (await this.#batches.next()).value;
    } finally {
      this.#refilling = undefined;
    }
  }
}

/** The samples that match the query, and perhaps the other records. Each loop starts a task. */
export function eventSequence(
  session: Session,
  query: SelectingQuery | undefined,
  withRecords: boolean,
  options?: TaskOptions,
): Sequence<TraceEvent> {
  const catalog = catalogOf(session);
  const selected = new SelectedQuery(query);
  const batches = session.outputs(
    (core: BatchBindings, trace: Pointer): Pointer =>
      selected.startJob(
        core,
        (pointer: Pointer, leftOut: number): Pointer =>
          core.eventsJob(trace, pointer, leftOut, withRecords),
      ),
    (output: Uint8Array): Rows => new Rows(output, catalog, selected.selection),
    options,
  );
  return {
    [Symbol.iterator]: (): EventIterator => new EventIterator(batches[Symbol.iterator]()),
    [Symbol.asyncIterator]: (): AsyncEventIterator =>
      new AsyncEventIterator(batches[Symbol.asyncIterator]()),
  };
}
