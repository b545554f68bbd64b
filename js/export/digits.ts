// Integers as ASCII. A string for each cell, and a bigint's above all, would take most of a CSV
// export's time. Each function writes at `at` and returns the end of the text.

const ZERO = 48;
const MINUS = 45;

/** Exactly `width` digits of a value below 2^31. */
export function writePadded(out: Uint8Array, at: number, value: number, width: number): number {
  let rest = value | 0;
  for (let i = at + width - 1; i >= at; i--) {
    const next = (rest / 10) | 0;
    out[i] = ZERO + rest - next * 10;
    rest = next;
  }
  return at + width;
}

/** A value below 2^53 in size. */
export function writeInteger(out: Uint8Array, at: number, value: number): number {
  if (value < 0) {
    out[at] = MINUS;
    return writeInteger(out, at + 1, -value);
  }
  if (value >= 1e9) {
    const high = Math.floor(value / 1e9);
    return writePadded(out, writeInteger(out, at, high), value - high * 1e9, 9);
  }
  let width = 1;
  for (let limit = 10; value >= limit; limit *= 10) width++;
  return writePadded(out, at, value, width);
}

/** A 64-bit value from its two halves, both unsigned. */
export function writeWide(
  out: Uint8Array,
  at: number,
  high: number,
  low: number,
  isSigned: boolean,
): number {
  if (isSigned && high >= 2 ** 31) {
    out[at] = MINUS;
    return writeWide(out, at + 1, (~high + (low === 0 ? 1 : 0)) >>> 0, -low >>> 0, false);
  }
  if (high < 2 ** 21) return writeInteger(out, at, high * 2 ** 32 + low);
  // 2^32 is 4294 million and 967,296, and each of these sums is exact in a double.
  const units = high * 967_296 + low;
  const carried = Math.floor(units / 1e6);
  return writePadded(out, writeInteger(out, at, high * 4294 + carried), units - carried * 1e6, 6);
}
