/// <reference lib="esnext.disposable" preserve="true" />

import type { TraceWarning } from '../base/error.js';
import { eventSequence } from '../events/batch.js';
import type { Clock } from '../events/clock.js';
import type { TraceEvent } from '../events/event.js';
import type { SelectingQuery } from '../events/selection.js';
import { catalogOf } from '../events/shapes.js';
import type { Query } from '../query/query.js';
import { buildIndex, type EventIndex } from '../random-access/event-index.js';
import { type ScriptOptions, scriptChunks } from '../script/index.js';
import { type AddedSymbols, addSymbols, type SymbolFiles } from '../symbols/index.js';
import { tablesOf } from '../tables/tables.js';
import { parseDocument } from '../wasm/document.js';
import type { Answer, Core, Pointer } from '../wasm/module.js';
import type { Chunks, Sequence } from '../wasm/outputs.js';
import type { RunOptions } from '../wasm/run.js';
import { bindSession, type Session, type TaskOptions } from '../wasm/session.js';
import type { Fields } from '../wasm/values.js';
import { type EventType, featureBytes, type TraceInfo } from './info.js';
import { type JsonOptions, jsonChunks } from './json.js';
import type { EventOf, TableOf } from './stated-types.js';
import { type TracingData, tracingDataOf } from './tracing-data.js';

interface TraceBindings extends Core {
  describeInfo(trace: Pointer): Answer;
  describeWarnings(trace: Pointer): Answer;
}

/** @internal */
export function warningsOf({ core, pointer, stream, inputWarnings }: Session): TraceWarning[] {
  const found = parseDocument<TraceWarning[]>((core as TraceBindings).describeWarnings(pointer));
  return [...(stream?.interruption ? [stream.interruption] : []), ...inputWarnings, ...found];
}

/** A paused loop may start again, and must not see what the caller has changed since. */
function snapshotOf(query: SelectingQuery | undefined): SelectingQuery | undefined {
  if (query?.constructor !== Object) return query;
  return Object.fromEntries(
    Object.entries(query).map(([key, value]: [string, unknown]): [string, unknown] => [
      key,
      Array.isArray(value) ? [...value] : value,
    ]),
  );
}

const repeatable = (options?: RunOptions): TaskOptions => ({
  signal: options?.signal,
  onProgress: options?.onProgress,
  isRepeatable: true,
});

/**
 * An open recording. Iterating it gives its samples in time order: with `for await` from any
 * source, and with `for...of` from a buffer or a path.
 */
export class Trace implements Sequence<TraceEvent> {
  readonly #session: Session;
  #info: TraceInfo | undefined;
  #lastWarnings: TraceWarning[] = [];

  /** @internal */
  constructor(session: Session) {
    this.#session = session;
    bindSession(this, session);
  }

  /** The clock of the events' `time`, and its offset from wall time. */
  get clock(): Clock {
    return catalogOf(this.#session).refreshClock();
  }

  /** What the recording says about the machine, and about itself. */
  get info(): TraceInfo {
    this.#info ??= parseDocument<TraceInfo>(this.#core.describeInfo(this.#session.pointer));
    return this.#info;
  }

  /** The events that were chosen for recording, whether or not they have samples. */
  get eventTypes(): EventType[] {
    return catalogOf(this.#session).types();
  }

  /** What was lost, skipped or cut. It is complete once a loop has run to the end. */
  get warnings(): TraceWarning[] {
    const session = this.#session;
    return session.isClosed ? this.#lastWarnings : warningsOf(session);
  }

  /** The samples that match the query. `Stated` is their fields, or a union of `TypedEvent`s. */
  events<Stated = Fields>(query?: SelectingQuery, options?: RunOptions): Sequence<EventOf<Stated>> {
    return eventSequence(this.#session, snapshotOf(query), false, repeatable(options)) as Sequence<
      EventOf<Stated>
    >;
  }

  /** The samples and every other record, which is decoded into `fields` too. */
  records<Stated = Fields>(
    query?: SelectingQuery,
    options?: RunOptions,
  ): Sequence<EventOf<Stated>> {
    return eventSequence(this.#session, snapshotOf(query), true, repeatable(options)) as Sequence<
      EventOf<Stated>
    >;
  }

  /** The samples as chunks of columns. Each event's chunks are in the query's order. */
  tables<Stated = Fields>(query?: SelectingQuery, options?: RunOptions): Sequence<TableOf<Stated>> {
    return tablesOf(this.#session, snapshotOf(query), repeatable(options)) as Sequence<
      TableOf<Stated>
    >;
  }

  /** The output of `perf-data json`, as chunks of UTF-8. */
  json(options?: JsonOptions): Chunks {
    return jsonChunks(this.#session, options);
  }

  /** Random access to the samples that match the query, in exact time order. */
  index<Stated = Fields>(
    query?: Query,
    options?: RunOptions,
  ): Promise<EventIndex<EventOf<Stated>>> {
    return buildIndex(this.#session, query, options);
  }

  /** The output of `perf-data script`, as chunks of UTF-8. */
  script(options?: ScriptOptions): Chunks {
    return scriptChunks(this, options);
  }

  /** Takes more binaries, kallsyms or perf maps, and says what each was used for. */
  addSymbols(files: SymbolFiles): Promise<AddedSymbols[]> {
    return addSymbols(this.#session, files);
  }

  /** A header feature as it is stored, by its bit number: see `info.features`. */
  featureBytes(bit: number): Uint8Array | undefined {
    return featureBytes(this.#session, bit);
  }

  /** The parts of tracefs that are stored with a recording of tracepoints. */
  tracingData(): TracingData | undefined {
    return tracingDataOf(this.#session);
  }

  /** Frees its memory and closes its files at once, without waiting for the garbage collector. */
  close(): void {
    try {
      this.#lastWarnings = this.warnings;
      catalogOf(this.#session).refreshClock();
    } finally {
      this.#session.close();
    }
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.iterator](): Iterator<TraceEvent> {
    return this.events()[Symbol.iterator]();
  }

  [Symbol.asyncIterator](): AsyncIterator<TraceEvent> {
    return this.events()[Symbol.asyncIterator]();
  }

  get #core(): TraceBindings {
    return this.#session.core as TraceBindings;
  }
}
