import { refuse } from '../error.js';
import type { EventType } from '../info.js';
import type { Query } from '../query.js';
import type { Table } from '../tables.js';
import type { Trace } from '../trace.js';
import type { ExportOptions, FilePiece } from './formats.js';
import { fileStem, fingerprint, partition, UniqueNames } from './names.js';
import { tableFiles } from './table-files.js';

/** One recording of a dataset. */
export interface Recording {
  readonly trace: Trace;
  /** By default the recorded host name, or `unknown`. */
  readonly host?: string | undefined;
  /** Starts the names of its files; `trace` by default. */
  readonly name?: string | undefined;
}

/** The same whenever one recording is exported, so that doing so again adds no rows. */
function identityOf({ info, eventTypes }: Trace): string {
  const ids = eventTypes.map((type: EventType): unknown => type.ids?.[0]);
  return fingerprint(
    JSON.stringify([info, ids], (_key: string, value: unknown): unknown =>
      typeof value === 'bigint' ? `${value}` : value,
    ),
  );
}

/**
 * Many recordings as one Hive-partitioned Parquet dataset: `event=NAME/host=HOST/FILE.parquet`.
 * It is done with each recording before it asks for the next, and closes none.
 */
export async function* exportDataset(
  recordings: Iterable<Recording> | AsyncIterable<Recording>,
  query: Query = {},
  options: ExportOptions = {},
): AsyncGenerator<FilePiece, void> {
  if (!(Symbol.iterator in Object(recordings) || Symbol.asyncIterator in Object(recordings))) {
    refuse('The recordings', 'a list of { trace }', recordings);
  }
  const { parquetFormat } = await import('./parquet.js');
  const stems = new UniqueNames('.');
  for await (const { trace, host, name = 'trace' } of recordings) {
    let ending: string | undefined;
    const stem = (table: Table): string => {
      // A pipe's header is whole only once its first event has come.
      ending ??= [
        partition('host', host || trace.info.hostname || 'unknown'),
        `${fileStem(name).replace(/^_/, 'x')}-${identityOf(trace)}`,
      ].join('/');
      return stems.take(`${partition('event', table.name)}/${ending}`);
    };
    yield* tableFiles(parquetFormat(), trace, query, options, { isUniform: true, stem });
  }
}
