const encoder = new TextEncoder();

/** Text `i` is the UTF-8 from `offsets[i]` up to `offsets[i + 1]`. */
export function encodeAll(texts: readonly (string | undefined)[]): {
  bytes: Uint8Array;
  offsets: Int32Array;
} {
  // A call to the encoder costs as much as some hundred bytes do.
  const joined = texts.join('');
  const bytes = encoder.encode(joined);
  const isAscii = bytes.length === joined.length;
  const offsets = new Int32Array(texts.length + 1);
  for (let i = 0; i < texts.length; i++) {
    const text = texts[i] ?? '';
    offsets[i + 1] = offsets[i] + (isAscii ? text : encoder.encode(text)).length;
  }
  return { bytes, offsets };
}

/** Returns the end of the copy. For short runs, where `subarray()` costs more than the loop. */
export function copy(
  out: Uint8Array,
  at: number,
  bytes: Uint8Array,
  start: number,
  end: number,
): number {
  for (let i = start; i < end; i++) out[at + i - start] = bytes[i];
  return at + end - start;
}
