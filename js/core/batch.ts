import { TraceEvent } from '../event.js';
import type { Sequence } from './outputs.js';
import { Rows } from './rows.js';
import type { Task } from './run.js';
import type { Session } from './session.js';
import { type Catalog, catalogOf } from './shapes.js';

/** The events of one output of a batch sink. */
export function eventsIn(output: Uint8Array, session: Session): TraceEvent[] {
  const rows = new Rows(output, catalogOf(session));
  const events: TraceEvent[] = [];
  while (rows.next !== 0) events.push(new TraceEvent(rows));
  return events;
}

type Step = IteratorResult<TraceEvent, undefined>;

/** A tape with no rows. */
const NO_OUTPUT = /* @__PURE__ */ new Uint8Array(16);

// These iterators are written out because a generator takes several times as long for each event.

class EventIterator implements IterableIterator<TraceEvent> {
  readonly #task: Task;
  #rows: Rows;

  constructor(task: Task, catalog: Catalog) {
    this.#task = task;
    this.#rows = new Rows(NO_OUTPUT, catalog);
  }

  next(): Step {
    const done = this.#rows.next === 0 && !this.#refill();
    // With one place that makes the result, the engine need not allocate it.
    return { done, value: done ? undefined : new TraceEvent(this.#rows) } as Step;
  }

  return(): Step {
    this.#task.free();
    this.#rows.next = 0;
    return { done: true, value: undefined };
  }

  [Symbol.iterator](): this {
    return this;
  }

  #refill(): boolean {
    const output = this.#task.nextSync();
    if (output) this.#rows = new Rows(output, this.#rows.catalog);
    return output !== undefined;
  }
}

class AsyncEventIterator implements AsyncIterableIterator<TraceEvent> {
  readonly #task: Task;
  #rows: Rows;
  #refilling: Promise<boolean> | undefined;

  constructor(task: Task, catalog: Catalog) {
    this.#task = task;
    this.#rows = new Rows(NO_OUTPUT, catalog);
  }

  next(): Promise<Step> {
    const rows = this.#rows;
    if (rows.next !== 0) return Promise.resolve({ done: false, value: new TraceEvent(rows) });
    // Calls that do not await each other share one refill.
    this.#refilling ??= this.#refill();
    return this.#refilling.then(
      (hasMore: boolean): Promise<Step> => (hasMore ? this.next() : this.return()),
    );
  }

  async return(): Promise<Step> {
    this.#task.free();
    this.#rows.next = 0;
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async #refill(): Promise<boolean> {
    const { catalog } = this.#rows;
    try {
      const rows = await this.#task.next((output: Uint8Array): Rows => new Rows(output, catalog));
      if (rows) this.#rows = rows;
      return rows !== undefined;
    } finally {
      this.#refilling = undefined;
    }
  }
}

/** The events of a task that writes to a batch sink. Each loop starts a task. */
export function eventSequence(
  session: Session,
  start: (mustBeSync: boolean) => Task,
): Sequence<TraceEvent> {
  const catalog = catalogOf(session);
  return {
    [Symbol.iterator]: (): EventIterator => new EventIterator(start(true), catalog),
    [Symbol.asyncIterator]: (): AsyncEventIterator => new AsyncEventIterator(start(false), catalog),
  };
}
