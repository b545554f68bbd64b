import { TraceError } from '../base/error.js';
import type { EventType } from '../trace/info.js';
import { Has, Slot, Word } from '../wasm/constants.js';
import type { Fields } from '../wasm/values.js';
import { type ItemEnumerator, itemsOf } from './items.js';
import type { JsonFormat } from './json-options.js';
import { type Labels, labelsOf } from './labels.js';
import { type EventHeader, headerOf } from './provider-header.js';
import { commonFieldsOf, jsonOf } from './restored.js';
import type { Rows } from './rows.js';
import { type SampleDetails, sampleDetailNames } from './sample-details.js';
import { notSelected } from './selection.js';
import { HEAD_PLACES } from './shapes.js';
import type { Frame } from './stack.js';

/**
 * The values that few loops read. They are kept together, so that an event needs only one property
 * for all of them.
 */
interface Computed {
  details?: Fields;
  header?: EventHeader;
  text?: string;
  labels?: Labels;
  raw?: Uint8Array;
  bytes?: Uint8Array;
  /** These two are `null` once the core has said that the event has none. */
  stack?: readonly Frame[] | null;
  commonFields?: Fields | null;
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

// biome-ignore lint/correctness/noUnusedVariables: it must have the same parameters as the class.
export interface TraceEvent<F = Fields> extends SampleDetails {}

/**
 * A sample, or another record. What the recording lacks is `undefined`. Its values outlive the
 * trace, except that `text`, `stack` and `commonFields` must first be read while the trace is open.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines those members.
export class TraceEvent<F = Fields> {
  /** `'sample'`, or the record's name in lower case, such as `'mmap2'`. */
  declare readonly kind: string;
  /** `'sched:sched_switch'`, `'cycles'`, or for an EventHeader event `'Provider:Event'`. */
  declare readonly name: string;
  /** Nanoseconds on the recording's clock. */
  declare readonly time: bigint | undefined;
  declare readonly cpu: number | undefined;
  declare readonly pid: number | undefined;
  declare readonly tid: number | undefined;
  /** The thread's name at that time. */
  declare readonly comm: string | undefined;
  readonly #rows: Rows;
  readonly #row: number;
  #fields: Fields | undefined;
  #computed: Computed | undefined;

  static {
    for (const name of sampleDetailNames) {
      Object.defineProperty(TraceEvent.prototype, name, {
        get(this: TraceEvent): unknown {
          if (this.#rows.selection?.gives(name) === false) throw notSelected(name, `$${name}`);
          if (!this.#rows.has(this.#row, Has.details)) return undefined;
          this.#computed ??= {};
          this.#computed.details ??= this.#rows.details(this.#row);
          return this.#computed.details[name];
        },
      });
    }
    Object.defineProperty(TraceEvent.prototype, Symbol.for('nodejs.util.inspect.custom'), {
      value(this: TraceEvent): object {
        return TraceEvent.#shown(this);
      },
    });
  }

  /** @internal Takes the next row. It calls nothing, so that the engine inlines it in a loop. */
  constructor(rows: Rows) {
    const { i32: words, next: row } = rows;
    const at = row << 1;
    const flags = words[at + Word.flags];
    const shape = rows.shapes[words[at + Word.shape]];
    const places = flags & Has.head ? HEAD_PLACES : shape.rowPlaces;
    const tid = flags & Has.wideTid ? Number(rows.i64[row + Slot.tid]) : words[at + places.tid];
    rows.next = row + (flags & Has.parts ? words[at + Word.slotCount] : flags >>> 16);
    this.#rows = rows;
    this.#row = row;
    this.kind = shape.kind;
    this.name = shape.name;
    this.time = flags & Has.time ? rows.u64[row + places.time] : undefined;
    this.cpu = flags & Has.cpu ? words[at + places.cpu] : undefined;
    this.pid = flags & Has.pid ? words[at + places.pid] : undefined;
    this.tid = flags & Has.tid ? tid : undefined;
    this.comm = rows.names[words[at + Word.comm]];
  }

  /** The recorded event that it belongs to. Every sample has one. */
  get type(): EventType | undefined {
    return this.#rows.shape(this.#row).type;
  }

  /** Nanoseconds since 1970, where the clock's offset is known. */
  get wallTime(): bigint | undefined {
    return this.#rows.catalog.clock.toWallTime(this.time);
  }

  /** How many occurrences the sample stands for; for a clock, nanoseconds. */
  get period(): bigint | undefined {
    const places = this.#rows.places(this.#row);
    return places.fixedPeriod ?? this.#rows.optional(this.#row, Has.period, places.period);
  }

  /** The instruction's address. */
  get ip(): bigint | undefined {
    this.#rows.require(Has.ip, 'ip');
    return this.#rows.optional(this.#row, Has.ip, this.#rows.places(this.#row).ip);
  }

  /** One of `type.ids`. */
  get id(): bigint | undefined {
    this.#rows.require(Has.id, 'id');
    return this.#rows.optional(this.#row, Has.id, this.#rows.places(this.#row).id);
  }

  /**
   * Return addresses, innermost first, without perf's context markers. It is a view that keeps
   * about 200 KB alive, so `slice()` it to keep it.
   */
  get callchain(): BigUint64Array | undefined {
    const rows = this.#rows;
    if (rows.has(this.#row, Has.callchain)) return rows.callchain(this.#row);
    rows.require(Has.callchain, 'callchain');
    return undefined;
  }

  /** Numbers up to 32 bits, bigints for 64, strings, bytes, arrays and nested structs. */
  get fields(): F {
    this.#fields ??= this.#rows.fields(this.#row);
    return this.#fields as F;
  }

  /** Why `fields` is empty, for an event whose bytes do not fit its format. */
  get error(): string | undefined {
    if (this.#rows.selection?.gives('error') === false) {
      throw new TraceError('not-selected', 'error is unknown, because select names no field.');
    }
    return this.#rows.fault(this.#row);
  }

  /** What an EventHeader provider says of the event. */
  get header(): EventHeader | undefined {
    const rows = this.#rows;
    rows.require(Has.raw, 'header');
    const { header } = rows.shape(this.#row);
    if (!header) return undefined;
    const idAt = (at: number): Uint8Array | undefined =>
      at ? rows.copy(rows.rawStart(this.#row) + at, 16) : undefined;
    this.#computed ??= {};
    this.#computed.header ??= headerOf(
      header,
      idAt(header.activityAt),
      idAt(header.relatedActivityAt),
    );
    return this.#computed.header;
  }

  /** The payload: a tracepoint's data, or the body of a record other than a sample. */
  get raw(): Uint8Array | undefined {
    const rows = this.#rows;
    rows.require(Has.raw, 'raw');
    if (!rows.has(this.#row, Has.raw)) return undefined;
    this.#computed ??= {};
    this.#computed.raw ??= rows.copy(rows.rawStart(this.#row), rows.rawSize(this.#row));
    return this.#computed.raw;
  }

  /** The whole record, with its header. */
  get bytes(): Uint8Array {
    const rows = this.#rows;
    rows.require(Has.raw, 'bytes');
    this.#computed ??= {};
    this.#computed.bytes ??= rows.copy(rows.recordStart(this.#row), rows.recordSize(this.#row));
    return this.#computed.bytes;
  }

  /** The tracepoint's `print fmt` rendered; for other events, `name=value` for each field. */
  get text(): string {
    this.#rows.require(Has.raw, 'text');
    this.#computed ??= {};
    this.#computed.text ??= this.#rows.renderedText(this.#row);
    return this.#computed.text;
  }

  /** The text that stands for a field's value, such as `labels.newstate`, where it has one. */
  get labels(): Labels {
    const rows = this.#rows;
    rows.require(Has.raw, 'labels');
    this.#computed ??= {};
    this.#computed.labels ??= labelsOf(
      rows.catalog.session,
      rows.record(this.#row),
      rows.key(this.#row),
    );
    return this.#computed.labels;
  }

  /** The frames with their binaries and symbols, innermost first. Equal stacks share a frozen array. */
  get stack(): readonly Frame[] | undefined {
    const rows = this.#rows;
    rows.require(Has.raw, 'stack');
    this.#computed ??= {};
    if (this.#computed.stack === undefined) this.#computed.stack = rows.stack(this.#row) ?? null;
    return this.#computed.stack ?? undefined;
  }

  /** A tracepoint's `common_type`, `common_flags`, `common_preempt_count` and `common_pid`. */
  get commonFields(): Fields | undefined {
    const rows = this.#rows;
    rows.require(Has.raw, 'commonFields');
    const { common } = rows.shape(this.#row);
    if (common.length === 0) return undefined;
    this.#computed ??= {};
    if (this.#computed.commonFields === undefined) {
      const record = rows.record(this.#row);
      this.#computed.commonFields =
        commonFieldsOf(rows.catalog.session, record, rows.key(this.#row), common) ?? null;
    }
    return this.#computed.commonFields ?? undefined;
  }

  /** Walks the event's values, arrays and structs in order. */
  items(): ItemEnumerator {
    this.#rows.require(Has.raw, 'items()', 'bytes');
    return itemsOf(this.#rows.catalog.session, this.bytes, this.#rows.key(this.#row));
  }

  /** The event as `perf-data json` writes it, with no line end. */
  json(format?: JsonFormat): string {
    const rows = this.#rows;
    rows.require(Has.raw, 'json()', 'bytes');
    return jsonOf(rows.catalog.session, rows.record(this.#row), rows.key(this.#row), format);
  }

  /** For `JSON.stringify`: bigints become decimal strings, and bytes arrays of numbers. */
  toJSON(): unknown {
    return jsonValue(TraceEvent.#shown(this));
  }

  /** A private method that was not static would take room in every event. */
  static #shown(event: TraceEvent<unknown>): object {
    const values: Record<string, unknown> = {};
    for (const key of SHOWN) {
      if (event.#rows.selection?.gives(key) === false) continue;
      if (event[key] !== undefined) values[key] = event[key];
    }
    return values;
  }
}
