// The platform's DecompressionStream cannot be used for reading. It drops good output when other
// bytes follow a gzip, cannot tell that from a wrong checksum, and in browsers stops after one
// member.
import { TraceError, type TraceWarning } from '../base/error.js';
import { checkGrowth, type Growth, MAGIC } from '../sources/gzip.js';
import { type ByteSource, chunksOf } from '../sources/source.js';
import { StreamSource } from '../sources/stream.js';
import {
  type Answer,
  allocated,
  answered,
  type Core,
  newCore,
  type Pointer,
  setInput,
} from './module.js';

interface Inflated {
  /** How many bytes of the input it did not take. */
  readonly left: number;
  /** Whether a member has ended. Further input begins another. */
  readonly hasEnded: boolean;
  /** It is also set if there was nothing to do. */
  readonly isDamaged: boolean;
  readonly output: Answer;
}

interface GzipBindings extends Core {
  inflaterNew(): Pointer;
  inflaterFree(inflater: Pointer): void;
  inflateInput(inflater: Pointer, room: number): Inflated;
}

interface GunzipOptions {
  readonly growth?: Growth;
  /** Gets a warning if other bytes follow the gzip. */
  readonly warnings?: TraceWarning[];
}

const INPUT_SIZE = 1 << 16;
const OUTPUT_SIZE = 1 << 18;

/** One instance inflates for all traces, since it holds nothing but the inflaters. */
let sharedCore: GzipBindings | undefined;

/** The content of each member in turn. Zeros between and after members are padding. */
async function* inflate(
  source: ByteSource,
  { growth, warnings }: GunzipOptions,
): AsyncGenerator<Uint8Array, void> {
  sharedCore ??= await newCore<GzipBindings>();
  const core = sharedCore;
  const inflater = allocated(core.inflaterNew());
  let [read, yielded, takenOfMember] = [0, 0, 0];
  try {
    for await (let input of chunksOf(source)) {
      read += input.length;
      for (let isFull = false; input.length > 0 || isFull; ) {
        let padding = 0;
        while (takenOfMember === 0 && input[padding] === 0) padding++;
        input = input.subarray(padding);
        const isExpected = (byte: number, i: number): boolean =>
          byte === (MAGIC[takenOfMember + i] ?? byte);
        if (!input.subarray(0, MAGIC.length).every(isExpected)) {
          const message = 'The gzip data is followed by other bytes, which were not read.';
          const offset = read - input.length - takenOfMember;
          warnings?.push({ code: 'trailing-bytes', message, count: 1, offset });
          return;
        }
        const given = input.subarray(0, INPUT_SIZE);
        setInput(core, given);
        const { left, hasEnded, isDamaged, output } = core.inflateInput(inflater, OUTPUT_SIZE);
        const bytes = answered(output).slice();
        if (isDamaged && given.length + bytes.length > 0) {
          throw new TraceError(
            'bad-gzip',
            'The gzip data is damaged, so none of it can be trusted. Copy it again, or try to unpack it with `gzip -dc`.',
          );
        }
        input = input.subarray(given.length - left);
        takenOfMember = hasEnded ? 0 : takenOfMember + given.length - left;
        isFull = bytes.length === OUTPUT_SIZE;
        yielded += bytes.length;
        checkGrowth(read - input.length, yielded, growth);
        if (bytes.length > 0) yield bytes;
      }
    }
  } finally {
    core.inflaterFree(inflater);
  }
  if (source instanceof StreamSource && source.failure) throw source.failure;
  if (takenOfMember > 0) throw new Error('it is cut short.');
}

/** What a gzipped source holds, inflated as it is read. */
export function gunzipped(source: ByteSource, options: GunzipOptions = {}): StreamSource {
  return new StreamSource(inflate(source, options), 'inflate the gzip data');
}
