import { TreeCollection } from '../analysis/call-tree.js';
import type { Query } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { TreeBits } from '../wasm/constants.js';
import type { Core, Pointer } from '../wasm/module.js';
import { sessionOf } from '../wasm/session.js';
import type { ExportOptions } from './formats.js';

interface PprofBindings extends Core {
  pprofTask(trace: Pointer, trees: Pointer): Pointer;
}

async function* gzipped(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const pieces = source[Symbol.asyncIterator]();
  const plain = new ReadableStream({
    async pull(controller: ReadableStreamDefaultController): Promise<void> {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const reader = plain.pipeThrough(new CompressionStream('gzip')).getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    await reader.cancel();
  }
}

export async function* chunks(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncGenerator<Uint8Array> {
  const session = sessionOf(trace);
  const collection = new TreeCollection(session, TreeBits.byFrame | TreeBits.withLines, options);
  const { gzip = gzipped, signal } = options;
  let message: AsyncGenerator<Uint8Array, void> | undefined;
  try {
    await collection.fill(query, options);
    const start = (core: PprofBindings, pointer: Pointer): Pointer =>
      core.pprofTask(pointer, collection.pointer);
    message = session.chunks(start, { parts: [], signal })[Symbol.asyncIterator]();
    yield* gzip(message);
  } finally {
    // The task must end before the trees that it reads are freed.
    await message?.return();
    collection.free();
  }
}
