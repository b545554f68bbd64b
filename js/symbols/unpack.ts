// Turns a file of symbols that may be gzipped, or a pipe, into one that the core can read.

import { unlessAborted } from '../base/error.js';
import { type Growth, isGzip } from '../sources/gzip.js';
import { type ByteSource, concatenate, readFrom } from '../sources/source.js';
import { store } from '../sources/store.js';
import { StreamSource } from '../sources/stream.js';
import { gunzipped } from '../wasm/gunzip.js';
import type { Session } from '../wasm/session.js';
import { keptFiles } from './kept-files.js';

/** Binaries and listings shrink 3 to 10 times, and a JIT's repetitive map a few times more. */
const GROWTH: Growth = { megabytes: 32, ratio: 64 };
const MOST_STORED_GIGABYTES = 8;
const ELF_MAGIC = '\x7fELF';

/** A stream gives what it has, where a file gives all that is asked for. */
async function readFully(source: ByteSource, offset: number, size: number): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for (let done = 0; done < size; ) {
    const piece = await readFrom(source, offset + done, size - done);
    if (piece.length === 0) break;
    pieces.push(piece);
    done += piece.length;
  }
  throwIfCut(source);
  return concatenate(pieces);
}

/** If a listing were cut short, its last symbol would name all the code after it. */
function throwIfCut(source: ByteSource): void {
  if (source instanceof StreamSource && source.failure) throw source.failure;
}

/** An ELF file is read in any order, so it is stored. A listing is read once, as it comes. */
async function fromStream(session: Session, stream: StreamSource): Promise<ByteSource> {
  const start = await readFully(stream, 0, ELF_MAGIC.length);
  if (String.fromCharCode(...start) === ELF_MAGIC) {
    return store(session, stream, false, { signal: session.signal }, MOST_STORED_GIGABYTES);
  }
  stream.rewind();
  return {
    size: undefined,
    read: (offset: number, size: number): Promise<Uint8Array> => readFully(stream, offset, size),
  };
}

/** @internal Calls `use` with the content of `source`, and then closes what is not kept. */
export async function withContent<T>(
  session: Session,
  source: ByteSource,
  use: (content: ByteSource) => Promise<T>,
): Promise<T> {
  let unpacked = session.own(source);
  let content = source;
  try {
    const start = await unlessAborted(
      session.unlessClosed(readFully(source, 0, 3)),
      session.signal,
    );
    if (isGzip(start)) {
      if (source instanceof StreamSource) source.rewind();
      unpacked = session.own(gunzipped(source, { growth: GROWTH }));
    }
    if (unpacked instanceof StreamSource) content = await fromStream(session, unpacked);
    throwIfCut(unpacked);
    return await use(content);
  } finally {
    for (const used of [content, unpacked, source]) keptFiles(session).release(used);
  }
}
