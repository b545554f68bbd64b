import type { TraceEvent } from 'perf-data';
import { type FieldNode, fieldTree } from './field-tree.js';
import { type Row, rowOf, stackOf } from './row.js';
import { sampleFacts } from './sample-facts.js';

/** All that the detail pane shows of an event. */
export interface Detail extends Row, Pick<TraceEvent, 'error' | 'header' | 'stack'> {
  readonly fields: FieldNode[];
  readonly others: [string, string][];
  readonly format?: string;
  /** The payload, or the whole record where there is none. */
  readonly bytes: Uint8Array;
  readonly isPayload: boolean;
}

export function detailOf(event: TraceEvent): Detail {
  const { error, header, raw, text } = event;
  return {
    ...rowOf(event, false),
    ...{ error, header, text },
    stack: stackOf(event),
    fields: fieldTree(event),
    others: sampleFacts(event),
    format: event.type?.format?.text,
    // The bytes are copied, because sending a view would send its whole batch.
    bytes: (raw ?? event.bytes).slice(),
    isPayload: raw !== undefined,
  };
}
