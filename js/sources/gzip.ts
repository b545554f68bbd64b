// The platform's DecompressionStream cannot be used for reading. It drops good output when other
// bytes follow a gzip, cannot tell that from a wrong checksum, and in browsers stops after one
// member.
import { TraceError, type TraceWarning } from '../base/error.js';
import { type ByteSource, chunksOf } from './source.js';
import { StreamSource } from './stream.js';

/** How far a gzip may inflate: to `megabytes`, and beyond that by `ratio` for each byte read. */
export interface Growth {
  readonly megabytes: number;
  readonly ratio: number;
}

/** Recordings shrink 5 to 15 times, and those with dumps of shallow stacks by far more. */
const RECORDING_GROWTH: Growth = { megabytes: 512, ratio: 256 };

const MAGIC: readonly number[] = [0x1f, 0x8b, 8];
/** zlib's way to ask for a window of 32 KB, and for gzip's header and checksum. */
const GZIP_WINDOW_BITS = 15 + 16;
const CHUNK_SIZE = 1 << 18;

export function isGzip(start: Uint8Array): boolean {
  return MAGIC.every((byte: number, i: number): boolean => start[i] === byte);
}

/** Throws when `taken` bytes have become more than `growth` allows. */
export function checkGrowth(
  taken: number,
  yielded: number,
  { megabytes, ratio }: Growth = RECORDING_GROWTH,
): void {
  if (yielded <= megabytes * 2 ** 20 + taken * ratio) return;
  throw new TraceError(
    'limit',
    `The gzip data grows over ${ratio} times, to more than ${megabytes} MB. If you trust it, unpack it first.`,
  );
}

interface GunzipOptions {
  readonly growth?: Growth;
  /** Gets a warning if other bytes follow the gzip. */
  readonly warnings?: TraceWarning[];
}

/** The content of each member in turn. Zeros between and after members are padding. */
async function* inflate(
  source: ByteSource,
  { growth, warnings }: GunzipOptions,
): AsyncGenerator<Uint8Array, void> {
  const zlib = await import('./zlib.js');
  const stream = new zlib.ZStream();
  zlib.zlibInflateInit2(stream, GZIP_WINDOW_BITS);
  const output = new Uint8Array(CHUNK_SIZE);
  let [read, yielded] = [0, 0];
  for await (const input of chunksOf(source)) {
    Object.assign(stream, { input, next_in: 0, avail_in: input.length });
    read += input.length;
    do {
      while (stream.total_in === 0 && input[stream.next_in] === 0) {
        stream.next_in++;
        stream.avail_in--;
      }
      const next = input.subarray(stream.next_in, stream.next_in + MAGIC.length);
      const isExpected = (byte: number, i: number): boolean =>
        byte === (MAGIC[stream.total_in + i] ?? byte);
      if (!next.every(isExpected)) {
        const message = 'The gzip data is followed by other bytes, which were not read.';
        const offset = read - stream.avail_in - stream.total_in;
        warnings?.push({ code: 'trailing-bytes', message, count: 1, offset });
        return;
      }
      Object.assign(stream, { output, next_out: 0, avail_out: output.length });
      const status = zlib.zlibInflate(stream, zlib.Z_NO_FLUSH);
      if (status === zlib.Z_DATA_ERROR) {
        throw new TraceError(
          'bad-gzip',
          `The gzip data is damaged (${stream.msg}), so none of it can be trusted. Copy it again, or try to unpack it with \`gzip -dc\`.`,
        );
      }
      if (status === zlib.Z_STREAM_END) zlib.zlibInflateReset(stream);
      yielded += stream.next_out;
      checkGrowth(read - stream.avail_in, yielded, growth);
      if (stream.next_out > 0) yield output.slice(0, stream.next_out);
    } while (stream.avail_in > 0 || stream.avail_out === 0);
  }
  if (source instanceof StreamSource && source.failure) throw source.failure;
  if (stream.total_in > 0) throw new Error('it is cut short.');
}

/** What a gzipped source holds, inflated as it is read. */
export function gunzipped(source: ByteSource, options: GunzipOptions = {}): StreamSource {
  return new StreamSource(inflate(source, options), 'inflate the gzip data');
}
