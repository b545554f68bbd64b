import { ioError } from '../error.js';
import { type AsyncSource, concatenate } from './source.js';

const WINDOW_SIZE = 2 << 20;

interface Window {
  readonly start: number;
  readonly bytes: Promise<Uint8Array>;
}

/** A read of a Blob costs about a millisecond, so sequential reads are made large and early. */
export function blobSource(blob: Blob): AsyncSource {
  let windows: Window[] = [];
  let lastEnd = 0;

  async function slice(start: number, size: number): Promise<Uint8Array> {
    try {
      return new Uint8Array(await blob.slice(start, start + size).arrayBuffer());
    } catch (cause) {
      throw ioError('read the file, which may have changed since it was chosen', cause);
    }
  }

  function windowAt(start: number): Window {
    const known = windows.find((window: Window): boolean => window.start === start);
    if (known) return known;
    const bytes = slice(start, WINDOW_SIZE);
    // A window that is read ahead may never be awaited.
    bytes.catch((): void => {});
    return { start, bytes };
  }

  async function read(offset: number, size: number): Promise<Uint8Array> {
    const isSequential = offset === lastEnd && size >= 1 << 16 && size <= WINDOW_SIZE;
    lastEnd = offset + size;
    const start = offset - (offset % WINDOW_SIZE);
    if (!isSequential || offset >= blob.size) return slice(offset, size);
    windows = [0, 1, 2].map((ahead: number): Window => windowAt(start + ahead * WINDOW_SIZE));
    const [first, second] = windows;
    const head = (await first.bytes).subarray(offset - start, offset - start + size);
    if (head.length === size) return head;
    return concatenate([head, (await second.bytes).subarray(0, size - head.length)]);
  }

  return { size: blob.size, read };
}
