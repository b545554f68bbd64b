import type { Query } from '../../query/query.js';
import type { Table } from '../../tables/tables.js';
import type { Trace } from '../../trace/trace.js';
import { parseDocument } from '../../wasm/document.js';
import type { Answer, Core, Pointer } from '../../wasm/module.js';
import { type Session, sessionOf } from '../../wasm/session.js';
import type { FieldLayout } from '../../wasm/values.js';
import type { ExportOptions, FilePiece } from '../formats.js';
import { tableStems } from './file-names.js';
import { type Sheet, sheetOf, signatureOf } from './sheet.js';

/** Turns sheets with the same columns into one file. Each call gives its next bytes, or none. */
export interface TableWriter {
  add(sheet: Sheet): Uint8Array;
  finish(): Uint8Array;
}

export interface TableFormat {
  readonly extension: string;
  newWriter(first: Sheet, session: Session): TableWriter;
}

/** Where tables go. `stem` gives a path without its extension that it has not given before. */
interface Layout {
  readonly isUniform: boolean;
  stem(table: Table): string;
}

interface ColumnBindings extends Core {
  fieldColumns(trace: Pointer, shape: number, isMalformed: boolean): Answer;
}

function columnNames({ core, pointer }: Session, { layout, isMalformed }: Table): FieldLayout[] {
  // A table's `layout` is twice the index of its shape, plus one for malformed events.
  const answer = (core as ColumnBindings).fieldColumns(pointer, layout >> 1, isMalformed);
  return parseDocument<{ columns: FieldLayout[] }>(answer).columns;
}

/** A file for each event, and another wherever the same name has other columns. */
export async function* tableFiles(
  format: TableFormat,
  trace: Trace,
  query: Query,
  options: ExportOptions,
  layout: Layout = { isUniform: false, stem: tableStems() },
): AsyncGenerator<FilePiece, void> {
  const session = sessionOf(trace);
  const namesByLayout = new Map<number, FieldLayout[]>();
  const files = new Map<string, { path: string; writer: TableWriter }>();
  const { isUniform } = layout;
  let hasClock: boolean | undefined;
  for await (const table of trace.tables(query, options)) {
    const { offset } = trace.clock;
    // A pipe may bring its clock late, but a file's columns cannot change midway.
    hasClock ??= offset !== undefined;
    const names = namesByLayout.get(table.layout) ?? columnNames(session, table);
    namesByLayout.set(table.layout, names);
    const sheet = sheetOf(table, {
      offset: hasClock || isUniform ? offset : undefined,
      isUniform,
      names,
    });
    const key = JSON.stringify([table.name, table.isMalformed, signatureOf(sheet.columns)]);
    let file = files.get(key);
    if (!file) {
      file = {
        path: layout.stem(table) + format.extension,
        writer: format.newWriter(sheet, session),
      };
      files.set(key, file);
    }
    const bytes = file.writer.add(sheet);
    if (bytes.length) yield { path: file.path, bytes };
  }
  for (const { path, writer } of files.values()) {
    const bytes = writer.finish();
    if (bytes.length) yield { path, bytes };
  }
}
