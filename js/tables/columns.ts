import { booleanOf, type Fields, type FieldValue } from '../wasm/values.js';

/** Strings, each stored once: row `i` is `dictionary[codes[i]]`. */
export class TextColumn<Text = string> {
  readonly kind = 'text';
  readonly codes: Uint32Array;
  readonly dictionary: readonly Text[];

  /** @internal */
  constructor(codes: Uint32Array, dictionary: readonly Text[]) {
    this.codes = codes;
    this.dictionary = dictionary;
  }

  get length(): number {
    return this.codes.length;
  }

  at(row: number): Text {
    return this.dictionary[this.codes[row]];
  }
}

/** Booleans, as the numbers that were recorded: what is neither 0 nor 1 stays a number. */
export class BooleanColumn {
  readonly kind = 'boolean';
  readonly values: Int32Array;

  /** @internal */
  constructor(values: Int32Array) {
    this.values = values;
  }

  get length(): number {
    return this.values.length;
  }

  at(row: number): boolean | number {
    return booleanOf(this.values[row]);
  }
}

/** Row `i` is the bytes from `offsets[i]` up to `offsets[i + 1]`. */
export class BytesColumn {
  readonly kind = 'bytes';
  readonly offsets: Int32Array;
  readonly bytes: Uint8Array;

  /** @internal */
  constructor(offsets: Int32Array, bytes: Uint8Array) {
    this.offsets = offsets;
    this.bytes = bytes;
  }

  get length(): number {
    return this.offsets.length - 1;
  }

  at(row: number): Uint8Array {
    return this.bytes.slice(this.offsets[row], this.offsets[row + 1]);
  }
}

/** Arrays: row `i` is the items from `offsets[i]` up to `offsets[i + 1]`. */
export class ListColumn<Items extends Column = Column> {
  readonly kind = 'list';
  readonly offsets: Int32Array;
  readonly items: Items;

  /** @internal */
  constructor(offsets: Int32Array, items: Items) {
    this.offsets = offsets;
    this.items = items;
  }

  get length(): number {
    return this.offsets.length - 1;
  }

  at(row: number): FieldValue[] {
    const start = this.offsets[row];
    return Array.from(
      { length: this.offsets[row + 1] - start },
      (_: unknown, i: number): FieldValue => this.items.at(start + i) as FieldValue,
    );
  }
}

/** Structs, as a column for each member. */
export class StructColumn {
  readonly kind = 'struct';
  readonly length: number;
  readonly members: Columns;

  /** @internal */
  constructor(length: number, members: Columns) {
    this.length = length;
    this.members = members;
  }

  at(row: number): Fields {
    return Object.fromEntries(
      Object.entries(this.members).map(([name, column]: [string, Column]): [string, FieldValue] => [
        name,
        column.at(row) as FieldValue,
      ]),
    );
  }
}

/** A field whose type each event decides, such as EventHeader's nullable numbers. */
export class VariantColumn {
  readonly kind = 'variant';
  readonly values: readonly FieldValue[];

  /** @internal */
  constructor(values: readonly FieldValue[]) {
    this.values = values;
  }

  get length(): number {
    return this.values.length;
  }

  at(row: number): FieldValue {
    return this.values[row];
  }
}

/** A field of integers or floats, one for each row. */
export type NumberColumn =
  Int32Array | Uint32Array | BigInt64Array | BigUint64Array | Float32Array | Float64Array;

/** One field of many events. Whatever its kind, `at(row)` gives the value of `event.fields`. */
export type Column =
  | NumberColumn
  | TextColumn
  | BooleanColumn
  | BytesColumn
  | ListColumn
  | StructColumn
  | VariantColumn;

/** A column for each field, under its key in `event.fields`. */
export interface Columns {
  readonly [name: string]: Column;
}
