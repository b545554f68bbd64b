// From what a caller gives to the parts of a recording.
import type { Stats } from 'node:fs';
import { ioError, TraceError, throwIfAborted } from '../error.js';
import { blobSource } from './blob.js';
import { attempt, builtin, fileSource, hasFileSystem } from './node.js';
import { type ByteSource, bufferSource, bytesOf } from './source.js';
import { type ByteChunk, StreamSource } from './stream.js';

/**
 * A recording. A string is a path in Node, to a file or a `perf record --threads` folder, and
 * otherwise a URL. A list of Files is such a folder.
 */
export type Source =
  | ArrayBufferLike
  | ArrayBufferView
  | Blob
  | Iterable<File>
  | string
  | URL
  | Response
  | ReadableStream<ByteChunk>
  | AsyncIterable<ByteChunk>;

/** @internal One file of a recording. Opening is apart, so that a failure leaves no file open. */
export interface Part {
  readonly name: string;
  /** Where it is a regular file that is named `data`, the folder that it is in. */
  readonly folder?: string | undefined;
  open(): ByteSource;
}

const PART_NAME = /^data(?:\.(\d+))?$/;

/** `data`, then `data.0`, `data.1` and so on. */
function inFolderOrder(parts: Part[], folder: string): Part[] {
  const numberOf = ({ name }: Part): number => Number(PART_NAME.exec(name)?.[1] ?? -1);
  const found = parts.filter(({ name }: Part): boolean => PART_NAME.test(name));
  found.sort((a: Part, b: Part): number => numberOf(a) - numberOf(b));
  if (found[0]?.name === 'data' && found[1]?.name !== 'data') return found;
  throw new TraceError(
    'not-a-recording',
    `${folder} is not one \`perf record --threads\` recording, which has a file named "data". Open a single file.`,
  );
}

function pathParts(path: string): Part[] {
  const fs = builtin('fs');
  const { basename, dirname, join } = builtin('path');
  const doing = `read ${path}`;
  const stats = attempt(doing, (): Stats => fs.statSync(path));
  const part = (file: string): Part => ({
    name: basename(file),
    folder: basename(file) === 'data' ? dirname(file) : undefined,
    open: (): ByteSource => fileSource(file),
  });
  if (stats.isFile()) return [part(path)];
  if (!stats.isDirectory()) return [streamPart(fs.createReadStream(path), basename(path), doing)];
  const names = attempt(doing, (): string[] => fs.readdirSync(path));
  return inFolderOrder(
    names.map((name: string): Part => part(join(path, name))),
    `The folder ${path}`,
  );
}

function blobPart(blob: Blob): Part {
  return {
    name: (blob as Partial<File>).name ?? 'perf.data',
    open: (): ByteSource => blobSource(blob),
  };
}

function streamPart(
  stream: ReadableStream<ByteChunk> | AsyncIterable<ByteChunk>,
  name: string = 'perf.data',
  doing: string = 'read the stream',
): Part {
  return {
    name,
    open: (): ByteSource => attempt(doing, (): ByteSource => new StreamSource(stream, doing)),
  };
}

function responsePart(response: Response): Part {
  const doing = `fetch ${response.url || 'the response'}`;
  if (response.ok) return streamPart(response.body ?? new Blob().stream(), undefined, doing);
  response.body?.cancel().catch((): void => {});
  throw ioError(doing, `the server answered ${response.status} ${response.statusText}`.trim());
}

async function fetchPart(url: string | URL, signal: AbortSignal | undefined): Promise<Part> {
  try {
    return responsePart(await fetch(url, { signal: signal ?? null }));
  } catch (cause) {
    throwIfAborted(signal);
    throw ioError(`fetch ${url}`, cause);
  }
}

function bufferPart(data: ArrayBufferLike | ArrayBufferView): Part {
  return { name: 'perf.data', open: (): ByteSource => bufferSource(bytesOf(data)) };
}

/** @internal */
export async function partsOf(source: Source, signal: AbortSignal | undefined): Promise<Part[]> {
  if (typeof source === 'string' || source instanceof URL) {
    const location = String(source);
    if (!hasFileSystem() || /^(https?|blob|data):/i.test(location))
      return [await fetchPart(source, signal)];
    const toPath = (): string => builtin('url').fileURLToPath(location);
    const isUrl = source instanceof URL || location.startsWith('file://');
    return pathParts(isUrl ? attempt(`read ${location}`, toPath) : location);
  }
  if (typeof source === 'object' && source !== null) {
    if ('byteLength' in source) return [bufferPart(source)];
    if (source instanceof Blob) return [blobPart(source)];
    if ('getReader' in source || Symbol.asyncIterator in source) return [streamPart(source)];
    if ('ok' in source && 'body' in source) return [responsePart(source)];
    const files = Symbol.iterator in source ? [...source] : [];
    if (files.length > 0 && files.every((file: unknown): boolean => file instanceof Blob)) {
      const parts = files.map(blobPart);
      return parts.length === 1 ? parts : inFolderOrder(parts, 'This set of files');
    }
  }
  throw new TraceError(
    'bad-source',
    'open() takes bytes, a Blob, a list of Files, a path, a URL, a Response or a stream.',
  );
}
