// How a gzip is recognized, and how far it may grow.
import { TraceError } from '../base/error.js';

/** How far a gzip may inflate: to `megabytes`, and beyond that by `ratio` for each byte read. */
export interface Growth {
  readonly megabytes: number;
  readonly ratio: number;
}

/** Recordings shrink 5 to 15 times, and those with dumps of shallow stacks by far more. */
const RECORDING_GROWTH: Growth = { megabytes: 512, ratio: 256 };

export const MAGIC: readonly number[] = [0x1f, 0x8b, 8];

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
