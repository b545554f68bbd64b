import type { Pair } from '../analysis/pairs.js';
import type { Query } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import type { RunOptions } from '../wasm/run.js';

/** The options of every export. A format ignores those of the others. */
export interface ExportOptions extends RunOptions {
  /** For `folded`, `svg` and `pprof`: the one event to write, which may be a counter of a group. */
  readonly event?: string;
  /** For the same: `false` leaves out inlined frames. By default as for `open`. */
  readonly inline?: boolean | undefined;
  /** For `folded` and `svg`: a stack's weight. By default the sum of periods, as in `perf report`. */
  readonly weight?: 'period' | 'samples';
  /** For `folded`: ends kernel, JIT and inlined frames with `_[k]`, `_[j]` and `_[i]`. */
  readonly annotate?: boolean;
  /** For `chrome`: the pairs of events that make spans, as for `analyze()`. */
  readonly pairs?: readonly Pair[] | undefined;
  /** For `html` and `svg`: the recording's name. By default, `html` has that of its file. */
  readonly title?: string;
  /** For `html`: the view and filter that it opens with, as the fragment of the viewer's URL. */
  readonly view?: string;
  /** @internal For `html`: gzips bytes and gives them as base64, where the host has a quicker way. */
  readonly pack?: (bytes: Uint8Array) => Promise<string>;
  /** @internal For `pprof`: the same for a stream, as bytes. */
  readonly gzip?: (source: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;
}

/** What a menu or a download needs to know of an export format. */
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

/** What `perf-data export --format` takes. */
export type FormatName =
  'folded' | 'svg' | 'pprof' | 'chrome' | 'csv' | 'arrow' | 'parquet' | 'html' | 'symbols';

/** Every export format, by name. */
export const formats: Readonly<Record<FormatName, Format>> = {
  folded: {
    description: 'folded stacks, for FlameGraph and speedscope',
    extension: '.folded',
    mediaType: 'text/plain',
    isFolder: false,
  },
  svg: {
    description: 'a flame graph, as one picture',
    extension: '.svg',
    mediaType: 'image/svg+xml',
    isFolder: false,
  },
  pprof: {
    description: 'a gzipped profile, for pprof',
    extension: '.pb.gz',
    mediaType: 'application/gzip',
    isFolder: false,
  },
  chrome: {
    description: 'Trace Event JSON, for Perfetto',
    extension: '.json',
    mediaType: 'application/json',
    isFolder: false,
  },
  csv: {
    description: 'CSV, a table for each event',
    extension: '.csv',
    mediaType: 'text/csv',
    isFolder: true,
  },
  arrow: {
    description: 'Arrow IPC (Feather), a table for each event',
    extension: '.arrow',
    mediaType: 'application/vnd.apache.arrow.file',
    isFolder: true,
  },
  parquet: {
    description: 'Parquet, a table for each event',
    extension: '.parquet',
    mediaType: 'application/vnd.apache.parquet',
    isFolder: true,
  },
  html: {
    description: 'the viewer with the whole recording, as one page',
    extension: '.html',
    mediaType: 'text/html',
    isFolder: false,
  },
  symbols: {
    description: 'the names, lines and unwind rules that it needs, for --symbols',
    extension: '.symbols',
    mediaType: 'text/plain',
    isFolder: false,
  },
};

/** @internal Each is loaded, with its library, only when it is asked for. */
export const exporters: Readonly<Record<FormatName, () => Promise<Exporter>>> = {
  folded: (): Promise<Exporter> => import('./folded.js'),
  svg: (): Promise<Exporter> => import('./flame-graph/profile.js'),
  pprof: (): Promise<Exporter> => import('./pprof.js'),
  chrome: (): Promise<Exporter> => import('./chrome.js'),
  csv: (): Promise<Exporter> => import('./tables/csv.js'),
  arrow: (): Promise<Exporter> => import('./tables/arrow.js'),
  parquet: (): Promise<Exporter> => import('./tables/parquet.js'),
  html: (): Promise<Exporter> => import('./html.js'),
  symbols: (): Promise<Exporter> => import('./symbols.js'),
};
