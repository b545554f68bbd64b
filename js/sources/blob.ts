import { ioError } from '../error.js';
import type { AsyncSource } from './source.js';

/** Reads of this size that follow one another are a pass over the file. */
const LARGE_READ = 1 << 16;
/** Skipping this much of a stream costs about as much as one more request. */
const LONGEST_GAP = 1 << 19;
/** Node hands over a Blob that is in memory as one copy, however large. */
const STREAM_SIZE = 32 << 20;
const MOST_RUNS = 8;

/** Reads that move forward through a Blob. */
class Run {
  /** The end of its last read. */
  position: number;
  readonly #limit: number;
  #reader: ReadableStreamBYOBReader | undefined;

  constructor(position: number) {
    this.position = position;
    this.#limit = position + STREAM_SIZE;
  }

  canRead(offset: number, size: number): boolean {
    const gap = offset - this.position;
    const isWorthIt = this.#reader !== undefined || size >= LARGE_READ;
    return isWorthIt && gap >= 0 && gap <= LONGEST_GAP && offset + size <= this.#limit;
  }

  /** Reads into `spare` if that is large enough, which then belongs to the result. */
  async read(blob: Blob, offset: number, size: number, spare?: ArrayBuffer): Promise<Uint8Array> {
    const gap = this.#reader ? offset - this.position : 0;
    const length = gap + size;
    this.#reader ??= blob.slice(offset, this.#limit).stream().getReader({ mode: 'byob' });
    this.position = offset + size;
    let buffer = spare && spare.byteLength >= length ? spare : new ArrayBuffer(length);
    for (let filled = 0; filled < length; ) {
      const { done, value } = await this.#reader.read(
        new Uint8Array(buffer, filled, length - filled),
      );
      if (done) throw new Error('it ends early');
      buffer = value.buffer;
      filled += value.length;
    }
    return new Uint8Array(buffer, gap, size);
  }

  close(): void {
    this.#reader?.cancel().catch((): void => {});
  }
}

/** A request for part of a Blob costs about a millisecond, so a pass reads from a stream instead. */
export function blobSource(blob: Blob): AsyncSource {
  /** Those that no read is using, the latest last. */
  const runs: Run[] = [];
  let spare: ArrayBuffer | undefined;
  // Safari has no byte streams.
  const canStream = typeof ReadableStreamBYOBReader === 'function';

  function keep(run: Run): void {
    if (runs.push(run) > MOST_RUNS) runs.shift()?.close();
  }

  async function read(offset: number, wanted: number): Promise<Uint8Array> {
    const size = Math.max(0, Math.min(wanted, blob.size - offset));
    const index = runs.findLastIndex((run: Run): boolean => run.canRead(offset, size));
    if (index < 0) {
      if (canStream && size >= LARGE_READ) keep(new Run(offset + size));
      return new Uint8Array(await blob.slice(offset, offset + size).arrayBuffer());
    }
    const [run] = runs.splice(index, 1);
    // The stream takes the buffer away at once, so no other read can be given it.
    const bytes = await run.read(blob, offset, size, spare);
    keep(run);
    return bytes;
  }

  return {
    size: blob.size,
    read: (offset: number, size: number): Promise<Uint8Array> =>
      read(offset, size).catch((cause: unknown): never => {
        throw ioError('read the file, which may have changed since it was chosen', cause);
      }),
    recycle({ buffer }: Uint8Array): void {
      if (buffer.byteLength > (spare?.byteLength ?? 0)) spare = buffer as ArrayBuffer;
    },
    close(): void {
      for (const run of runs.splice(0)) run.close();
    },
  };
}
