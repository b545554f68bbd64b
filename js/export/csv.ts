import type { Query } from '../query.js';
import { concatenate } from '../sources/source.js';
import type { Trace } from '../trace.js';
import { jsonOf, plainTextOf } from './cell-text.js';
import { writeInteger, writePadded, writeWide } from './digits.js';
import type { ExportOptions, FilePiece } from './formats.js';
import type { Cells, Named, Sheet } from './sheet.js';
import { type TableWriter, tableFiles } from './table-files.js';
import { copy, encodeAll } from './texts.js';

/** Writes one column's cells, which take `room` bytes at most. */
interface CellWriter {
  readonly room: number;
  write(out: Uint8Array, at: number, row: number): number;
}

const [COMMA, QUOTE, NEWLINE, OPEN, CLOSE, ZULU] = new TextEncoder().encode(',"\n[]Z');
const INTEGER_ROOM = 20;
const SECOND = 1_000_000_000n;
const encoder = new TextEncoder();

/** What a spreadsheet would run, even after trimming; and the guard itself, so it can be undone. */
const NEEDS_GUARD = /^(?:['\t\r\n]|[\s\0]*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

function textCell(text: string): string {
  const guarded = NEEDS_GUARD.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
  return /^$|^\s|\s$|[",;\p{Cc}]/u.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** Row `i` is `texts[codes[i]]`, or with no codes `texts[i]`. */
function textWriter(texts: readonly string[], codes?: Uint32Array): CellWriter {
  const { bytes, offsets } = encodeAll(texts);
  let room = codes ? 0 : bytes.length;
  for (const code of codes ?? []) room += offsets[code + 1] - offsets[code];
  return {
    room,
    write(out: Uint8Array, at: number, row: number): number {
      const code = codes ? codes[row] : row;
      return copy(out, at, bytes, offsets[code], offsets[code + 1]);
    },
  };
}

function integerWriter(cells: Cells): CellWriter | undefined {
  if (cells.kind !== 'number' || cells.type.startsWith('f')) return undefined;
  const { values } = cells;
  const room = INTEGER_ROOM * values.length;
  if (values instanceof Int32Array || values instanceof Uint32Array) {
    return {
      room,
      write: (out: Uint8Array, at: number, row: number): number =>
        writeInteger(out, at, values[row]),
    };
  }
  const halves = new Uint32Array(values.buffer, values.byteOffset, 2 * values.length);
  const isSigned = cells.type === 'i64';
  return {
    room,
    write: (out: Uint8Array, at: number, row: number): number =>
      writeWide(out, at, halves[2 * row + 1], halves[2 * row], isSigned),
  };
}

function listWriter(offsets: Int32Array, items: CellWriter): CellWriter {
  return {
    room: items.room + offsets[offsets.length - 1] + 4 * offsets.length,
    write(out: Uint8Array, start: number, row: number): number {
      let at = start;
      out[at++] = QUOTE;
      out[at++] = OPEN;
      for (let i = offsets[row]; i < offsets[row + 1]; i++) {
        if (i > offsets[row]) out[at++] = COMMA;
        at = items.write(out, at, i);
      }
      out[at++] = CLOSE;
      out[at++] = QUOTE;
      return at;
    },
  };
}

function timestampWriter(values: BigInt64Array): CellWriter {
  let second: bigint | undefined;
  let lead = new Uint8Array();
  return {
    room: '2024-04-08T23:59:59.000000001Z'.length * values.length,
    write(out: Uint8Array, start: number, row: number): number {
      const time = values[row];
      let rest = second === undefined ? -1 : Number(time - second);
      if (rest < 0 || rest >= 1e9) {
        rest = Number(((time % SECOND) + SECOND) % SECOND);
        second = time - BigInt(rest);
        lead = encoder.encode(new Date(Number(second / SECOND) * 1000).toISOString().slice(0, -4));
      }
      const at = writePadded(out, copy(out, start, lead, 0, lead.length), rest, 9);
      out[at] = ZULU;
      return at + 1;
    },
  };
}

function cellWriter(cells: Cells, length: number): CellWriter {
  if (cells.kind === 'text') {
    const texts = cells.dictionary.map((text?: string): string =>
      text === undefined ? '' : textCell(text),
    );
    return textWriter(texts, cells.codes);
  }
  if (cells.kind === 'timestamp' && cells.values) return timestampWriter(cells.values);
  const items = cells.kind === 'list' && integerWriter(cells.items);
  if (items) return listWriter(cells.offsets, items);
  const cell = (_: unknown, row: number): string =>
    cells.kind === 'list' || cells.kind === 'struct'
      ? textCell(jsonOf(cells, row))
      : (plainTextOf(cells, row) ?? '');
  return integerWriter(cells) ?? textWriter(Array.from({ length }, cell));
}

function linesOf({ columns, length }: Sheet): Uint8Array {
  const writers = columns.map(({ cells }: Named): CellWriter => cellWriter(cells, length));
  const out = new Uint8Array(
    writers.reduce((size: number, { room }: CellWriter): number => size + room + length, 0),
  );
  let at = 0;
  for (let row = 0; row < length; row++) {
    for (let i = 0; i < writers.length; i++) {
      at = writers[i].write(out, at, row);
      out[at++] = COMMA;
    }
    out[at - 1] = NEWLINE;
  }
  return out.subarray(0, at);
}

function newWriter({ columns }: Sheet): TableWriter {
  const pending = [encoder.encode(`${columns.map(({ name }: Named): string => textCell(name))}\n`)];
  return {
    add: (sheet: Sheet): Uint8Array => concatenate([...pending.splice(0), linesOf(sheet)]),
    finish: (): Uint8Array => new Uint8Array(),
  };
}

export function pieces(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncIterable<FilePiece> {
  return tableFiles({ extension: '.csv', newWriter }, trace, query, options);
}
