import type { EventType } from '../trace/info.js';
import { Slot, Word } from '../wasm/constants.js';
import { decodeText, parseDocument } from '../wasm/document.js';
import {
  type Answer,
  answered,
  type Core,
  type Pointer,
  type TraceHandle,
} from '../wasm/module.js';
import type { Session } from '../wasm/session.js';
import type { FieldLayout, Fields, ValueTape } from '../wasm/values.js';
import { type Clock, clockFrom } from './clock.js';
import { definitionsOf, type ShapeDefinitions } from './definitions.js';
import { type FieldPlace, type FieldsPlan, type FieldsReader, readerOf } from './field-readers.js';
import type { HeaderDocument } from './provider-header.js';
import { forbid, type Selection } from './selection.js';

interface CatalogBindings extends Core {
  describeClock(trace: Pointer): Answer;
  describeType(trace: Pointer, index: number): Answer;
  describeShape(trace: Pointer, index: number): Answer;
  typeCount(trace: Pointer): number;
  threadName(trace: Pointer, index: number): Uint8Array;
}

interface ShapeDocument {
  readonly kind: string;
  readonly name: string;
  readonly typeIndex?: number;
  readonly fields: readonly FieldLayout[];
  readonly details: readonly FieldLayout[];
  readonly common: readonly FieldLayout[];
  readonly header?: HeaderDocument;
  readonly places?: readonly FieldPlace[];
  /** A `pd_record_places`, which counts bytes from the record's start. */
  readonly recordPlaces?: RowPlaces;
}

/** Where a row has an event's own values, from the row's start. */
export interface RowPlaces {
  /** These four count slots. */
  readonly time: number;
  readonly id: number;
  readonly ip: number;
  readonly period: number;
  /** These four count 32-bit words. */
  readonly pid: number;
  readonly tid: number;
  readonly cpu: number;
  readonly rawSize: number;
  /** This counts bytes, and holds only for a row with no head. */
  readonly raw: number;
  readonly fixedPeriod: bigint | undefined;
}

export const HEAD_PLACES: RowPlaces = {
  time: Slot.time,
  id: Slot.id,
  ip: Slot.ip,
  period: Slot.period,
  pid: Word.pid,
  tid: Word.tidLow,
  cpu: Word.cpu,
  rawSize: Word.rawSize,
  raw: 0,
  fixedPeriod: undefined,
};

function placesInShortRow(record: RowPlaces): RowPlaces {
  const start = 8 * Slot.shortRecord;
  return {
    time: (start + record.time) >> 3,
    id: (start + record.id) >> 3,
    ip: (start + record.ip) >> 3,
    period: (start + record.period) >> 3,
    pid: (start + record.pid) >> 2,
    tid: (start + record.tid) >> 2,
    cpu: (start + record.cpu) >> 2,
    rawSize: (start + record.rawSize) >> 2,
    raw: start + record.raw,
    fixedPeriod: record.fixedPeriod,
  };
}

/** The readers of a shape's values where all of them are on the tape. */
interface TapeReaders {
  fields: FieldsReader;
  details: FieldsReader;
}

/** A selection's `fields` objects inherit a throwing getter for each field that they lack. */
function selectedPlan(all: readonly FieldLayout[], selection: Selection): FieldsPlan {
  const [fields, leftOut] = selection.divide(all);
  if (leftOut.length === 0) return { fields };
  const prototype = forbid({}, leftOut);
  // Otherwise, assigning a field of this name would replace the object's prototype.
  if (fields.some(({ name }: FieldLayout): boolean => name === '__proto__')) {
    Object.defineProperty(prototype, '__proto__', { writable: true });
  }
  return { fields, prototype };
}

/** The engine interns property keys, so comparing one with a literal only compares two pointers. */
function interned(text: string): string {
  return Object.keys({ [text]: 0 })[0];
}

/** What a set of events have in common: a `pd_shape`. */
export class Shape {
  readonly kind: string;
  readonly name: string;
  readonly type: EventType | undefined;
  readonly fields: readonly FieldLayout[];
  readonly details: readonly FieldLayout[];
  readonly common: readonly FieldLayout[];
  readonly header: HeaderDocument | undefined;
  readonly rowPlaces: RowPlaces;
  /** Takes the fields that have a place from the payload, and the others from the tape. */
  readInPlace: FieldsReader;
  /** Those of the selection that was last asked for. */
  #readers: TapeReaders | undefined;
  #selection: Selection | undefined;
  readonly #readersBySelection = new WeakMap<object, TapeReaders>();
  readonly #trace: TraceHandle;
  readonly #index: number;
  #definitions: ShapeDefinitions | undefined;

  constructor(
    trace: TraceHandle,
    index: number,
    document: ShapeDocument,
    type: EventType | undefined,
  ) {
    this.#trace = trace;
    this.#index = index;
    this.kind = interned(document.kind);
    this.name = interned(document.name);
    this.type = type;
    this.fields = document.fields;
    this.details = document.details;
    this.common = document.common;
    this.header = document.header;
    this.rowPlaces = document.recordPlaces ? placesInShortRow(document.recordPlaces) : HEAD_PLACES;
    // Each reader is planned at its first use.
    this.readInPlace = (tape: ValueTape, payload?: number): Fields => {
      this.readInPlace = readerOf(document, trace.generatesCode);
      return this.readInPlace(tape, payload);
    };
  }

  readers(selection?: Selection): TapeReaders {
    if (this.#readers && selection === this.#selection) return this.#readers;
    const key = selection ?? this;
    this.#selection = selection;
    this.#readers = this.#readersBySelection.get(key) ?? this.#planReaders(selection);
    this.#readersBySelection.set(key, this.#readers);
    return this.#readers;
  }

  #planReaders(selection: Selection | undefined): TapeReaders {
    const { fields, details } = this;
    const { generatesCode } = this.#trace;
    return {
      fields: readerOf(selection ? selectedPlan(fields, selection) : { fields }, generatesCode),
      details: readerOf({ fields: selection?.divide(details, '$')[0] ?? details }, generatesCode),
    };
  }

  /** Few programs need these, so the core is asked at their first use. */
  get definitions(): ShapeDefinitions {
    this.#definitions ??= definitionsOf(this.#trace, this.#index);
    return this.#definitions;
  }
}

/**
 * Maps the numbers in a trace's outputs to shapes, types and names. The core is asked for each only
 * once.
 */
export class Catalog<Handle extends TraceHandle = Session> {
  readonly session: Handle;
  /** Those that have been asked for. */
  readonly shapes: (Shape | undefined)[] = [];
  readonly #types: (EventType | undefined)[] = [];
  readonly #names: (string | undefined)[] = [undefined];
  #clock: Clock | undefined;
  #clockDocumentSize = 0;

  constructor(session: Handle) {
    this.session = session;
  }

  get #core(): CatalogBindings {
    return this.session.core as CatalogBindings;
  }

  get clock(): Clock {
    return this.#clock ?? this.refreshClock();
  }

  /** A pipe may bring its clock after the first events, so it is asked for until it has an offset. */
  refreshClock(): Clock {
    const known = this.#clock;
    if (known && (known.offset !== undefined || this.session.isClosed)) return known;
    const document = answered(this.#core.describeClock(this.session.pointer));
    // This runs for each batch, so a document whose size has not changed is not parsed again.
    if (known && document.length === this.#clockDocumentSize) return known;
    this.#clockDocumentSize = document.length;
    this.#clock = clockFrom(parseDocument(document));
    return this.#clock;
  }

  shape(index: number): Shape {
    return this.shapes[index] ?? this.#addShape(index);
  }

  /** The names of threads, by their index plus one. 0 is for a thread with no name. */
  namesUpTo(count: number): readonly (string | undefined)[] {
    const names = this.#names;
    while (names.length <= count) {
      names.push(
        interned(decodeText(this.#core.threadName(this.session.pointer, names.length - 1))),
      );
    }
    return names;
  }

  types(): EventType[] {
    const length = this.#core.typeCount(this.session.pointer);
    return Array.from({ length }, (_: unknown, index: number): EventType => this.#type(index));
  }

  #type(index: number): EventType {
    this.#types[index] ??= parseDocument<EventType>(
      this.#core.describeType(this.session.pointer, index),
    );
    return this.#types[index];
  }

  #addShape(index: number): Shape {
    const document = parseDocument<ShapeDocument>(
      this.#core.describeShape(this.session.pointer, index),
    );
    const type = document.typeIndex === undefined ? undefined : this.#type(document.typeIndex);
    return store(this.shapes, index, new Shape(this.session, index, document, type));
  }
}

/**
 * This leaves no holes, because they would make the engine turn the array into a slow dictionary.
 */
function store<T>(items: (T | undefined)[], index: number, item: T): T {
  while (items.length < index) items.push(undefined);
  items[index] = item;
  return item;
}

const catalogs = /* @__PURE__ */ new WeakMap<TraceHandle, Catalog<TraceHandle>>();

export function catalogOf<Handle extends TraceHandle>(session: Handle): Catalog<Handle> {
  if (!catalogs.has(session)) catalogs.set(session, new Catalog(session));
  return catalogs.get(session) as Catalog<Handle>;
}
