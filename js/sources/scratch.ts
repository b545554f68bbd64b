import { blobSource, type Sliceable } from './blob.js';
import { hasFileSystem, temporaryFile } from './node.js';
import type { Scratch, SyncSource } from './source.js';

const PAGE_SIZE = 1 << 20;

/** Scratch space in pages. A browser keeps large Blobs on disk, so full pages may become Blobs. */
class Pages {
  size = 0;
  readonly #pages: (Uint8Array<ArrayBuffer> | Blob)[] = [];
  readonly #written: number[] = [];
  readonly #usesBlobs: boolean;
  /** The memory of the last page that became a Blob. */
  #spare: Uint8Array<ArrayBuffer> | undefined;

  constructor(usesBlobs: boolean) {
    this.#usesBlobs = usesBlobs;
  }

  write(bytes: Uint8Array, offset: number): void {
    this.size = Math.max(this.size, offset + bytes.length);
    let done = 0;
    for (const [index, start, end] of this.#ranges(offset, bytes.length)) {
      if (!this.#pages[index]) {
        this.#pages[index] = this.#spare ?? new Uint8Array(PAGE_SIZE);
        this.#spare = undefined;
      }
      const page = this.#pages[index] as Uint8Array<ArrayBuffer>;
      page.set(bytes.subarray(done, done + end - start), start);
      done += end - start;
      this.#written[index] = (this.#written[index] ?? 0) + end - start;
      if (this.#usesBlobs && this.#written[index] === PAGE_SIZE) {
        this.#pages[index] = new Blob([page]);
        this.#spare = page;
      }
    }
  }

  *pieces(offset: number, size: number): Generator<Uint8Array<ArrayBuffer> | Blob> {
    for (const [index, start, end] of this.#ranges(offset, size)) {
      const page = this.#pages[index] ?? new Uint8Array(PAGE_SIZE);
      yield page instanceof Uint8Array ? page.subarray(start, end) : page.slice(start, end);
    }
  }

  *#ranges(offset: number, size: number): Generator<[index: number, start: number, end: number]> {
    const limit = Math.min(offset + size, this.size);
    for (let at = offset; at < limit; ) {
      const start = at % PAGE_SIZE;
      const end = Math.min(PAGE_SIZE, start + limit - at);
      yield [Math.floor(at / PAGE_SIZE), start, end];
      at += end - start;
    }
  }
}

export function memoryScratch(): Scratch & SyncSource {
  const pages = new Pages(false);
  return {
    get size(): number {
      return pages.size;
    },
    write: pages.write.bind(pages),
    readInto(into: Uint8Array, offset: number): number {
      let filled = 0;
      for (const piece of pages.pieces(offset, into.length) as Iterable<Uint8Array>) {
        into.set(piece, filled);
        filled += piece.length;
      }
      return filled;
    },
  };
}

function blobScratch(): Scratch {
  const pages = new Pages(true);
  const whole: Sliceable = {
    get size(): number {
      return pages.size;
    },
    slice: (start: number, end: number): Blob => new Blob([...pages.pieces(start, end - start)]),
  };
  let source = blobSource(whole);
  return {
    get size(): number {
      return pages.size;
    },
    write(bytes: Uint8Array, offset: number): void {
      // These bytes fill a gap, which the source may have read ahead through.
      if (offset < pages.size) {
        source.close?.();
        source = blobSource(whole);
      }
      pages.write(bytes, offset);
    },
    read: (offset: number, size: number, spare?: Uint8Array): Promise<Uint8Array> =>
      source.read(offset, size, spare),
    close: (): void => source.close?.(),
  };
}

/** Set `mustBeSync` if a `for...of` loop may read it. */
export function newScratch(mustBeSync: boolean): Scratch {
  if (hasFileSystem()) return temporaryFile();
  return mustBeSync ? memoryScratch() : blobScratch();
}
