import type { EventIndex, Query, TraceEvent } from 'perf-data';
import { type Row, rowOf, stackOf } from '../row.js';

export interface SliceEvent extends Row, Pick<TraceEvent, 'stack'> {
  readonly id: number;
}

export interface SliceEvents {
  readonly count: number;
  /** The first few, and the last, which is often the one that ends the slice. */
  readonly events: SliceEvent[];
}

const MOST_EVENTS = 100;

export async function sliceEvents(whole: EventIndex, query: Query): Promise<SliceEvents> {
  const index = await whole.narrow(query);
  async function read(start: number, count: number): Promise<SliceEvent[]> {
    return (await index.rows(start, count)).map(
      (event: TraceEvent, i: number): SliceEvent => ({
        ...rowOf(event, false),
        id: index.idAt(start + i),
        stack: stackOf(event),
      }),
    );
  }
  try {
    const count = index.length;
    const first = await read(0, MOST_EVENTS - 1);
    return {
      count,
      events: count > first.length ? [...first, ...(await read(count - 1, 1))] : first,
    };
  } finally {
    index.close();
  }
}
