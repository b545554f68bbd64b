// Plans how to build the object for a list of fields, once for all of its events.
import { Kind } from '../wasm/constants.js';
import {
  booleanOf,
  type FieldLayout,
  type Fields,
  type FieldValue,
  readInt32,
  type ValueReader,
  type ValueTape,
  valueReaders,
} from '../wasm/values.js';

/** A `pd_field_place`. With a `size` of 0, the field is on the tape. */
export interface FieldPlace {
  readonly offset: number;
  readonly size: number;
  readonly stride: number;
  readonly count: number;
  readonly isSigned: boolean;
}

export interface FieldsPlan {
  readonly fields: readonly FieldLayout[];
  readonly places?: readonly FieldPlace[] | undefined;
  /** What the objects inherit from, where that is more than `Object.prototype`. */
  readonly prototype?: object | undefined;
}

/** `payload` is where in the tape's buffer the places count from. */
export type FieldsReader = (tape: ValueTape, payload?: number) => Fields;

type Getter = `get${'Int' | 'Uint'}${8 | 16 | 32}` | `getBig${'Int' | 'Uint'}64`;

function getterOf({ size, isSigned }: FieldPlace): Getter {
  return `get${size === 8 ? 'Big' : ''}${isSigned ? 'Int' : 'Uint'}${8 * size}` as Getter;
}

/** Each has its own call, which the engine can then compile to a load. */
const loaders: Readonly<Record<Getter, (view: DataView, at: number) => number | bigint>> = {
  getInt8: (view: DataView, at: number): number => view.getInt8(at),
  getUint8: (view: DataView, at: number): number => view.getUint8(at),
  getInt16: (view: DataView, at: number): number => view.getInt16(at, true),
  getUint16: (view: DataView, at: number): number => view.getUint16(at, true),
  getInt32: (view: DataView, at: number): number => view.getInt32(at, true),
  getUint32: (view: DataView, at: number): number => view.getUint32(at, true),
  getBigInt64: (view: DataView, at: number): bigint => view.getBigInt64(at, true),
  getBigUint64: (view: DataView, at: number): bigint => view.getBigUint64(at, true),
};

type FieldReader = (tape: ValueTape, payload: number) => FieldValue;

function placedReader({ kind, isArray }: FieldLayout, place: FieldPlace): FieldReader {
  const { offset, stride, count } = place;
  const load = loaders[getterOf(place)];
  const readOne: FieldReader =
    kind === Kind.bool
      ? (tape: ValueTape, at: number): FieldValue =>
          booleanOf(load(tape.view, at + offset) as number)
      : (tape: ValueTape, at: number): FieldValue => load(tape.view, at + offset);
  if (!isArray) return readOne;
  return (tape: ValueTape, payload: number): FieldValue[] => {
    const items = new Array<FieldValue>(count);
    for (let i = 0; i < count; i++) items[i] = readOne(tape, payload + i * stride);
    return items;
  };
}

function tapeReader(field: FieldLayout): ValueReader {
  const readOne =
    field.kind === Kind.struct ? fieldsReader(field.members) : valueReaders[field.kind];
  if (!field.isArray) return readOne;
  return (tape: ValueTape): FieldValue[] => {
    const items = new Array<FieldValue>(readInt32(tape));
    for (let i = 0; i < items.length; i++) items[i] = readOne(tape);
    return items;
  };
}

/** For fields that are all on the tape. */
export function fieldsReader(fields: readonly FieldLayout[]): ValueReader<Fields> {
  return plannedReader({ fields });
}

function plannedReader({ fields, places, prototype }: FieldsPlan): FieldsReader {
  const names = fields.map((field: FieldLayout): string => field.name);
  const readers = fields.map(
    (field: FieldLayout, i: number): FieldReader =>
      places?.[i].size ? placedReader(field, places[i]) : tapeReader(field),
  );
  // A copy of this has every name as its own property already, even `__proto__`.
  const template: Fields = Object.fromEntries(
    names.map((name: string): [string, null] => [name, null]),
  );
  return (tape: ValueTape, payload: number = 0): Fields => {
    const object = prototype ? Object.create(prototype) : { ...template };
    for (let i = 0; i < readers.length; i++) object[names[i]] = readers[i](tape, payload);
    return object;
  };
}

function loadCode(place: FieldPlace, offset: number): string {
  if (place.size < 8) return `view.${getterOf(place)}(payload+${offset},true)`;
  // Node 20 compiles this to plain arithmetic, and getBigUint64() to a call that takes twice as long.
  const high = `BigInt(view.getInt32(payload+${offset + 4},true))`;
  const low = `BigInt(view.getUint32(payload+${offset},true))`;
  return `BigInt.as${place.isSigned ? 'Int' : 'Uint'}N(64,${high}<<32n|${low})`;
}

function placedCode({ kind, isArray }: FieldLayout, place: FieldPlace): string {
  const elements = Array.from({ length: place.count }, (_: unknown, i: number): string => {
    const load = loadCode(place, place.offset + i * place.stride);
    return kind === Kind.bool ? `booleanOf(${load})` : load;
  });
  return isArray ? `[${elements}]` : elements[0];
}

/**
 * Does the same with generated code, which is about twice as fast: each object is a literal, and
 * each call has one target. Names from the file appear only as quoted strings.
 */
function generatedReader({ fields, places, prototype }: FieldsPlan): FieldsReader {
  const declarations = Object.keys(valueReaders).map(
    (kind: string): string => `const read${kind}=readers[${kind}];`,
  );
  const value = (field: FieldLayout, place?: FieldPlace): string => {
    if (place?.size) return placedCode(field, place);
    const element = field.kind === Kind.struct ? literal(field.members) : `read${field.kind}(tape)`;
    if (!field.isArray) return element;
    const readArray = `array${declarations.length}`;
    declarations.push(
      `const ${readArray}=tape=>{const count=read${Kind.i32}(tape),items=new Array(count);` +
        `for(let i=0;i<count;i++)items[i]=${element};return items};`,
    );
    return `${readArray}(tape)`;
  };
  const literal = (members: readonly FieldLayout[], at?: readonly FieldPlace[]): string => {
    const properties = members.map((field: FieldLayout, i: number): string => {
      // `__proto__` is an ordinary name only as a computed key.
      const key = field.name === '__proto__' ? '["__proto__"]' : JSON.stringify(field.name);
      return `${key}:${value(field, at?.[i])}`;
    });
    return `{${properties}}`;
  };
  const assignment = (field: FieldLayout, i: number): string =>
    `object[${JSON.stringify(field.name)}]=${value(field, places?.[i])};`;
  const body = prototype
    ? `const object=Object.create(prototype);${fields.map(assignment).join('')}return object`
    : `return ${literal(fields, places)}`;
  const code = `${declarations.join('')}return(tape,payload)=>{const view=tape.view;${body}}`;
  const given = { readers: valueReaders, booleanOf, prototype };
  return new Function(...Object.keys(given), code)(...Object.values(given));
}

export function readerOf(plan: FieldsPlan, mayGenerate: boolean | undefined): FieldsReader {
  try {
    if (mayGenerate) return generatedReader(plan);
  } catch (error) {
    // Node throws this when it runs with --disallow-code-generation-from-strings.
    if (!(error instanceof EvalError)) throw error;
  }
  return plannedReader(plan);
}
