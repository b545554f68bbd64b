import { refuse } from '../base/error.js';
import { isGzip } from '../sources/gzip.js';
import { bufferSource } from '../sources/source.js';
import { gunzipped } from '../wasm/gunzip.js';
import { type Core, newCore, setInput } from '../wasm/module.js';

interface RecognizeBindings extends Core {
  /** Returns an empty string if the input is not the start of a recording. */
  formatOfInput(): string;
}

/** Enough for a gzip header, and for the first bytes that follow it. */
const START_SIZE = 4096;

async function startOf(file: Blob): Promise<Uint8Array> {
  const start = new Uint8Array(await file.slice(0, START_SIZE).arrayBuffer());
  if (!isGzip(start)) return start;
  const inflated = gunzipped(bufferSource(start));
  return inflated.read(0, START_SIZE).finally((): void => inflated.close());
}

/**
 * Says which files are recordings, from their first bytes and far more quickly than opening each.
 * For each it gives the `format` that `trace.info` would have, or `undefined`.
 */
export async function recognize(files: Iterable<Blob>): Promise<(string | undefined)[]> {
  const core = await newCore<RecognizeBindings>();
  const formats: (string | undefined)[] = [];
  for (const file of files) {
    if (!(file instanceof Blob)) refuse('Each file', 'a Blob', file);
    // One file that cannot be read must not hide the recordings beside it.
    setInput(core, await startOf(file).catch((): Uint8Array => new Uint8Array()));
    formats.push(core.formatOfInput() || undefined);
  }
  return formats;
}
