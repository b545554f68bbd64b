// Writes Mono .mprof logs, as layouts for pack(). One tick of the counter is one microsecond.
import { pack, u8, u16, u32 } from './pack.js';

export const START = 1_700_000_000_000_000;

export function v(value) {
  const rest = BigInt(value) >> 7n;
  const low = Number(BigInt(value) & 0x7fn);
  return rest ? [u8(low), v(rest)] : u8(low | 0x80);
}

export const str = (text) => [text, u8(0)];
export const clock = (ticks) => [v(START + ticks), v(START + ticks)];

export function block(code, payload) {
  const bytes = pack(payload);
  return [u16(code), u32(bytes.length), u32(0), bytes];
}

const clocked = (code, payload) => block(code, [clock(1), payload, clock(1)]);

export const intro = (flags = 0x3ffff) => block(1, [v(1), str('mono'), v(flags), clock(0)]);
export const directives = (...numbers) => clocked(10, [numbers.map((n) => v(n)), v(0)]);
export const end = () => block(2, [v(1), clock(1_000_000)]);

/** Classes and methods from id 1, with no directive on. Every method is of the first class. */
export const mapping = (classes, methods) =>
  clocked(3, [
    [v(0), classes.map((name, i) => [v(i + 1), str(name)]), v(0)],
    [methods.map((name, i) => [v(i + 1), v(1), str(name)]), v(0)],
  ]);

export const events = (tid, base, items) => clocked(6, [v(tid), v(START + base), items, u8(0)]);
export const statistical = (items) => clocked(7, [items, v(0)]);
export const heapData = (items) =>
  block(8, [clock(5), clock(6), v(1), clock(7), items, v(0), clock(7)]);

const packed = (type) => (id, value) => [u8(((id & 31) << 3) | type), v(id >> 5), v(value)];
export const [enter, exit, alloc] = [1, 3, 4].map(packed);
export const tagged = (type, sub, isEnd, ...values) => [
  u8((isEnd ? 0x80 : 0) | (sub << 3) | type),
  values.map((value) => v(value)),
];
/** `frames` are method ids, innermost first. */
export const section = (keep, ...frames) =>
  tagged(7, 9, false, keep, frames.length, ...frames.map((id) => id * 2));

export const METHODS = ['a', 'b', 'c', 'd'];

/** A whole log around `blocks`, with the class `C` and its METHODS. */
export const log = (blocks, numbers = []) =>
  pack([intro(), mapping(['C', 'D'], METHODS), directives(...numbers), blocks, end()]);
