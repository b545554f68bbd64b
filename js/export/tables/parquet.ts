import { ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Query } from '../../query/query.js';
import type { Trace } from '../../trace/trace.js';
import type { Session } from '../../wasm/session.js';
import type { ExportOptions, FilePiece } from '../formats.js';
import { type ColumnChunk, writeChunk } from './parquet-chunk.js';
import { type Leaf, leavesOf } from './parquet-leaves.js';
import { ParquetOutput } from './parquet-output.js';
import type { Cells, Named, NumberType, Sheet } from './sheet.js';
import { type TableFormat, type TableWriter, tableFiles } from './table-files.js';

type LeafType = Omit<SchemaElement, 'name'>;
type LeafTypeName = NonNullable<SchemaElement['type']>;

const NANOSECONDS = 'wall_ns';
const GROUP_ROWS = 1 << 16;
/**
 * The most bytes of rows that may wait for their group to fill, over all the tables of an export.
 */
const MAX_WAITING_BYTES = 64 << 20;

const LEAVES: Readonly<Record<NumberType | 'text' | 'boolean' | 'bytes' | 'timestamp', LeafType>> =
  {
    i32: { type: 'INT32' },
    u32: { type: 'INT32', converted_type: 'UINT_32' },
    i64: { type: 'INT64' },
    u64: { type: 'INT64', converted_type: 'UINT_64' },
    f32: { type: 'FLOAT' },
    f64: { type: 'DOUBLE' },
    text: { type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
    boolean: { type: 'BOOLEAN' },
    bytes: { type: 'BYTE_ARRAY' },
    timestamp: { type: 'INT64', converted_type: 'TIMESTAMP_MICROS', repetition_type: 'OPTIONAL' },
  };

function elementsOf({ name, cells }: Named): SchemaElement[] {
  const required: SchemaElement = { name, repetition_type: 'REQUIRED' };
  if (cells.kind === 'struct') {
    return [
      { ...required, num_children: cells.members.length },
      ...cells.members.flatMap(elementsOf),
    ];
  }
  if (cells.kind === 'list') {
    return [
      { ...required, converted_type: 'LIST', num_children: 1 },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      ...elementsOf({ name: 'element', cells: cells.items }),
    ];
  }
  return [{ ...required, ...LEAVES[cells.kind === 'number' ? cells.type : cells.kind] }];
}

/** Many readers refuse or round a timestamp in nanoseconds, so those get a column of their own. */
function withMicroseconds(column: Named): Named[] {
  if (column.cells.kind !== 'timestamp') return [column];
  const values = column.cells.values?.map((time: bigint): bigint => time / 1000n);
  return [
    { name: column.name, cells: { kind: 'timestamp', values } },
    { name: NANOSECONDS, cells: column.cells },
  ];
}

function schemaOf(columns: readonly Named[]): SchemaElement[] {
  const elements = columns.flatMap((column: Named): SchemaElement[] =>
    column.name === NANOSECONDS
      ? [{ name: NANOSECONDS, type: 'INT64', repetition_type: 'OPTIONAL' }]
      : elementsOf(column),
  );
  return [{ name: 'event', num_children: columns.length }, ...elements];
}

function sizeOf(cells: Cells): number {
  switch (cells.kind) {
    case 'text':
      return cells.dictionary.reduce(
        (size: number, text?: string): number => size + (text?.length ?? 0),
        cells.codes.byteLength,
      );
    case 'bytes':
      return cells.offsets.byteLength + cells.bytes.length;
    case 'list':
      return cells.offsets.byteLength + sizeOf(cells.items);
    case 'struct':
      return sizeOfAll(cells.members);
    default:
      return cells.values?.byteLength ?? 0;
  }
}

function sizeOfAll(columns: readonly Named[]): number {
  return columns.reduce((size: number, { cells }: Named): number => size + sizeOf(cells), 0);
}

class GroupWriter implements TableWriter {
  readonly #waiting: { bytes: number };
  readonly #output = new ParquetOutput();
  readonly #parquet: ParquetWriter;
  readonly #session: Session;
  /** The leaves of each sheet that waits. */
  #sheets: Leaf[][] = [];
  #rows = 0;
  #bytes = 0;

  constructor({ columns }: Sheet, session: Session, waiting: { bytes: number }) {
    const schema = schemaOf(columns.flatMap(withMicroseconds));
    this.#parquet = new ParquetWriter({ writer: this.#output, schema });
    this.#session = session;
    this.#waiting = waiting;
  }

  add({ length, columns }: Sheet): Uint8Array {
    const size = sizeOfAll(columns);
    this.#sheets.push(leavesOf(columns.flatMap(withMicroseconds), length));
    this.#rows += length;
    this.#bytes += size;
    this.#waiting.bytes += size;
    if (this.#rows < GROUP_ROWS && this.#waiting.bytes < MAX_WAITING_BYTES) return new Uint8Array();
    this.#writeGroup();
    return this.#output.take();
  }

  finish(): Uint8Array {
    if (this.#rows) this.#writeGroup();
    this.#parquet.finish();
    return this.#output.take();
  }

  #writeGroup(): void {
    const { core } = this.#session;
    const start = this.#output.offset;
    const types = this.#parquet.schema.flatMap(({ type }: SchemaElement): LeafTypeName[] =>
      type ? [type] : [],
    );
    const columns = types.map((type: LeafTypeName, index: number): ColumnChunk => {
      const leaves = this.#sheets.map((sheet: Leaf[]): Leaf => sheet[index]);
      return writeChunk(core, this.#output, leaves, type, this.#rows);
    });
    this.#parquet.row_groups.push({
      columns,
      num_rows: BigInt(this.#rows),
      total_compressed_size: BigInt(this.#output.offset - start),
      total_byte_size: columns.reduce(
        (sum: bigint, { meta_data }: ColumnChunk): bigint =>
          sum + (meta_data?.total_uncompressed_size ?? 0n),
        0n,
      ),
    });
    this.#parquet.num_rows += BigInt(this.#rows);
    this.#waiting.bytes -= this.#bytes;
    this.#sheets = [];
    this.#rows = 0;
    this.#bytes = 0;
  }
}

export function parquetFormat(): TableFormat {
  const waiting = { bytes: 0 };
  return {
    extension: '.parquet',
    newWriter: (first: Sheet, session: Session): TableWriter =>
      new GroupWriter(first, session, waiting),
  };
}

export function pieces(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncIterable<FilePiece> {
  return tableFiles(parquetFormat(), trace, query, options);
}
