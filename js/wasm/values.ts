import { Kind } from './constants.js';
import { decodeText } from './document.js';

/** A field's value: a number up to 32 bits, a bigint for 64, text, bytes, an array or a struct. */
export type FieldValue =
  number | bigint | boolean | string | null | Uint8Array | FieldValue[] | Fields;

/** An event's fields by name, as a plain object. */
export interface Fields {
  [name: string]: FieldValue;
}

/** @internal What `pd_schema_describe()` says of one field. */
export interface FieldLayout {
  readonly name: string;
  readonly kind: number;
  readonly style: number;
  readonly isArray: boolean;
  readonly members: readonly FieldLayout[];
}

/** A substring keeps its whole parent alive, so the ASCII pool is decoded in pages of 8 KB. */
const PAGE_SHIFT = 13;
/** A page runs on this far into the next, so that a text which starts in it seldom ends outside. */
const PAGE_OVERLAP = 256;
/** Up to this size, a loop is quicker than `slice()`. */
const LONGEST_LOOPED_COPY = 16;

/** @internal Slots of eight bytes and their pools, as core/output/host/value_tape.h lays them out. */
export class ValueTape {
  /** The next slot that a reader takes. */
  at = 0;
  readonly buffer: ArrayBuffer;
  readonly i32: Int32Array;
  readonly u64: BigUint64Array;
  readonly i64: BigInt64Array;
  readonly f64: Float64Array;
  readonly view: DataView;
  /** The number of slots; the pools follow them. */
  readonly length: number;
  readonly #u8: Uint8Array<ArrayBuffer>;
  readonly #wideStart: number;
  readonly #bytesStart: number;
  #asciiPages: (string | undefined)[] | undefined;
  #wide: string | undefined;

  /** Copies `output`, so that the values outlive the core. */
  constructor(output: Uint8Array) {
    // Unlike `slice()`, this does not first fill the copy with zeros.
    this.#u8 = new Uint8Array(output);
    this.buffer = this.#u8.buffer;
    this.i32 = new Int32Array(this.buffer);
    this.u64 = new BigUint64Array(this.buffer);
    this.i64 = new BigInt64Array(this.buffer);
    this.f64 = new Float64Array(this.buffer);
    this.view = new DataView(this.buffer);
    const trailer = this.i32.length - 4;
    this.length = this.i32[trailer] >> 3;
    this.#wideStart = this.i32[trailer + 1];
    this.#bytesStart = this.i32[trailer + 2];
  }

  /** Many texts are decoded at once, as a substring costs a tenth of a call to TextDecoder. */
  text(slot: number): string {
    const start = this.i32[2 * slot];
    const end = this.i32[2 * slot + 1];
    if (start < 0) return this.#wideText(~start, end);
    const number = start >> PAGE_SHIFT;
    const pageStart = number << PAGE_SHIFT;
    const page = this.#asciiPages?.[number] ?? this.#addPage(number);
    return end - pageStart <= page.length
      ? page.substring(start - pageStart, end - pageStart)
      : this.#decodeAscii(start, end);
  }

  bytes(slot: number): Uint8Array {
    const first = this.i32[2 * slot];
    const start = first < 0 ? ~first : this.#bytesStart + first;
    return this.copy(start, this.i32[2 * slot + 1] - (first < 0 ? start : first));
  }

  /** Keeping a copy does not keep the tape. */
  copy(start: number, size: number): Uint8Array {
    const u8 = this.#u8;
    if (size > LONGEST_LOOPED_COPY) return u8.slice(start, start + size);
    const copy = new Uint8Array(size);
    for (let i = 0; i < size; i++) copy[i] = u8[start + i];
    return copy;
  }

  #addPage(number: number): string {
    const size = this.#wideStart - 8 * this.length;
    const end = Math.min(((number + 1) << PAGE_SHIFT) + PAGE_OVERLAP, size);
    this.#asciiPages ??= new Array((size >> PAGE_SHIFT) + 1);
    this.#asciiPages[number] = this.#decodeAscii(number << PAGE_SHIFT, end);
    return this.#asciiPages[number];
  }

  #wideText(start: number, end: number): string {
    this.#wide ??= this.#decode(this.#wideStart, this.#bytesStart);
    const text = this.#wide.substring(start, end);
    // Concatenation makes the engine copy the text, so that it does not keep a large pool alive.
    return this.#wide.length >> PAGE_SHIFT ? ` ${text}`.substring(1) : text;
  }

  #decodeAscii(start: number, end: number): string {
    return this.#decode(8 * this.length + start, 8 * this.length + end);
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

/** @internal What is neither 0 nor 1 stays a number. */
export function booleanOf(value: number): boolean | number {
  return value === 0 || value === 1 ? value === 1 : value;
}

function readNull(tape: ValueTape): null {
  tape.at++;
  return null;
}

/** @internal The reader of one value of each kind but struct. */
export const valueReaders: Readonly<Record<number, ValueReader>> = {
  [Kind.null]: readNull,
  [Kind.bool]: (tape: ValueTape): boolean | number => booleanOf(readInt32(tape)),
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
