import { forbid, SelectedQuery, type SelectingQuery, type Selection } from '../events/selection.js';
import { type Catalog, catalogOf } from '../events/shapes.js';
import type { EventType } from '../trace/info.js';
import { Has, Kind } from '../wasm/constants.js';
import type { Core, Pointer } from '../wasm/module.js';
import type { Sequence } from '../wasm/outputs.js';
import type { RunOptions } from '../wasm/run.js';
import type { Session } from '../wasm/session.js';
import { type FieldLayout, type FieldValue, ValueTape, valueReaders } from '../wasm/values.js';
import {
  BooleanColumn,
  BytesColumn,
  type Column,
  type Columns,
  ListColumn,
  type NumberColumn,
  StructColumn,
  TextColumn,
  VariantColumn,
} from './columns.js';

/**
 * Up to a few thousand samples with one name and one set of fields, as columns. A column that the
 * recording lacks is `undefined`.
 */
export interface Table {
  readonly name: string;
  readonly type: EventType;
  /** Equal for the chunks of one trace that have the same columns. Two layouts may share a name. */
  readonly layout: number;
  readonly length: number;
  readonly time: BigUint64Array | undefined;
  readonly cpu: Int32Array | undefined;
  readonly pid: Int32Array | undefined;
  /** Mono's thread ids need 53 bits. */
  readonly tid: Int32Array | Float64Array | undefined;
  readonly comm: TextColumn<string | undefined>;
  readonly period: BigUint64Array | undefined;
  readonly ip: BigUint64Array | undefined;
  readonly callchain: ListColumn<BigUint64Array> | undefined;
  /** An EventHeader event's activity ids. */
  readonly activity: TextColumn | undefined;
  readonly relatedActivity: TextColumn | undefined;
  /** The other sample fields: `addr`, `weight`, `read` and the like. */
  readonly details: Columns;
  readonly fields: Columns;
  /** Whether these are events whose bytes do not fit their format. They have no fields. */
  readonly isMalformed: boolean;
}

interface TableBindings extends Core {
  tablesJob(trace: Pointer, query: Pointer, leftOut: number): Pointer;
}

interface NumberArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const numberArrays: Readonly<Record<number, NumberArrayType<NumberColumn>>> = {
  [Kind.i32]: Int32Array,
  [Kind.u32]: Uint32Array,
  [Kind.i64]: BigInt64Array,
  [Kind.u64]: BigUint64Array,
  [Kind.f32]: Float32Array,
  [Kind.f64]: Float64Array,
};

function take<T>(tape: ValueTape, Type: NumberArrayType<T>, length: number): T {
  const array = new Type(tape.buffer, 8 * tape.at, length);
  tape.at += Math.ceil((length * Type.BYTES_PER_ELEMENT) / 8);
  return array;
}

function takeEach<T>(length: number, read: () => T): T[] {
  const items = new Array<T>(length);
  for (let i = 0; i < length; i++) items[i] = read();
  return items;
}

const takeCount = (tape: ValueTape): number => tape.i32[2 * tape.at++];

function takeCoded<T>(tape: ValueTape, length: number, read: () => T): TextColumn<T> {
  const codes = take(tape, Uint32Array, length);
  return new TextColumn(codes, takeEach(takeCount(tape), read));
}

function takeText(tape: ValueTape, length: number): TextColumn {
  return takeCoded(tape, length, (): string => tape.text(tape.at++));
}

function takeList<T extends Column>(
  tape: ValueTape,
  length: number,
  takeItems: (count: number) => T,
): ListColumn<T> {
  const offsets = take(tape, Int32Array, length + 1);
  return new ListColumn(offsets, takeItems(offsets[length]));
}

function takeElements(tape: ValueTape, field: FieldLayout, length: number): Column {
  if (field.kind in numberArrays) return take(tape, numberArrays[field.kind], length);
  switch (field.kind) {
    case Kind.bool:
      return new BooleanColumn(take(tape, Int32Array, length));
    case Kind.bytes: {
      const offsets = take(tape, Int32Array, length + 1);
      return new BytesColumn(offsets, take(tape, Uint8Array, offsets[length]));
    }
    case Kind.struct:
      return new StructColumn(length, takeColumns(tape, field.members, length));
    case Kind.variant:
      return new VariantColumn(takeEach(length, (): FieldValue => valueReaders[field.kind](tape)));
    default:
      return takeText(tape, length);
  }
}

function takeColumns(tape: ValueTape, fields: readonly FieldLayout[], length: number): Columns {
  return Object.fromEntries(
    fields.map((field: FieldLayout): [string, Column] => {
      const elements = (count: number): Column => takeElements(tape, field, count);
      return [field.name, field.isArray ? takeList(tape, length, elements) : elements(length)];
    }),
  );
}

/** Each column that `select` may leave out, and the member of an event that brings it. */
const OPTIONAL_COLUMNS = [
  ['ip', 'ip'],
  ['callchain', 'callchain'],
  ['activity', 'header'],
  ['relatedActivity', 'header'],
] as const;

/** Takes the columns in the order in which core/output/host/tables.c writes them. */
function tableFrom(output: Uint8Array, catalog: Catalog, selection?: Selection): Table {
  const tape = new ValueTape(output);
  const [shapeIndex, flags, length] = take(tape, Int32Array, 3);
  const shape = catalog.shape(shapeIndex);
  const optional = <T>(flag: number, Type: NumberArrayType<T>): T | undefined =>
    flags & flag ? take(tape, Type, length) : undefined;
  const addresses = (count: number): BigUint64Array => take(tape, BigUint64Array, count);
  const nameOf = (number: number): string | undefined => catalog.namesUpTo(number)[number];
  const isMalformed = (flags & Has.fault) !== 0;
  const selected = (all: readonly FieldLayout[], prefix: string): Columns => {
    const [fields, leftOut] = selection?.divide(all, prefix) ?? [all, []];
    return forbid(takeColumns(tape, fields, length), leftOut, prefix);
  };
  const lacksAll = (details: readonly FieldLayout[]): boolean =>
    selection?.divide(details, '$')[0].length === 0;
  const table: Table = {
    name: shape.name,
    type: shape.type as EventType,
    layout: 2 * shapeIndex + Number(isMalformed),
    length,
    time: optional(Has.time, BigUint64Array),
    cpu: optional(Has.cpu, Int32Array),
    pid: optional(Has.pid, Int32Array),
    tid: flags & Has.wideTid ? optional(Has.tid, Float64Array) : optional(Has.tid, Int32Array),
    comm: takeCoded(tape, length, (): string | undefined => nameOf(takeCount(tape))),
    period: optional(Has.period, BigUint64Array),
    ip: optional(Has.ip, BigUint64Array),
    fields: selected(isMalformed ? [] : shape.fields, ''),
    callchain: flags & Has.callchain ? takeList(tape, length, addresses) : undefined,
    activity: flags & Has.activity ? takeText(tape, length) : undefined,
    relatedActivity: flags & Has.relatedActivity ? takeText(tape, length) : undefined,
    details: selected(flags & Has.details || lacksAll(shape.details) ? shape.details : [], '$'),
    isMalformed,
  };
  for (const [column, member] of selection ? OPTIONAL_COLUMNS : []) {
    if (!selection?.gives(member)) forbid(table, [column], '$', member);
  }
  return table;
}

/** @internal */
export function tablesOf(
  session: Session,
  query?: SelectingQuery,
  options?: RunOptions,
): Sequence<Table> {
  const catalog = catalogOf(session);
  const selected = new SelectedQuery(query);
  return session.outputs(
    (core: TableBindings, trace: Pointer): Pointer =>
      selected.startJob(
        core,
        (pointer: Pointer, leftOut: number): Pointer => core.tablesJob(trace, pointer, leftOut),
      ),
    (output: Uint8Array): Table => tableFrom(output, catalog, selected.selection),
    options,
  );
}
