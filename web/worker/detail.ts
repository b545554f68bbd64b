import type { TraceEvent } from 'perf-data';
import { counted, formatHex } from '../text/numbers.js';
import { type FieldNode, fieldTree } from './field-tree.js';
import { type Row, rowOf, stackOf } from './row.js';

/** All that the detail pane shows of an event. */
export interface Detail extends Row, Pick<TraceEvent, 'period' | 'error' | 'header' | 'stack'> {
  readonly fields: FieldNode[];
  /** Registers, branches, counters and whatever else was sampled, as names and texts. */
  readonly others: [string, string][];
  readonly format?: string;
  /** The payload, or the whole record where there is none. */
  readonly bytes: Uint8Array;
  readonly isPayload: boolean;
}

const SHOWN_ELSEWHERE =
  /^(kind|name|time|wallTime|cpu|pid|tid|comm|period|callchain|header|fields|error)$/;

/** `key` is the name that the value has. Of the 64-bit values, only counts read best in decimal. */
function describe(key: string, value: unknown): string {
  if (typeof value === 'bigint' && !/weight|size|value|time|lost|id$/i.test(key))
    return formatHex(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Uint8Array) return counted(value.length, 'byte');
  if (Symbol.iterator in value) {
    return `[${Array.from(value as Iterable<unknown>, (item: unknown): string => describe(key, item)).join(', ')}]`;
  }
  const members = Object.entries(value).map(
    ([name, item]: [string, unknown]): string => `${name}: ${describe(name, item)}`,
  );
  return `{${members.join(', ')}}`;
}

function othersOf(event: TraceEvent): [string, string][] {
  return Object.keys(event.toJSON() as object)
    .filter((key: string): boolean => !SHOWN_ELSEWHERE.test(key))
    .map((key: string): [string, string] => [key, describe(key, event[key as keyof TraceEvent])]);
}

export function detailOf(event: TraceEvent): Detail {
  const { period, error, header, raw, text } = event;
  return {
    ...rowOf(event, false),
    ...{ period, error, header, text },
    stack: stackOf(event),
    fields: fieldTree(event),
    others: othersOf(event),
    format: event.type?.format?.text,
    // A view would be sent with its whole batch.
    bytes: (raw ?? event.bytes).slice(),
    isPayload: raw !== undefined,
  };
}
