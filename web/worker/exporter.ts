import type { Query, RunOptions, Trace } from 'perf-data';
import {
  type ExportOptions,
  exportFile,
  exportZip,
  type FormatName,
  formats,
} from 'perf-data/export';
import { type Failure, failureOf } from './failure.js';
import type { Jobs } from './jobs.js';

/** The library's export formats, and the output of its two commands that print events. */
export type Kind = FormatName | 'json' | 'script';

export interface Exported {
  readonly blob: Blob;
  readonly extension: string;
}

/** Pieces are gathered into Blobs of this size, which a browser can keep on disk. */
const BLOB_SIZE = 16 << 20;

const NOTHING: Failure = { code: 'no-events', message: 'There are no events to export.' };
const NO_MATCH: Failure = {
  code: 'no-events',
  message: 'No event matches the filter, so there is nothing to export.',
};

async function gather(chunks: AsyncIterable<Uint8Array>, extension: string): Promise<Exported> {
  const blobs: Blob[] = [];
  let pending: BlobPart[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    pending.push(chunk as BlobPart);
    size += chunk.length;
    if (size < BLOB_SIZE) continue;
    blobs.push(new Blob(pending));
    [pending, size] = [[], 0];
  }
  const blob = new Blob([...blobs, ...pending], { type: 'application/octet-stream' });
  if (blob.size === 0) throw NOTHING;
  return { blob, extension };
}

export class Exporter {
  readonly #trace: Trace;
  readonly #jobs: Jobs;

  constructor(trace: Trace, jobs: Jobs) {
    this.#trace = trace;
    this.#jobs = jobs;
  }

  /** Any number of exports may run at once. */
  export(kind: Kind, query: Query | undefined, choices: ExportOptions): Promise<Exported> {
    const title = this.#jobs.unused(`Exporting ${kind}`);
    return this.#jobs.run(title, async (options: RunOptions): Promise<Exported> => {
      if (query && !(await this.#hasMatch(query, options))) throw NO_MATCH;
      return this.#write(kind, query, choices, options);
    });
  }

  async #hasMatch(query: Query, options: RunOptions): Promise<boolean> {
    for await (const _ of this.#trace.events({ ...query, labels: false }, options)) return true;
    return false;
  }

  #write(
    kind: Kind,
    query: Query | undefined,
    choices: ExportOptions,
    options: RunOptions,
  ): Promise<Exported> {
    const trace = this.#trace;
    if (kind === 'json') return gather(trace.json({ ...query, ...options }), '.jsonl');
    if (kind === 'script') return gather(trace.script({ ...query, ...options }), '.txt');
    const { isFolder, extension } = formats[kind];
    const all = { ...choices, ...options };
    const zip = (): Promise<Exported> =>
      gather(exportZip(trace, kind, query, all), `${extension}.zip`);
    if (isFolder && !query?.name) return zip();
    return gather(exportFile(trace, kind, query, all), extension).catch(
      (error: unknown): Promise<Exported> =>
        // An event with several sets of fields is several tables, which one file cannot hold.
        isFolder && failureOf(error).code === 'bad-argument' ? zip() : Promise.reject(error),
    );
  }
}
