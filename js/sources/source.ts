import type { BigIntStats } from 'node:fs';
import { TraceError } from '../base/error.js';

/** A file on disk. `stats` are from when it was opened. */
export interface OpenFile {
  readonly path: string;
  /** @internal The published types must not depend on Node's. */
  readonly stats: BigIntStats;
  /** Whether it has been written to since. */
  hasChanged(): boolean;
  /** After it was closed. Gives `undefined` where another file has taken its path. */
  reopen(): SyncSource | undefined;
}

/** Bytes that can be had without waiting. */
export interface SyncSource {
  readonly size: number;
  /** Present if the source is a file. */
  readonly file?: OpenFile;
  /** Present if other threads can read it through this file descriptor. */
  readonly descriptor?: number;
  /** Whether the bytes are the caller's, who may change them later. */
  readonly isBorrowed?: boolean;
  /** Fills `into`, or as much of it as there are bytes, and returns the count. */
  readInto(into: Uint8Array, offset: number): number;
  close?(): void;
}

/**
 * Bytes that must be awaited. They cannot be read straight into the core's memory, which may move
 * meanwhile.
 */
export interface AsyncSource {
  /** `undefined` for a stream. */
  readonly size: number | undefined;
  /**
   * Gives less than `size` only at the end, or where it is a stream. It may put the bytes in `spare`
   * in place of a new buffer.
   */
  read(offset: number, size: number, spare?: Uint8Array): Promise<Uint8Array>;
  /** The same bytes, where this thread has a way to block for them. */
  withoutWaiting?(): SyncSource | undefined;
  close?(): void;
}

export type ByteSource = SyncSource | AsyncSource;

/** Space that the core writes, each byte once, and reads back. */
export type Scratch = ByteSource & { write(bytes: Uint8Array, offset: number): void };

export function isSync(source: ByteSource): source is SyncSource {
  return 'readInto' in source;
}

function detached(options?: ErrorOptions): TraceError {
  const message = 'The buffer is detached: it was transferred, or its memory has grown.';
  return new TraceError('bad-source', message, undefined, options);
}

export function bytesOf(data: ArrayBufferLike | ArrayBufferView): Uint8Array {
  try {
    return ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : new Uint8Array(data);
  } catch (cause) {
    throw detached({ cause });
  }
}

export function bufferSource(bytes: Uint8Array): SyncSource {
  const size = bytes.length;
  return {
    size,
    isBorrowed: true,
    readInto(into: Uint8Array, offset: number): number {
      if (bytes.length < size) throw detached();
      const found = bytes.subarray(offset, offset + into.length);
      into.set(found);
      return found.length;
    },
  };
}

export async function readFrom(
  source: ByteSource,
  offset: number,
  size: number,
): Promise<Uint8Array> {
  if (!isSync(source)) return source.read(offset, size);
  const bytes = new Uint8Array(size);
  return bytes.subarray(0, source.readInto(bytes, offset));
}

/** All of a source, from its start. */
export async function* chunksOf(
  source: ByteSource,
  size: number = 1 << 18,
): AsyncGenerator<Uint8Array> {
  for (let offset = 0; ; ) {
    const chunk = await readFrom(source, offset, size);
    if (chunk.length === 0) return;
    offset += chunk.length;
    yield chunk;
  }
}

export function concatenate(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0];
  const whole = new Uint8Array(
    chunks.reduce((size: number, chunk: Uint8Array): number => size + chunk.length, 0),
  );
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/** As `bytesOf`, for a user's argument called `what`. */
export function checkedBytes(
  what: string,
  bytes: ArrayBufferLike | ArrayBufferView,
  wanted: string = 'an ArrayBuffer or a view of one',
): Uint8Array {
  if (typeof bytes?.byteLength === 'number') return bytesOf(bytes);
  throw new TraceError('bad-argument', `${what} must be ${wanted}.`);
}
