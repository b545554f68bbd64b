// TypeScript declarations of a recording's events.
import { sampleDetailNames } from '../../events/sample-details.js';
import { catalogOf, type Shape } from '../../events/shapes.js';
import type { Trace } from '../../trace/trace.js';
import { Has, Kind } from '../../wasm/constants.js';
import { sessionOf } from '../../wasm/session.js';
import type { FieldLayout } from '../../wasm/values.js';
import type { SampleShape } from './census.js';

/** Every other kind is a string. */
const TYPES: Readonly<Record<number, string>> = {
  [Kind.bool]: 'boolean | number',
  [Kind.i32]: 'number',
  [Kind.u32]: 'number',
  [Kind.i64]: 'bigint',
  [Kind.u64]: 'bigint',
  [Kind.f32]: 'number',
  [Kind.f64]: 'number',
  [Kind.bytes]: 'Uint8Array',
  [Kind.variant]: 'number | bigint | boolean | string | Uint8Array | null',
};

/** Each member that an event may lack, and the item of an attr's `sampleType` that brings it. */
const MEMBERS = {
  time: 'time',
  cpu: 'cpu',
  pid: 'tid',
  tid: 'tid',
  period: 'period',
  ip: 'ip',
  callchain: 'callchain',
};

/** A string literal of printable ASCII, so that a name from a file is never code. */
function quoted(text: string): string {
  const escaped = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `'${text.replace(/[^ -~]|['\\]/g, escaped)}'`;
}

function objectType(fields: readonly FieldLayout[], indent: string): string {
  const lines = fields.map(({ name, kind, isArray, members }: FieldLayout): string => {
    const item =
      kind === Kind.struct ? objectType(members, `${indent}  `) : (TYPES[kind] ?? 'string');
    const list = kind === Kind.bool || kind === Kind.variant ? `(${item})[]` : `${item}[]`;
    return `${indent}  ${/^[a-z_]\w*$/i.test(name) ? name : quoted(name)}: ${isArray ? list : item};\n`;
  });
  return lines.length ? `{\n${lines.join('')}${indent}}` : 'Record<never, never>';
}

function eventType(shape: Shape, { count, flags }: SampleShape): string {
  // Where there is no sample to show what the event has, its attr says it.
  const has = ([member, sampled]: [string, string]): boolean =>
    count
      ? (flags & Has[member as keyof typeof MEMBERS]) !== 0
      : !!shape.type?.attr?.sampleType.includes(sampled);
  const members = [
    ...Object.entries(MEMBERS)
      .filter(has)
      .map(([member]: [string, string]): string => member),
    ...sampleDetailNames.filter((detail: string): boolean =>
      shape.details.some(({ name }: FieldLayout): boolean => name === detail),
    ),
    ...(shape.header ? ['header'] : []),
  ];
  const present = members.map(quoted).join(' | ') || 'never';
  return `TypedEvent<${objectType(shape.fields, '  ')}, ${present}, ${quoted(shape.name)}>`;
}

/** One name may have several layouts, as the versions of an EventHeader event do. */
export function declarations(trace: Trace, samples: readonly SampleShape[]): string {
  const catalog = catalogOf(sessionOf(trace));
  const types = new Map<string, Set<string>>();
  for (const sample of samples) {
    const shape = catalog.shape(sample.shape);
    types.set(
      shape.name,
      (types.get(shape.name) ?? new Set<string>()).add(eventType(shape, sample)),
    );
  }
  const members = [...types.keys()]
    .sort()
    .map(
      (name: string): string => `  ${quoted(name)}: ${[...(types.get(name) ?? [])].join(' | ')};\n`,
    );
  return `// Written by \`perf-data info --types\`.
import type { TypedEvent } from 'perf-data';

/** The events by name, as in \`trace.events<Events[NAME]>({ name: NAME })\`. */
export interface Events {
${members.join('')}}

/** For \`trace.events<AnyEvent>()\`. A test of \`event.name\` then tells the fields. */
export type AnyEvent = Events[keyof Events];
`;
}
