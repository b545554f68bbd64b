// Lays out values as bytes. A layout is an integer below, a Uint8Array, a string (its UTF-8, with no
// NUL), or an array of layouts; `undefined` and `false` are nothing.

const integer = (size) => (value) => ({ size, value: BigInt.asUintN(8 * size, BigInt(value)) });
export const [u8, u16, u32, u64] = [1, 2, 4, 8].map(integer);

export const zeros = (size) => Buffer.alloc(size);

/** Text and its NUL, padded with zeros to a multiple of `step` bytes. */
export function padded(text, step = 8) {
  const bytes = Buffer.from(text);
  return Buffer.concat([bytes, zeros(step - (bytes.length % step))]);
}

/** A string as perf writes it in a header feature. */
export function counted(text) {
  const bytes = padded(text, 64);
  return [u32(bytes.length), bytes];
}

export function pack(layout, bigEndian = false) {
  const items = [layout].flat(Number.POSITIVE_INFINITY).filter(Boolean);
  return Buffer.concat(
    items.map((item) => {
      if (item.size === undefined) return typeof item === 'string' ? Buffer.from(item) : item;
      const bytes = Buffer.allocUnsafe(8);
      bytes.writeBigUInt64LE(item.value);
      return bigEndian ? bytes.subarray(0, item.size).reverse() : bytes.subarray(0, item.size);
    }),
  );
}
