// Pieces of a zstd stream (RFC 8878) that need no compressor. Like perf's, the frame never ends.
import { pack, u8, u32 } from './pack.js';

export const MAX_BLOCK_SIZE = 128 << 10;

/** A frame's header, with no content size, and a window of 2 ** `windowLog` bytes. */
export function frameHeader(windowLog = 19) {
  return pack([u32(0xfd2fb528), u8(0), u8((windowLog - 10) << 3)]);
}

const blockHeader = (type, size) => pack(u32((size << 3) | (type << 1))).subarray(0, 3);

export function storedBlock(bytes) {
  return pack([blockHeader(0, bytes.length), bytes]);
}

/** Four bytes that stand for `size` times `byte`. */
export function runBlock(byte, size = MAX_BLOCK_SIZE) {
  return pack([blockHeader(1, size), u8(byte)]);
}
