import { Has } from './core/flags.js';
import { Slot, Word } from './core/row.js';
import type { Catalog, Shape } from './core/shapes.js';
import { RowTexts } from './core/texts.js';
import type { Fields, ValueTape } from './core/values.js';
import { type EventHeader, headerOf } from './event-header.js';
import type { EventType } from './info.js';
import { type ItemEnumerator, itemsOf } from './items.js';
import type { JsonFormat } from './json-options.js';
import { commonFieldsOf, jsonOf } from './restored.js';
import { type SampleDetails, sampleDetailNames } from './sample-details.js';
import { type Frame, stackOf } from './stack.js';

/** @internal Rows as core/output/batch.c writes them. */
export interface Batch extends ValueTape {
  readonly catalog: Catalog;
  texts: RowTexts | undefined;
}

/** The values that few loops read, so that an event has one place for them all. */
interface Computed {
  details?: Fields;
  header?: EventHeader;
  text?: string;
  stack?: readonly Frame[] | undefined;
  commonFields?: Fields | undefined;
}

/** What `console.log` and `JSON.stringify` show, where the event has it. */
const SHOWN: readonly (keyof TraceEvent)[] = [
  ...(['kind', 'name', 'time', 'wallTime', 'cpu', 'pid', 'tid', 'comm'] as const),
  ...(['period', 'ip', 'callchain', ...sampleDetailNames, 'header', 'fields', 'error'] as const),
];

function jsonValue(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, jsonValue);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]: [string, unknown]): [string, unknown] => [
      key,
      jsonValue(item),
    ]),
  );
}

export interface TraceEvent extends SampleDetails {}

/**
 * A sample, or another record. What the recording lacks is `undefined`. Its values outlive the
 * trace, but for `text`, `stack` and `commonFields`, which must first be read while that is open.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines those members.
export class TraceEvent {
  /** `'sample'`, or the record's name in lower case, such as `'mmap2'`. */
  declare readonly kind: string;
  /** `'sched:sched_switch'`, `'cycles'`, or for an EventHeader event `'Provider:Event'`. */
  declare readonly name: string;
  /** Nanoseconds on the session's clock. */
  declare readonly time: bigint | undefined;
  declare readonly cpu: number | undefined;
  declare readonly pid: number | undefined;
  declare readonly tid: number | undefined;
  /** The thread's name at that time. */
  declare readonly comm: string | undefined;
  readonly #batch: Batch;
  readonly #row: number;
  #fields: Fields | undefined;
  #computed: Computed | undefined;

  static {
    for (const name of sampleDetailNames) {
      Object.defineProperty(TraceEvent.prototype, name, {
        get(this: TraceEvent): unknown {
          return this.#details()?.[name];
        },
      });
    }
    Object.defineProperty(TraceEvent.prototype, Symbol.for('nodejs.util.inspect.custom'), {
      value(this: TraceEvent): object {
        return this.#shown();
      },
    });
  }

  /** @internal */
  constructor(batch: Batch, row: number) {
    const words = batch.i32;
    const at = 2 * row;
    const flags = words[at + Word.flags];
    const shape = batch.catalog.shape(words[at + Word.shape]);
    const low = words[at + Word.tidLow];
    const tid = words[at + Word.tidHigh] === low >> 31 ? low : Number(batch.i64[row + Slot.tid]);
    this.#batch = batch;
    this.#row = row;
    this.kind = shape.kind;
    this.name = shape.name;
    this.time = flags & Has.time ? batch.u64[row + Slot.time] : undefined;
    this.cpu = flags & Has.cpu ? words[at + Word.cpu] : undefined;
    this.pid = flags & Has.pid ? words[at + Word.pid] : undefined;
    this.tid = flags & Has.tid ? tid : undefined;
    this.comm = batch.catalog.name(words[at + Word.comm]);
  }

  /** The recorded event that it belongs to. Every sample has one. */
  get type(): EventType | undefined {
    return this.#shape().type;
  }

  /** Nanoseconds since 1970, where the clock's offset is known. */
  get wallTime(): bigint | undefined {
    return this.#batch.catalog.clock.toWallTime(this.time);
  }

  /** How many occurrences the sample stands for; for a clock, nanoseconds. */
  get period(): bigint | undefined {
    return this.#has(Has.period) ? this.#batch.u64[this.#row + Slot.period] : undefined;
  }

  /** The instruction's address. */
  get ip(): bigint | undefined {
    return this.#has(Has.ip) ? this.#batch.u64[this.#row + Slot.ip] : undefined;
  }

  /** One of `type.ids`. */
  get id(): bigint | undefined {
    return this.#has(Has.id) ? this.#batch.u64[this.#row + Slot.id] : undefined;
  }

  /** Return addresses, innermost first, without perf's context markers. */
  get callchain(): BigUint64Array | undefined {
    if (!this.#has(Has.callchain)) return undefined;
    const slot = this.#slotAfterRecord();
    return new BigUint64Array(this.#batch.buffer, 8 * (slot + 1), this.#batch.i32[2 * slot]);
  }

  /** Numbers up to 32 bits, bigints for 64, strings, bytes, arrays and nested structs. */
  get fields(): Fields {
    if (this.#fields === undefined) {
      this.#batch.at = this.#word(Word.fieldsSlot);
      this.#fields = this.#has(Has.fault) ? {} : this.#shape().readFields(this.#batch);
    }
    return this.#fields;
  }

  /** Why `fields` is empty, for an event whose bytes do not fit its format. */
  get error(): string | undefined {
    return this.#has(Has.fault) ? this.#batch.text(this.#word(Word.fieldsSlot)) : undefined;
  }

  /** What an EventHeader provider says of the event. */
  get header(): EventHeader | undefined {
    const { header } = this.#shape();
    if (!header) return undefined;
    const idAt = (at: number): Uint8Array | undefined => (at ? this.raw?.subarray(at) : undefined);
    const computed = this.#cache();
    computed.header ??= headerOf(header, idAt(header.activityAt), idAt(header.relatedActivityAt));
    return computed.header;
  }

  /** The payload: a tracepoint's data, or the body of a record that is no sample. */
  get raw(): Uint8Array | undefined {
    if (!this.#has(Has.raw)) return undefined;
    const size = this.#word(Word.rawSize);
    return this.#view(size && this.#word(Word.rawStart), size);
  }

  /** The whole record, with its header. */
  get bytes(): Uint8Array {
    return this.#view(0, this.#word(Word.recordSize));
  }

  /** The tracepoint's `print fmt` rendered; for other events, `name=value` for each field. */
  get text(): string {
    const computed = this.#cache();
    this.#batch.texts ??= new RowTexts(this.#batch, this.#batch.catalog.session);
    computed.text ??= this.#batch.texts.at(this.#row);
    return computed.text;
  }

  /** The frames with their binaries and symbols, innermost first. */
  get stack(): readonly Frame[] | undefined {
    const computed = this.#cache();
    computed.stack ??= stackOf(this.#batch.catalog.session, this.bytes, this.#key());
    return computed.stack;
  }

  /** A tracepoint's `common_type`, `common_flags`, `common_preempt_count` and `common_pid`. */
  get commonFields(): Fields | undefined {
    const computed = this.#cache();
    if (!('commonFields' in computed)) {
      const { session } = this.#batch.catalog;
      computed.commonFields = commonFieldsOf(
        session,
        this.bytes,
        this.#key(),
        this.#shape().common,
      );
    }
    return computed.commonFields;
  }

  /** Walks the event's values, arrays and structs in order. */
  items(): ItemEnumerator {
    return itemsOf(this.#batch.catalog.session, this.bytes, this.#key());
  }

  /** The event as `perf-data json` writes it, with no line end. */
  json(format?: JsonFormat): string {
    return jsonOf(this.#batch.catalog.session, this.bytes, this.#key(), format);
  }

  /** For `JSON.stringify`: bigints become decimal strings, and bytes arrays of numbers. */
  toJSON(): unknown {
    return jsonValue(this.#shown());
  }

  #word(word: Word): number {
    return this.#batch.i32[2 * this.#row + word];
  }

  #has(flag: Has): boolean {
    return (this.#word(Word.flags) & flag) !== 0;
  }

  #shape(): Shape {
    return this.#batch.catalog.shape(this.#word(Word.shape));
  }

  /** Its place among threads' names and maps, which it has even with no `time`. */
  #key(): bigint {
    return this.#batch.u64[this.#row + Slot.time];
  }

  #view(start: number, size: number): Uint8Array {
    return new Uint8Array(this.#batch.buffer, 8 * (this.#row + Slot.record) + start, size);
  }

  #slotAfterRecord(): number {
    return this.#row + Slot.record + ((this.#word(Word.recordSize) + 7) >> 3);
  }

  #cache(): Computed {
    this.#computed ??= {};
    return this.#computed;
  }

  #details(): Fields | undefined {
    if (!this.#has(Has.details)) return undefined;
    const computed = this.#cache();
    if (!computed.details) {
      const slot = this.#slotAfterRecord();
      this.#batch.at = slot + (this.#has(Has.callchain) ? 1 + this.#batch.i32[2 * slot] : 0);
      computed.details = this.#shape().readDetails(this.#batch);
    }
    return computed.details;
  }

  #shown(): object {
    const shown: Record<string, unknown> = {};
    for (const key of SHOWN) if (this[key] !== undefined) shown[key] = this[key];
    return shown;
  }
}
