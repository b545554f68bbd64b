import type { RunOptions } from '../core/run.js';
import type { Query } from '../query.js';
import type { Trace } from '../trace.js';

export interface ExportOptions extends RunOptions {}

export interface Format {
  readonly description: string;
  /** With its dot. */
  readonly extension: string;
  readonly mediaType: string;
  /** Whether it is a file for each event, and not one for the recording. */
  readonly isFolder: boolean;
}

/** A piece of the file at `path`, which is relative, with `/` between its parts. */
export interface FilePiece {
  readonly path: string;
  readonly bytes: Uint8Array;
}

type Export<T> = (trace: Trace, query: Query, options: ExportOptions) => AsyncIterable<T>;

/** @internal The module of a format that is one file, or of one that is a folder. */
export type Exporter = { chunks: Export<Uint8Array> } | { pieces: Export<FilePiece> };

export type FormatName = 'chrome';

export const formats: Readonly<Record<FormatName, Format>> = {
  chrome: {
    description: 'Trace Event JSON, for Perfetto',
    extension: '.json',
    mediaType: 'application/json',
    isFolder: false,
  },
};

/** @internal Each is loaded, with its library, only when it is asked for. */
export const exporters: Readonly<Record<FormatName, () => Promise<Exporter>>> = {
  chrome: (): Promise<Exporter> => import('./chrome.js'),
};
