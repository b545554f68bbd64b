import {
  binary,
  bool,
  type DataType,
  type Field,
  field,
  float32,
  float64,
  int32,
  int64,
  list,
  type Schema,
  struct,
  TimeUnit,
  timestamp,
  uint32,
  uint64,
  utf8,
} from '@uwdata/flechette';
import { EOS, MAGIC, MessageHeader } from '@uwdata/flechette/src/constants.js';
import { Builder } from '@uwdata/flechette/src/encode/builder.js';
import { writeFooter } from '@uwdata/flechette/src/encode/footer.js';
import { writeMessage } from '@uwdata/flechette/src/encode/message.js';
import { encodeRecordBatch } from '@uwdata/flechette/src/encode/record-batch.js';
import { encodeSchema } from '@uwdata/flechette/src/encode/schema.js';
import { MemorySink } from '@uwdata/flechette/src/encode/sink.js';
import type { Query } from '../query.js';
import { bytesOf, concatenate } from '../sources/source.js';
import type { Trace } from '../trace.js';
import type { ExportOptions, FilePiece } from './formats.js';
import type { Cells, Named, NumberType, Sheet } from './sheet.js';
import { type TableWriter, tableFiles } from './table-files.js';
import { copy, encodeAll } from './texts.js';

const NUMBER_TYPES: Readonly<Record<NumberType, () => DataType>> = {
  i32: int32,
  u32: uint32,
  i64: int64,
  u64: uint64,
  f32: float32,
  f64: float64,
};

const NO_NULLS = new Uint8Array();

function typeOf(cells: Cells): DataType {
  switch (cells.kind) {
    case 'number':
      return NUMBER_TYPES[cells.type]();
    case 'timestamp':
      return timestamp(TimeUnit.NANOSECOND, 'UTC');
    case 'text':
      return utf8();
    case 'boolean':
      return bool();
    case 'bytes':
      return binary();
    case 'list':
      return list(field('item', typeOf(cells.items)));
    case 'struct':
      return struct(cells.members.map(fieldOf));
  }
}

const fieldOf = ({ name, cells }: Named): Field => field(name, typeOf(cells));

function bitsOf(length: number, isSet: (row: number) => boolean): Uint8Array {
  const bits = new Uint8Array((length + 7) >> 3);
  for (let row = 0; row < length; row++) if (isSet(row)) bits[row >> 3] |= 1 << (row & 7);
  return bits;
}

/** The nodes and buffers of one record batch, in the order that the Arrow format gives them. */
class Batch {
  readonly nodes: { length: number; nullCount: number }[] = [];
  readonly regions: { offset: number; length: number }[] = [];
  readonly buffers: Uint8Array[] = [];
  readonly variadic: number[] = [];
  byteLength = 0;

  #node(length: number, nullCount: number, ...buffers: ArrayBufferView[]): void {
    this.nodes.push({ length, nullCount });
    for (const buffer of buffers) {
      this.regions.push({ offset: this.byteLength, length: buffer.byteLength });
      this.buffers.push(bytesOf(buffer));
      this.byteLength += Math.ceil(buffer.byteLength / 8) * 8;
    }
  }

  /** Plain strings, since not every reader takes a file whose dictionaries grow. */
  #addText(codes: Uint32Array, dictionary: readonly (string | undefined)[]): void {
    const { bytes, offsets: starts } = encodeAll(dictionary);
    const { length } = codes;
    const offsets = new Int32Array(length + 1);
    let nullCount = 0;
    for (let row = 0; row < length; row++) {
      offsets[row + 1] = offsets[row] + starts[codes[row] + 1] - starts[codes[row]];
      if (dictionary[codes[row]] === undefined) nullCount++;
    }
    const texts = new Uint8Array(offsets[length]);
    for (let row = 0; row < length; row++) {
      copy(texts, offsets[row], bytes, starts[codes[row]], starts[codes[row] + 1]);
    }
    const isValid = (row: number): boolean => dictionary[codes[row]] !== undefined;
    this.#node(length, nullCount, nullCount ? bitsOf(length, isValid) : NO_NULLS, offsets, texts);
  }

  add(cells: Cells, length: number): void {
    if (cells.kind === 'text') {
      this.#addText(cells.codes, cells.dictionary);
    } else if (cells.kind === 'boolean') {
      this.#node(
        length,
        0,
        NO_NULLS,
        bitsOf(length, (row: number): boolean => cells.values[row] !== 0),
      );
    } else if (cells.kind === 'bytes') {
      this.#node(length, 0, NO_NULLS, cells.offsets, cells.bytes);
    } else if (cells.kind === 'list') {
      this.#node(length, 0, NO_NULLS, cells.offsets);
      this.add(cells.items, cells.offsets[length]);
    } else if (cells.kind === 'struct') {
      this.#node(length, 0, NO_NULLS);
      for (const member of cells.members) this.add(member.cells, length);
    } else {
      // Only a dataset, which is Parquet, has a timestamp with no values.
      this.#node(length, 0, NO_NULLS, cells.values as ArrayBufferView);
    }
  }
}

/** Arrow's IPC file format, also called Feather. */
function newWriter({ columns }: Sheet): TableWriter {
  const schema: Schema = { fields: columns.map(fieldOf) };
  const sink = new MemorySink();
  const builder = new Builder(sink);
  const blocks: { offset: number; metadataLength: number; bodyLength: number }[] = [];
  builder.addBuffer(MAGIC);
  writeMessage(builder, MessageHeader.Schema, encodeSchema(builder, schema), 0);
  return {
    add(sheet: Sheet): Uint8Array {
      const batch = new Batch();
      for (const { cells } of sheet.columns) batch.add(cells, sheet.length);
      const header = encodeRecordBatch(builder, batch, null);
      writeMessage(builder, MessageHeader.RecordBatch, header, batch.byteLength, blocks);
      for (const buffer of batch.buffers) builder.addBuffer(buffer);
      return concatenate(sink.buffers.splice(0));
    },
    finish(): Uint8Array {
      builder.addBuffer(EOS);
      writeFooter(builder, schema, [], blocks, null);
      return concatenate(sink.buffers.splice(0));
    },
  };
}

export function pieces(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncIterable<FilePiece> {
  return tableFiles({ extension: '.arrow', newWriter }, trace, query, options);
}
