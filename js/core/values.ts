import { decodeText } from './document.js';

/** A field's value: a number up to 32 bits, a bigint for 64, text, bytes, an array or a struct. */
export type FieldValue =
  number | bigint | boolean | string | null | Uint8Array | FieldValue[] | Fields;

/** An event's fields by name, as a plain object. */
export interface Fields {
  [name: string]: FieldValue;
}

/** @internal core/model/schema.h has the same numbers. */
export const Kind = {
  null: 0,
  bool: 1,
  i32: 2,
  u32: 3,
  i64: 4,
  u64: 5,
  f32: 6,
  f64: 7,
  text: 8,
  bytes: 9,
  uuid: 10,
  ip: 11,
  struct: 12,
  variant: 13,
} as const;

/** @internal What `pd_schema_describe()` says of one field. */
export interface FieldLayout {
  readonly name: string;
  readonly kind: number;
  readonly style: number;
  readonly isArray: boolean;
  readonly members: readonly FieldLayout[];
}

/** @internal Slots of eight bytes and their pools, as core/output/value_tape.h lays them out. */
export class ValueTape {
  /** The next slot that a reader takes. */
  at = 0;
  readonly buffer: ArrayBuffer;
  readonly i32: Int32Array;
  readonly u64: BigUint64Array;
  readonly i64: BigInt64Array;
  readonly f64: Float64Array;
  /** The number of slots; the pools follow them. */
  readonly length: number;
  readonly #wideStart: number;
  readonly #bytesStart: number;
  #ascii: string | undefined;
  #wide: string | undefined;

  /** Copies `output`, so that the values outlive the core. */
  constructor(output: Uint8Array) {
    // Unlike `slice()`, this does not first fill the copy with zeros.
    this.buffer = new Uint8Array(output).buffer;
    this.i32 = new Int32Array(this.buffer);
    this.u64 = new BigUint64Array(this.buffer);
    this.i64 = new BigInt64Array(this.buffer);
    this.f64 = new Float64Array(this.buffer);
    const trailer = this.i32.length - 4;
    this.length = this.i32[trailer] >> 3;
    this.#wideStart = this.i32[trailer + 1];
    this.#bytesStart = this.i32[trailer + 2];
  }

  /** Each pool is decoded once: a substring costs a tenth of a call to TextDecoder. */
  text(slot: number): string {
    const start = this.i32[2 * slot];
    const end = this.i32[2 * slot + 1];
    if (start >= 0) {
      this.#ascii ??= this.#decode(this.length * 8, this.#wideStart);
      return this.#ascii.substring(start, end);
    }
    this.#wide ??= this.#decode(this.#wideStart, this.#bytesStart);
    return this.#wide.substring(~start, end);
  }

  bytes(slot: number): Uint8Array {
    const start = this.i32[2 * slot];
    return new Uint8Array(this.buffer, this.#bytesStart + start, this.i32[2 * slot + 1] - start);
  }

  #decode(start: number, end: number): string {
    return decodeText(new Uint8Array(this.buffer, start, end - start));
  }
}

/** @internal Takes one value from the tape, at `tape.at`. */
export type ValueReader<T = FieldValue> = (tape: ValueTape) => T;

/** @internal */
export const readInt32 = (tape: ValueTape): number => tape.i32[2 * tape.at++];
const readFloat = (tape: ValueTape): number => tape.f64[tape.at++];
const readText = (tape: ValueTape): string => tape.text(tape.at++);

function readBoolean(tape: ValueTape): boolean | number {
  const value = readInt32(tape);
  return value === 0 || value === 1 ? value === 1 : value;
}

function readNull(tape: ValueTape): null {
  tape.at++;
  return null;
}

/** @internal The reader of one value of each kind but struct. */
export const valueReaders: Readonly<Record<number, ValueReader>> = {
  [Kind.null]: readNull,
  [Kind.bool]: readBoolean,
  [Kind.i32]: readInt32,
  [Kind.u32]: (tape: ValueTape): number => readInt32(tape) >>> 0,
  [Kind.i64]: (tape: ValueTape): bigint => tape.i64[tape.at++],
  [Kind.u64]: (tape: ValueTape): bigint => tape.u64[tape.at++],
  [Kind.f32]: readFloat,
  [Kind.f64]: readFloat,
  [Kind.text]: readText,
  [Kind.bytes]: (tape: ValueTape): Uint8Array => tape.bytes(tape.at++),
  [Kind.uuid]: readText,
  [Kind.ip]: readText,
  [Kind.variant]: (tape: ValueTape): FieldValue => valueReaders[readInt32(tape)](tape),
};
