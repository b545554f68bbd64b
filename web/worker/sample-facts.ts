import type { TraceEvent } from 'perf-data';
import { counted, formatHex } from '../text/numbers.js';

type Fact = [name: string, text: string];

const SHOWN_ELSEWHERE =
  /^(kind|name|time|wallTime|cpu|pid|tid|comm|period|callchain|header|fields|error)$/;
/** Of the 64-bit values, these are counts. The rest are addresses and registers. */
const DECIMAL = /weight|size|value|time|lost|id$/i;

/** Leaves out the flags that are not set and the members that are not known. */
function memberText([name, value]: [string, unknown]): string | [] {
  if (value === false || value === 'unknown' || value === undefined) return [];
  return value === true ? name : `${name}=${textOf(name, value)}`;
}

function textOf(name: string, value: unknown): string {
  if (typeof value === 'bigint' && !DECIMAL.test(name)) return formatHex(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Uint8Array) return counted(value.length, 'byte');
  if (!(Symbol.iterator in value)) return Object.entries(value).flatMap(memberText).join(' ');
  return Array.from(value as Iterable<unknown>, (item: unknown): string => textOf(name, item)).join(
    ', ',
  );
}

/** Registers, branches, counters and whatever else was sampled. Each branch or counter has a line. */
export function sampleFacts(event: TraceEvent): Fact[] {
  return Object.keys(event.toJSON() as object).flatMap((name: string): Fact[] => {
    const value = event[name as keyof TraceEvent];
    if (SHOWN_ELSEWHERE.test(name)) return [];
    if (!Array.isArray(value)) return [[name, textOf(name, value)]];
    return value.map(
      (item: unknown, index: number): Fact => [`${name}[${index}]`, textOf(name, item)],
    );
  });
}
