import type { Query, RunOptions, Trace } from 'perf-data';
import {
  type ExportOptions,
  exportFile,
  exportZip,
  type FormatName,
  formats,
} from 'perf-data/export';
import type { Jobs } from './jobs.js';

/** The library's export formats, and the output of its two commands that print events. */
export type Kind = FormatName | 'json' | 'script';

export interface Exported {
  readonly blob: Blob;
  readonly extension: string;
}

/** Pieces are gathered into Blobs of this size, which a browser can keep on disk. */
const BLOB_SIZE = 16 << 20;

async function blobOf(chunks: AsyncIterable<Uint8Array>): Promise<Blob> {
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
  return new Blob([...blobs, ...pending], { type: 'application/octet-stream' });
}

export class Exporter {
  readonly #trace: Trace;
  readonly #jobs: Jobs;

  constructor(trace: Trace, jobs: Jobs) {
    this.#trace = trace;
    this.#jobs = jobs;
  }

  export(kind: Kind, query: Query | undefined, choices: ExportOptions): Promise<Exported> {
    return this.#jobs.run('Exporting', async (options: RunOptions): Promise<Exported> => {
      const [chunks, extension] = this.#start(kind, query, choices, options);
      return { blob: await blobOf(chunks), extension };
    });
  }

  #start(
    kind: Kind,
    query: Query | undefined,
    choices: ExportOptions,
    options: RunOptions,
  ): [AsyncIterable<Uint8Array>, string] {
    const trace = this.#trace;
    if (kind === 'json') return [trace.json({ ...query, ...options }), '.jsonl'];
    if (kind === 'script') return [trace.script({ ...query, ...options }), '.txt'];
    const { isFolder, extension } = formats[kind];
    const all = { ...choices, ...options };
    if (isFolder && !query?.name) return [exportZip(trace, kind, query, all), `${extension}.zip`];
    return [exportFile(trace, kind, query, all), extension];
  }
}
