import { type ByteSource, chunksOf } from './source.js';
import { StreamSource } from './stream.js';

export function streamOf(source: ByteSource): ReadableStream<Uint8Array<ArrayBuffer>> {
  const chunks = chunksOf(source);
  return new ReadableStream<Uint8Array<ArrayBuffer>>({
    async pull(controller: ReadableStreamDefaultController): Promise<void> {
      const { done, value } = await chunks.next();
      // Closing a cut gzip is an error, which drops the output that is still queued. A last, empty
      // chunk is taken only once that queue is empty.
      controller.enqueue(done ? new Uint8Array(0) : value.slice());
      if (done) controller.close();
    },
  });
}

/** What a gzipped source holds, inflated as it is read. */
export function gunzipped(source: ByteSource): StreamSource {
  const inflated = streamOf(source).pipeThrough(new DecompressionStream('gzip'));
  return new StreamSource(inflated, 'inflate the gzip data');
}
