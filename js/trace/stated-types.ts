// The types that a caller gets by stating an event's fields. Nothing checks them at run time.
import type { TraceEvent } from '../events/event.js';
import type {
  BooleanColumn,
  BytesColumn,
  Column,
  ListColumn,
  StructColumn,
  TextColumn,
  VariantColumn,
} from '../tables/columns.js';
import type { Table } from '../tables/tables.js';

/**
 * An event with these fields, in which the members of `Has`, such as `'time' | 'cpu'`, are never
 * `undefined`. `perf-data info --types` writes one for each event of a recording.
 */
export type TypedEvent<
  Fields,
  Has extends keyof TraceEvent = never,
  Name extends string = string,
> = TraceEvent<Fields> & { readonly name: Name } & {
  readonly [Member in Has]: Exclude<TraceEvent[Member], undefined>;
};

/** A caller may state either the fields alone, or whole events. */
export type EventOf<Stated> = Stated extends TraceEvent<unknown> ? Stated : TraceEvent<Stated>;

/** The column that holds values of this type. */
export type ColumnOf<Value> = [Value] extends [bigint]
  ? BigInt64Array | BigUint64Array
  : [Value] extends [number]
    ? Int32Array | Uint32Array | Float32Array | Float64Array
    : [Value] extends [string]
      ? TextColumn
      : [Value] extends [boolean | number]
        ? BooleanColumn
        : [Value] extends [Uint8Array]
          ? BytesColumn
          : [Value] extends [readonly (infer Item)[]]
            ? ListColumn<ColumnOf<Item> & Column>
            : [Value] extends [object]
              ? { readonly members: ColumnsOf<Value> } & StructColumn
              : VariantColumn;

export type ColumnsOf<Fields> = {
  readonly [Name in keyof Fields]: string extends Name ? Column : ColumnOf<Fields[Name]>;
};

type SharedMember = 'time' | 'cpu' | 'pid' | 'tid' | 'period' | 'ip' | 'callchain';

/** The table of the stated fields or events. */
export type TableOf<Stated> =
  EventOf<Stated> extends infer Event
    ? Event extends TraceEvent<infer Fields>
      ? Omit<Table, 'name' | 'fields' | SharedMember> & {
          readonly name: Event['name'];
          readonly fields: ColumnsOf<Fields>;
        } & {
          readonly [Member in SharedMember]: undefined extends Event[Member]
            ? Table[Member]
            : NonNullable<Table[Member]>;
        }
      : never
    : never;
