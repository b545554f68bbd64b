// The quickest way to read a Blob from start to end on each platform.
import { hasFileSystem } from './node.js';

/** Gives a Blob's bytes in order. */
export interface BlobChunks {
  /** The chunk is valid until the next call. Gives `undefined` at the end. */
  next(): Promise<Uint8Array | undefined>;
  close(): void;
}

const CHUNK_SIZE = 1 << 19;
const SLICES_AHEAD = 4;

const ignore = (): void => {};

/**
 * The readers whose read is under way. Chromium may otherwise collect one as garbage, and its read
 * then never ends.
 */
const waiting = new Set<ReadableStreamBYOBReader>();

/** Reads into one buffer again and again. New buffers would take as long as the reading itself. */
function streamed(reader: ReadableStreamBYOBReader): BlobChunks {
  let buffer = new ArrayBuffer(CHUNK_SIZE);
  return {
    async next(): Promise<Uint8Array | undefined> {
      waiting.add(reader);
      const { done, value } = await reader
        .read(new Uint8Array(buffer))
        .finally((): boolean => waiting.delete(reader));
      if (done) return undefined;
      buffer = value.buffer;
      return value;
    },
    close: (): void => void reader.cancel().catch(ignore),
  };
}

/** Asks for several slices at once, so that they are read while the caller works. */
function sliced(blob: Blob): BlobChunks {
  const asked: Promise<ArrayBuffer>[] = [];
  let offset = 0;
  return {
    async next(): Promise<Uint8Array | undefined> {
      for (; asked.length < SLICES_AHEAD && offset < blob.size; offset += CHUNK_SIZE) {
        const slice = blob.slice(offset, offset + CHUNK_SIZE).arrayBuffer();
        // A failure matters only once that slice's turn has come.
        slice.catch(ignore);
        asked.push(slice);
      }
      const bytes = await asked.shift();
      return bytes && new Uint8Array(bytes);
    },
    close: ignore,
  };
}

export function blobChunks(blob: Blob): BlobChunks {
  // Node's stream of a Blob is slower than its slices.
  if (hasFileSystem()) return sliced(blob);
  const stream = blob.stream();
  try {
    return streamed(stream.getReader({ mode: 'byob' }));
  } catch {
    // Not every browser gives a Blob's bytes as a byte stream.
    stream.cancel().catch(ignore);
    return sliced(blob);
  }
}
