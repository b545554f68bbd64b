// Random EventHeader fields, each with its bytes and the value that they stand for.
import { SocketAddress } from 'node:net';
import fc from 'fast-check';
import { pack, u8, u16, u32, u64 } from './pack.js';

const WORD = { 1: u8, 2: u16, 4: u32, 8: u64 };
const bytesOf = (size) => fc.uint8Array({ minLength: size, maxLength: size });

function integers(size, isSigned) {
  const bits = BigInt(8 * size);
  const min = isSigned ? -(1n << (bits - 1n)) : 0n;
  return fc
    .bigInt({ min, max: min + (1n << bits) - 1n })
    .map((n) => ({ layout: WORD[size](n), value: size === 8 ? n : Number(n) }));
}

function floats(size) {
  return (size === 4 ? fc.float() : fc.double()).map((value) => {
    const stored = size === 4 ? Float32Array.of(value) : Float64Array.of(value);
    const [bits] = new (size === 4 ? Uint32Array : BigUint64Array)(stored.buffer);
    return { layout: WORD[size](bits), value };
  });
}

const stored = (size, meaning) =>
  bytesOf(size).map((bytes) => ({ layout: bytes, value: meaning(Buffer.from(bytes)) }));
const uuid = (bytes) => bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
const ipv6 = fc
  .array(fc.constantFrom(0, 0, 0, 1, 0xffff, 0xdb8), { minLength: 8, maxLength: 8 })
  .map((groups) => {
    const address = groups.map((group) => group.toString(16)).join(':');
    const value = new SocketAddress({ address, family: 'ipv6' }).address;
    return { layout: pack(groups.map(u16), true), value };
  });

const sized = (sizes, formats, values) =>
  sizes.flatMap((size) => formats.map((format) => ({ size, format, values: values(size) })));

/** The formats that mean the same in a fixed field and, where null is possible, a counted one. */
const NULLABLE = [
  ...sized([1, 2, 4, 8], ['UnsignedInt', 'HexInt'], (size) => integers(size, false)),
  ...sized([1, 2, 4, 8], ['SignedInt'], (size) => integers(size, true)),
  ...sized([4], ['Errno', 'Pid'], () => integers(4, true)),
  ...sized([4, 8], ['Time'], (size) => integers(size, true)),
  ...sized([1, 2, 4], ['Boolean'], (size) =>
    fc.nat(3).map((n) => ({ layout: WORD[size](n), value: n < 2 ? n === 1 : n })),
  ),
  ...sized([4, 8], ['Float'], floats),
  ...sized([16], ['Uuid'], () => stored(16, uuid)),
  ...sized([2], ['Port'], () => stored(2, (bytes) => bytes.readUInt16BE())),
  ...sized([4], ['IPAddress', 'IPAddressObsolete'], () => stored(4, (bytes) => bytes.join('.'))),
  ...sized([16], ['IPAddress', 'IPAddressObsolete'], () => ipv6),
];

const characters = (size, max) =>
  fc
    .nat(max)
    .filter((code) => code < 0xd800 || code > 0xdfff)
    .map((code) => ({ layout: WORD[size](code), value: String.fromCodePoint(code) }));

const FIXED = [
  ...NULLABLE,
  ...sized([1, 2, 4, 8], ['Default', 'Uuid', 99], (size) => integers(size, false)),
  ...sized([1, 2, 4, 8, 16], ['HexBytes'], (size) => stored(size, (b) => new Uint8Array(b))),
  ...sized([16], ['Default', 'Float'], () => stored(16, (bytes) => new Uint8Array(bytes))),
  ...sized([1], ['String8'], () => characters(1, 0xff)),
  ...sized([2, 4], ['StringUtf'], (size) => characters(size, size === 2 ? 0xffff : 0x10ffff)),
].map(({ size, format, values }) => ({ encoding: `Value${8 * size}`, format, values }));

function unitsOf(text, unit) {
  if (unit === 1) return [...Buffer.from(text)].map(u8);
  return (unit === 2 ? text.split('') : [...text]).map((c) => WORD[unit](c.codePointAt(0)));
}

const texts = fc
  .oneof(fc.string({ maxLength: 40, size: 'max' }), fc.string({ unit: 'binary' }))
  .map((text) => text.replace(/[\0\ufeff]/g, ''));

/** `layout` is what is stored, and `content` the same without the count or the terminator. */
function framed(encoding, unit, contents) {
  return contents.map(({ layout, value }) => ({
    layout: encoding.startsWith('Z')
      ? [layout, WORD[unit](0)]
      : [u16(pack(layout).length / unit), layout],
    content: layout,
    value,
  }));
}

function stringTypes(encoding, unit) {
  const plain = texts.map((value) => ({ layout: unitsOf(value, unit), value }));
  const marked = texts.map((value) => ({ layout: unitsOf(`\ufeff${value}`, unit), value }));
  const bytes = fc
    .array(fc.integer({ min: 1, max: 255 }))
    .map((list) => Uint8Array.from(list.flatMap((byte) => Array(unit).fill(byte))));
  const asBytes = bytes.map((value) => ({ layout: value, value }));
  const latin1 = bytes.map((b) => ({ layout: b, value: Buffer.from(b).toString('latin1') }));
  return Object.entries({
    Default: encoding.startsWith('Binary') ? asBytes : plain,
    HexBytes: asBytes,
    String8: unit === 1 ? latin1 : plain,
    StringUtf: plain,
    StringUtfBom: marked,
    StringXml: marked,
    StringJson: plain,
  }).map(([format, contents]) => ({ encoding, format, values: framed(encoding, unit, contents) }));
}

const VARIABLE = [
  ...[1, 2, 4].flatMap((unit) => stringTypes(`ZStringChar${8 * unit}`, unit)),
  ...[1, 2, 4].flatMap((unit) => stringTypes(`StringLength16Char${8 * unit}`, unit)),
  ...stringTypes('BinaryLength16Char8', 1),
  ...['StringLength16Char8', 'BinaryLength16Char8'].flatMap((encoding) =>
    NULLABLE.map(({ format, values }) => ({
      encoding,
      format,
      values: framed(encoding, 1, fc.oneof(values, fc.constant({ layout: [], value: null }))),
    })),
  ),
];

/** The keys of a list of fields, by the rule for repeated names. */
export function keysOf(fields) {
  const seen = new Map();
  return fields.map(({ name }) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return seen.get(name) > 1 ? `${name}#${seen.get(name)}` : name;
  });
}

/** `parts` are the values of the members or elements. */
function structValues(members) {
  return fc.tuple(...members.map((member) => member.values)).map((parts) => ({
    layout: parts.map((part) => part.layout),
    value: Object.fromEntries(keysOf(members).map((key, i) => [key, parts[i].value])),
    parts,
  }));
}

function arrayValues(elements, array) {
  const length = array === true ? { maxLength: 4 } : { minLength: array, maxLength: array };
  return fc.array(elements, length).map((parts) => ({
    layout: [array === true && u16(parts.length), parts.map((part) => part.layout)],
    content: parts.map((part) => part.layout),
    value: parts.map((part) => part.value),
    parts,
  }));
}

function fieldsAt(depth) {
  const types = [fc.constantFrom(...FIXED), fc.constantFrom(...VARIABLE)];
  if (depth < 3) {
    const structOf = (members) => ({ encoding: 'Struct', members, values: structValues(members) });
    types.push(fieldsAt(depth + 1).map(structOf));
  }
  const field = fc
    .record({
      type: fc.oneof(...types),
      name: fc.constantFrom('a', 'b', '', '__proto__', 'n', 'meta', 'é "x"\n', 'toString'),
      tag: fc.oneof(fc.constant(0), fc.nat(0xffff)),
      array: fc.constantFrom(undefined, undefined, undefined, true, 1, 3),
    })
    .map(({ type, ...rest }) => ({
      ...type,
      ...rest,
      values: rest.array ? arrayValues(type.values, rest.array) : type.values,
    }));
  return fc.array(field, { minLength: depth > 0 ? 1 : 0, maxLength: depth > 0 ? 3 : 8 });
}

/** What eventBytes() takes, with the `value` of its fields and the `parts` of that. */
export const randomEvents = fc.tuple(fieldsAt(0), fc.boolean()).chain(([fields, bigEndian]) =>
  structValues(fields).map(({ layout, ...rest }) => ({
    ...{ fields, bigEndian, payload: layout },
    ...rest,
  })),
);

/** Several events that have the same fields. */
export const randomSeries = fieldsAt(0).chain((fields) =>
  fc.array(
    structValues(fields).map(({ layout }) => ({ fields, payload: layout })),
    { minLength: 1, maxLength: 12 },
  ),
);
