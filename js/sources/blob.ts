import { ioError } from '../base/error.js';
import { type BlobChunks, blobChunks } from './blob-chunks.js';
import { attempt } from './node.js';
import type { AsyncSource, SyncSource } from './source.js';

/** A Blob, or anything else that can give its parts as Blobs. Its size may grow. */
export interface Sliceable {
  readonly size: number;
  slice(start: number, end: number): Blob;
}

/** Reads of this size that follow one another are a pass over the file. */
const LARGE_READ = 1 << 16;
/** Skipping this much of a stream costs about as much as one more request. */
const LONGEST_GAP = 1 << 19;
/** A browser prepares all the pieces of a Blob before it gives the first byte. */
const RUN_SIZE = 64 << 20;
const MOST_RUNS = 8;

/** Reads that move forward through a Blob. */
class Run {
  readonly #blob: Sliceable;
  readonly #limit: number;
  /** The end of its last read. */
  #position: number;
  #chunks: BlobChunks | undefined;
  #chunk: Uint8Array = new Uint8Array(0);
  #chunkStart = 0;

  constructor(blob: Sliceable, position: number) {
    this.#blob = blob;
    this.#position = position;
    this.#limit = Math.min(position + RUN_SIZE, blob.size);
  }

  canRead(offset: number, size: number): boolean {
    const gap = offset - this.#position;
    const isWorthIt = this.#chunks !== undefined || size >= LARGE_READ;
    return isWorthIt && gap >= 0 && gap <= LONGEST_GAP && offset + size <= this.#limit;
  }

  async read(into: Uint8Array, offset: number): Promise<Uint8Array> {
    if (!this.#chunks) {
      this.#chunks = blobChunks(this.#blob.slice(offset, this.#limit));
      this.#chunkStart = offset;
    }
    this.#position = offset + into.length;
    for (let filled = 0; ; ) {
      const start = offset + filled - this.#chunkStart;
      const piece = this.#chunk.subarray(start, start + into.length - filled);
      into.set(piece, filled);
      filled += piece.length;
      if (filled === into.length) return into;
      this.#chunkStart += this.#chunk.length;
      const next = await this.#chunks.next();
      if (!next) return into.subarray(0, filled);
      this.#chunk = next;
    }
  }

  close(): void {
    this.#chunks?.close();
  }
}

const READING = 'read the file, which may have changed since it was chosen';

/** Only a browser's workers have it. */
declare const FileReaderSync:
  | (new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer })
  | undefined;

function blockingSource(blob: Sliceable): SyncSource | undefined {
  if (typeof FileReaderSync === 'undefined') return undefined;
  const reader = new FileReaderSync();
  return {
    size: blob.size,
    readInto(into: Uint8Array, offset: number): number {
      const part = blob.slice(offset, offset + into.length);
      const bytes = attempt(READING, (): ArrayBuffer => reader.readAsArrayBuffer(part));
      into.set(new Uint8Array(bytes));
      return bytes.byteLength;
    },
  };
}

/** A request for part of a Blob costs about a millisecond, so a pass reads through it instead. */
export function blobSource(blob: Sliceable): AsyncSource {
  /** The runs that no read is using, with the most recent last. */
  const runs: Run[] = [];
  let mostRuns = MOST_RUNS;

  /** What the last small read brought with it. A header is many small reads that lie together. */
  let nearby: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array(0) };

  const request = async (offset: number, size: number): Promise<Uint8Array> =>
    new Uint8Array(await blob.slice(offset, offset + size).arrayBuffer());

  async function readSmall(offset: number, size: number): Promise<Uint8Array> {
    if (offset < nearby.start || offset + size > nearby.start + nearby.bytes.length) {
      nearby = { start: offset, bytes: await request(offset, LARGE_READ) };
    }
    return nearby.bytes.slice(offset - nearby.start, offset - nearby.start + size);
  }

  function keep(run: Run): void {
    if (runs.push(run) > mostRuns) runs.shift()?.close();
  }

  async function read(offset: number, wanted: number, spare?: Uint8Array): Promise<Uint8Array> {
    const size = Math.min(wanted, blob.size - offset);
    if (size <= 0) return new Uint8Array(0);
    const index = runs.findLastIndex((run: Run): boolean => run.canRead(offset, size));
    if (index < 0 && size < LARGE_READ) return readSmall(offset, size);
    if (index < 0) {
      keep(new Run(blob, offset + size));
      return request(offset, size);
    }
    const [run] = runs.splice(index, 1);
    const into = spare && spare.length >= size ? spare.subarray(0, size) : new Uint8Array(size);
    const bytes = await run.read(into, offset);
    if (bytes.length === size) keep(run);
    return bytes;
  }

  return {
    size: blob.size,
    read: (offset: number, size: number, spare?: Uint8Array): Promise<Uint8Array> =>
      read(offset, size, spare).catch((cause: unknown): never => {
        throw ioError(READING, cause);
      }),
    withoutWaiting: (): SyncSource | undefined => blockingSource(blob),
    close(): void {
      mostRuns = 0;
      for (const run of runs.splice(0)) run.close();
    },
  };
}
