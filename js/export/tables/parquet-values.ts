// Encodes one leaf's values, over all the sheets of a row group.
import { ByteWriter } from 'hyparquet-writer';
import { writePlain } from 'hyparquet-writer/src/plain.js';
import { concatenate } from '../../sources/source.js';
import { type Answer, answered, type Core, setInput } from '../../wasm/module.js';
import type { Leaf } from './parquet-leaves.js';
import type { NumberType } from './sheet.js';

interface ParquetBindings extends Core {
  parquetRuns(width: number): Answer;
  parquetNumbers(size: number, isSigned: boolean, isRising: boolean): Answer;
}

type Bound = number | bigint | Uint8Array;
type CellsOf<Kind> = Extract<Leaf['cells'], { kind: Kind }>;

export interface Values {
  readonly encoding: 'PLAIN' | 'RLE_DICTIONARY' | 'DELTA_BINARY_PACKED';
  readonly bytes: Uint8Array;
  readonly dictionary?: { readonly length: number; readonly bytes: Uint8Array } | undefined;
  readonly bounds?: readonly [least: Bound, greatest: Bound] | undefined;
  /** For a leaf that may be null: 1 for each cell that is not. */
  readonly presence?: Uint8Array;
}

const NONE: Values = { encoding: 'PLAIN', bytes: /* @__PURE__ */ new Uint8Array() };
const encoder = /* @__PURE__ */ new TextEncoder();

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function runsOf(core: Core, numbers: Uint32Array, greatest: number): Uint8Array {
  setInput(core, bytesOf(numbers));
  return answered((core as ParquetBindings).parquetRuns(32 - Math.clz32(greatest))).slice();
}

function plain(values: unknown[], type: 'BOOLEAN' | 'BYTE_ARRAY'): Uint8Array {
  const writer = new ByteWriter();
  writePlain(writer, values, type, undefined);
  return writer.getBytes();
}

/** Reads what pd_parquet_add_numbers() writes. */
function numbers(
  core: Core,
  parts: ArrayBufferView[],
  type: NumberType,
  isRising: boolean,
): Values {
  const input = concatenate(parts.map(bytesOf));
  if (input.length === 0) return NONE;
  const size = type.endsWith('64') ? 8 : 4;
  setInput(core, input);
  const answer = (core as ParquetBindings).parquetNumbers(size, type[0] === 'i', isRising);
  const all = answered(answer).slice();
  const head = new BigInt64Array(all.buffer, 0, 3);
  const bound = (word: bigint): Bound => (size === 8 ? word : Number(word));
  const length = Number(head[2]);
  const end = head.byteLength + length * size;
  return {
    encoding: isRising ? 'DELTA_BINARY_PACKED' : length ? 'RLE_DICTIONARY' : 'PLAIN',
    bytes: all.subarray(end),
    dictionary: length ? { length, bytes: all.subarray(head.byteLength, end) } : undefined,
    // The bits of floats do not sort as their values do.
    bounds: type[0] === 'f' ? undefined : [bound(head[0]), bound(head[1])],
  };
}

function isBefore(a: Uint8Array, b: Uint8Array): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a[at] ?? -1) < (b[at] ?? -1);
}

function texts(core: Core, leaves: readonly Leaf[], cellCount: number): Values {
  const places = new Map<string, number>();
  const indexes = new Uint32Array(cellCount);
  const presence = new Uint8Array(cellCount);
  let [cell, count] = [0, 0];
  for (const leaf of leaves) {
    const { codes, dictionary } = leaf.cells as CellsOf<'text'>;
    const placeOfCode = new Int32Array(dictionary.length).fill(-1);
    for (let i = 0; i < leaf.cellCount; i++, cell++) {
      const code = codes[i];
      if (placeOfCode[code] < 0) {
        const text = dictionary[code];
        if (text === undefined) continue;
        if (!places.has(text)) places.set(text, places.size);
        placeOfCode[code] = places.get(text) as number;
      }
      indexes[count++] = placeOfCode[code];
      presence[cell] = 1;
    }
  }
  if (count === 0) return { ...NONE, presence };
  const words = Array.from(places.keys(), (text: string): Uint8Array => encoder.encode(text));
  let [least, greatest] = [words[0], words[0]];
  for (const word of words) {
    if (isBefore(word, least)) least = word;
    if (isBefore(greatest, word)) greatest = word;
  }
  const width = Uint8Array.of(32 - Math.clz32(words.length));
  return {
    encoding: 'RLE_DICTIONARY',
    bytes: concatenate([width, runsOf(core, indexes.subarray(0, count), words.length)]),
    dictionary: { length: words.length, bytes: plain(words, 'BYTE_ARRAY') },
    bounds: [least, greatest],
    presence,
  };
}

function times(core: Core, leaves: readonly Leaf[], isRising: boolean): Values {
  const parts = leaves.map(({ cells }: Leaf): BigInt64Array | undefined => {
    return (cells as CellsOf<'timestamp'>).values;
  });
  const presence = concatenate(
    leaves.map(({ cellCount }: Leaf, i: number): Uint8Array => {
      return new Uint8Array(cellCount).fill(parts[i] ? 1 : 0);
    }),
  );
  const present = parts.filter((part?: BigInt64Array): part is BigInt64Array => !!part);
  return { ...numbers(core, present, 'i64', isRising), presence };
}

function rowsOf({ cells, cellCount }: Leaf): unknown[] {
  if (cells.kind === 'boolean') return Array.from(cells.values.subarray(0, cellCount), Boolean);
  const { bytes, offsets } = cells as CellsOf<'bytes'>;
  return Array.from({ length: cellCount }, (_: unknown, row: number): Uint8Array => {
    return bytes.subarray(offsets[row], offsets[row + 1]);
  });
}

export function valuesOf(core: Core, leaves: readonly Leaf[], isRising: boolean): Values {
  const [{ cells }] = leaves;
  switch (cells.kind) {
    case 'number': {
      const parts = leaves.map((leaf: Leaf): ArrayBufferView => {
        return (leaf.cells as CellsOf<'number'>).values.subarray(0, leaf.cellCount);
      });
      return numbers(core, parts, cells.type, isRising);
    }
    case 'timestamp':
      return times(core, leaves, isRising);
    case 'text': {
      const count = leaves.reduce((sum: number, leaf: Leaf): number => sum + leaf.cellCount, 0);
      return texts(core, leaves, count);
    }
    default: {
      const type = cells.kind === 'boolean' ? 'BOOLEAN' : 'BYTE_ARRAY';
      return { encoding: 'PLAIN', bytes: plain(leaves.flatMap(rowsOf), type) };
    }
  }
}
