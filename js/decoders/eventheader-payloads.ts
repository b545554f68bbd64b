import { TraceError } from '../base/error.js';
import { type ItemEnumerator, itemsOf } from '../events/items.js';
import type { JsonFormat } from '../events/json-options.js';
import { type EventHeader, headerOf } from '../events/provider-header.js';
import { jsonOf, type RestoredValues, restoredValues, textOf } from '../events/restored.js';
import { checkedBytes } from '../sources/source.js';
import { instantiate } from '../wasm/instance.js';
import { allocated, type Core, newCore, type Pointer, type TraceHandle } from '../wasm/module.js';
import type { Fields } from '../wasm/values.js';

interface BareBindings extends Core {
  bareTraceNew(): Pointer;
  bareTraceIsFull(trace: Pointer): boolean;
}

/** An EventHeader event that did not come from a recording. */
export class EventHeaderEvent<Stated = Fields> {
  /** `'Provider:Event'`; the tracepoint's name when the header cannot be read. */
  readonly name: string;
  /** `undefined` when it cannot be read. */
  readonly header: EventHeader | undefined;
  /** Empty for a malformed event. */
  readonly fields: Stated;
  /** What is wrong with a malformed event. */
  readonly error: string | undefined;
  /** A copy of the bytes that were decoded. */
  readonly raw: Uint8Array;
  readonly #trace: TraceHandle;
  readonly #record: Uint8Array;

  /** @internal */
  constructor(trace: TraceHandle, record: Uint8Array, raw: Uint8Array, values: RestoredValues) {
    const { name, header } = values.shape;
    const idAt = (at: number): Uint8Array | undefined => (at ? raw.subarray(at) : undefined);
    this.name = name;
    this.header =
      header && headerOf(header, idAt(header.activityAt), idAt(header.relatedActivityAt));
    this.fields = values.fields as Stated;
    this.error = values.error;
    this.raw = raw;
    this.#trace = trace;
    this.#record = record;
  }

  /** `name=value` for each field. */
  get text(): string {
    return textOf(this.#trace, this.#record, 0n);
  }

  /** Walks the event's values, arrays and structs in order. */
  items(): ItemEnumerator {
    return itemsOf(this.#trace, this.#record, 0n);
  }

  /** The event as `perf-data json` writes it, with no line end. */
  json(format?: JsonFormat): string {
    return jsonOf(this.#trace, this.#record, 0n, format);
  }
}

/** Decodes EventHeader events from any source. It needs no closing. */
export interface EventHeaderDecoder {
  /**
   * `tracepointName` looks like `'MyProvider_L4K1'`, with or without `user_events:`. `bytes` start
   * at the event's header, which follows a tracepoint's common fields. A malformed event has an
   * `error`; only a wrong argument throws.
   */
  decode<Stated = Fields>(
    tracepointName: string,
    bytes: ArrayBufferLike | ArrayBufferView,
  ): EventHeaderEvent<Stated>;
}

const UTF8_GROWTH = 3;
const encoder = /* @__PURE__ */ new TextEncoder();

/** The name, a NUL and the event, as core/eventheader/bare.h takes them. */
function recordOf(name: string, event: Uint8Array): Uint8Array {
  const space = new Uint8Array(UTF8_GROWTH * name.length + 1 + event.length);
  const eventAt = encoder.encodeInto(name, space).written + 1;
  space.set(event, eventAt);
  return space.subarray(0, eventAt + event.length);
}

function refuseName(name: unknown): never {
  throw new TraceError(
    'bad-argument',
    `${JSON.stringify(String(name))} is not the name of an EventHeader tracepoint. Such a name looks like "MyProvider_L4K1".`,
  );
}

function traceIn(core: BareBindings): TraceHandle {
  return { core, pointer: allocated(core.bareTraceNew()) };
}

/** Loads the core, and gives a synchronous decoder. */
export async function createEventHeaderDecoder(): Promise<EventHeaderDecoder> {
  let trace = traceIn(await newCore<BareBindings>());

  function decode<Stated>(
    name: string,
    bytes: ArrayBufferLike | ArrayBufferView,
  ): EventHeaderEvent<Stated> {
    if (typeof name !== 'string' || name.includes('\0')) refuseName(name);
    const event = checkedBytes("An event's bytes", bytes);
    const record = recordOf(name, event);
    const raw = record.subarray(record.length - event.length);
    const restore = (): RestoredValues =>
      restoredValues(trace, record, 0n, false) ?? refuseName(name);
    let values = restore();
    if (!values.shape.header && (trace.core as BareBindings).bareTraceIsFull(trace.pointer)) {
      // The garbage collector frees the old trace once its events are gone.
      trace = traceIn(instantiate(trace.core.module) as BareBindings);
      values = restore();
    }
    return new EventHeaderEvent(trace, record, raw, values);
  }
  return { decode };
}
