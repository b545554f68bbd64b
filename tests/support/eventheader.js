// Writes EventHeader events by LinuxTracepoints' eventheader.h, as layouts for pack().
import { pack, u8, u16 } from './pack.js';

const numbered = (first, names) =>
  Object.fromEntries(names.split(/\s+/).map((name, i) => [name, first + i]));

export const ENCODING = numbered(
  1,
  `Struct Value8 Value16 Value32 Value64 Value128 ZStringChar8 ZStringChar16 ZStringChar32
   StringLength16Char8 StringLength16Char16 StringLength16Char32 BinaryLength16Char8`,
);
export const FORMAT = numbered(
  0,
  `Default UnsignedInt SignedInt HexInt Errno Pid Time Boolean Float HexBytes String8 StringUtf
   StringUtfBom StringXml StringJson Uuid Port IPAddress IPAddressObsolete`,
);

/** `array` is a constant length, or `true` for one that is in the payload. */
export function definition({ name, encoding, format = 'Default', tag, array, members }) {
  const second = members ? members.length : (FORMAT[format] ?? format);
  const arrayFlag = array === true ? 0x40 : array === undefined ? 0 : 0x20;
  const hasSecond = second > 0 || tag > 0 || members !== undefined;
  return [
    [name, u8(0), u8((ENCODING[encoding] ?? encoding) | arrayFlag | (hasSecond ? 0x80 : 0))],
    [hasSecond && u8(second | (tag ? 0x80 : 0)), tag && u16(tag), arrayFlag === 0x20 && u16(array)],
    members?.filter(Boolean).map(definition),
  ];
}

/** `extensions` are further `[kind, layout]` blocks; a `name` of null leaves the metadata out. */
export function eventBytes({
  name = 'Event',
  fields = [],
  payload = [],
  activities,
  extensions = [],
  bigEndian = false,
  pointerSize = 8,
  ...header
}) {
  const { version = 0, id = 0, tag = 0, opcode = 0, level = 4 } = header;
  const blocks = [
    ...(activities ? [[2, activities]] : []),
    ...(name === null ? [] : [[1, [name, u8(0), fields.map(definition)]]]),
    ...extensions,
  ];
  const flags = (pointerSize === 8 ? 1 : 0) | (bigEndian ? 0 : 2) | (blocks.length ? 4 : 0);
  const chain = blocks.map(([kind, layout], i) => {
    const bytes = pack(layout, bigEndian);
    return [u16(bytes.length), u16(kind | (i < blocks.length - 1 ? 0x8000 : 0)), bytes];
  });
  const start = [u8(flags), u8(version), u16(id), u16(tag), u8(opcode), u8(level)];
  return pack([start, chain, payload], bigEndian);
}
