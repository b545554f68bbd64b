// Writes one leaf of a row group: its dictionary, if it has one, and one page of levels and values.
import type { ParquetWriter, SchemaElement, Writer } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import type { Core } from '../../wasm/module.js';
import type { Leaf } from './parquet-leaves.js';
import { runsOf, type Values, valuesOf } from './parquet-values.js';

export type ColumnChunk = ParquetWriter['row_groups'][number]['columns'][number];

const RISING: ReadonlySet<string> = new Set(['time', 'wall_time', 'wall_ns']);

function joinedLevels(leaves: readonly Leaf[], kind: 'repetition' | 'definition'): Uint32Array {
  const length = leaves.reduce((sum: number, leaf: Leaf): number => sum + leaf.length, 0);
  const levels = new Uint32Array(length);
  let at = 0;
  for (const leaf of leaves) {
    levels.set(leaf[kind] ?? [], at);
    at += leaf.length;
  }
  return levels;
}

interface PageLevels {
  readonly repetition: Uint8Array;
  readonly definition: Uint8Array;
  readonly entries: number;
  readonly nulls: number;
}

function levelsOf(core: Core, leaves: readonly Leaf[], { presence }: Values): PageLevels {
  const [{ depth }] = leaves;
  const none = new Uint8Array();
  const entries = leaves.reduce((sum: number, leaf: Leaf): number => sum + leaf.length, 0);
  if (depth === 0 && !presence) return { repetition: none, definition: none, entries, nulls: 0 };
  const definition = joinedLevels(leaves, 'definition');
  const defined = presence ? depth + 1 : depth;
  let nulls = 0;
  for (let entry = 0, cell = 0; entry < entries; entry++) {
    if (presence && definition[entry] === depth) definition[entry] += presence[cell++];
    if (definition[entry] < defined) nulls++;
  }
  return {
    repetition: depth ? runsOf(core, joinedLevels(leaves, 'repetition'), depth) : none,
    definition: runsOf(core, definition, defined),
    entries,
    nulls,
  };
}

/** Gives the number of bytes that compression saved. */
function writePage(
  writer: Writer,
  header: Omit<Parameters<typeof writePageHeader>[1], `${string}_page_size`>,
  levels: readonly Uint8Array[],
  values: Uint8Array,
): number {
  const packed = snappyCompress(values);
  const levelsSize = levels.reduce((sum: number, part: Uint8Array): number => sum + part.length, 0);
  writePageHeader(writer, {
    ...header,
    uncompressed_page_size: levelsSize + values.length,
    compressed_page_size: levelsSize + packed.length,
  });
  for (const bytes of [...levels, packed]) writer.appendBytes(bytes);
  return values.length - packed.length;
}

export function writeChunk(
  core: Core,
  writer: Writer,
  leaves: readonly Leaf[],
  type: NonNullable<SchemaElement['type']>,
  rows: number,
): ColumnChunk {
  const [{ path }] = leaves;
  const isRising = type === 'INT64' && path.length === 1 && RISING.has(path[0]);
  const values = valuesOf(core, leaves, isRising);
  const { encoding, dictionary, bounds } = values;
  const { repetition, definition, entries, nulls } = levelsOf(core, leaves, values);
  const start = writer.offset;
  let saved = 0;
  if (dictionary) {
    const dictionary_page_header = { num_values: dictionary.length, encoding: 'PLAIN' } as const;
    const header = { type: 'DICTIONARY_PAGE', dictionary_page_header } as const;
    saved += writePage(writer, header, [], dictionary.bytes);
  }
  const dataStart = writer.offset;
  const data_page_header_v2 = {
    num_values: entries,
    num_nulls: nulls,
    num_rows: rows,
    encoding,
    definition_levels_byte_length: definition.length,
    repetition_levels_byte_length: repetition.length,
    is_compressed: true,
  };
  const header = { type: 'DATA_PAGE_V2', data_page_header_v2 } as const;
  saved += writePage(writer, header, [repetition, definition], values.bytes);
  return {
    file_offset: BigInt(start),
    meta_data: {
      type,
      encodings: dictionary ? ['PLAIN', encoding] : [encoding],
      path_in_schema: [...path],
      codec: 'SNAPPY',
      num_values: BigInt(entries),
      total_compressed_size: BigInt(writer.offset - start),
      total_uncompressed_size: BigInt(writer.offset - start + saved),
      data_page_offset: BigInt(dataStart),
      ...(dictionary && { dictionary_page_offset: BigInt(start) }),
      statistics: {
        null_count: BigInt(nulls),
        ...(bounds && { min_value: bounds[0], max_value: bounds[1] }),
      },
    },
  };
}
