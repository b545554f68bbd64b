// One cell of a sheet as text.
import { hexPairs } from '../hex.js';
import type { Cells, Named } from './sheet.js';

type PlainCells = Exclude<Cells, { kind: 'list' | 'struct' }>;

const FLOAT32_DIGITS = 9;

/** JavaScript gives the shortest digits of a double only: 0.1 as a float is 0.10000000149011612. */
function float32Text(value: number): string {
  for (let digits = 1; digits <= FLOAT32_DIGITS; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return `${short}`;
  }
  return `${value}`;
}

/** `undefined` for null. */
export function plainTextOf(cells: PlainCells, row: number): string | undefined {
  switch (cells.kind) {
    case 'text':
      return cells.dictionary[cells.codes[row]];
    case 'boolean':
      return `${cells.values[row] !== 0}`;
    case 'bytes':
      return hexPairs(cells.at(row));
    case 'timestamp':
      return cells.values?.[row].toString();
    case 'number': {
      const value = cells.values[row];
      if (Object.is(value, -0)) return '-0';
      return cells.type === 'f32' ? float32Text(value as number) : `${value}`;
    }
  }
}

/** With all the digits of a 64-bit value, and a string for NaN or an infinity. */
export function jsonOf(cells: Cells, row: number): string {
  if (cells.kind === 'list') {
    const items: string[] = [];
    for (let i = cells.offsets[row]; i < cells.offsets[row + 1]; i++) {
      items.push(jsonOf(cells.items, i));
    }
    return `[${items}]`;
  }
  if (cells.kind === 'struct') {
    const members = cells.members.map(
      (member: Named): string => `${JSON.stringify(member.name)}:${jsonOf(member.cells, row)}`,
    );
    return `{${members}}`;
  }
  const text = plainTextOf(cells, row);
  if (text === undefined) return 'null';
  const isBare = cells.kind === 'boolean' || (cells.kind === 'number' && /\d$/.test(text));
  return isBare ? text : JSON.stringify(text);
}
