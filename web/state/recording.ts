import type { Remote } from 'comlink';
import type { EventSummary, Query, TraceWarning } from 'perf-data';
import type { Beginning, Reader } from '../worker/reader.js';
import type { TimelineSummary } from '../worker/time-reader.js';
import type { Address } from './address.js';
import { Store } from './store.js';
import type { Answer } from './use-answer.js';

/** From and to, in nanoseconds since the first event. */
export type Span = readonly [from: number, to: number];

/** The open recording, and the worker that answers questions about it. */
export interface Recording extends Beginning {
  readonly id: number;
  readonly name: string;
  readonly size: number;
  readonly events: Remote<Reader>['events'];
  readonly stacks: Remote<Reader>['stacks'];
  readonly exporter: Remote<Reader>['exporter'];
  readonly time: Remote<Reader>['time'];
  /** Goes up whenever symbols are added. */
  readonly symbolsVersion: Store<number>;
}

let opened = 0;

export async function recordingOf(
  { name, files }: { name: string; files: File[] },
  reader: Remote<Reader>,
): Promise<Recording> {
  return {
    ...(await reader.beginning()),
    id: ++opened,
    name,
    size: files.reduce((sum: number, { size }: File): number => sum + size, 0),
    events: reader.events,
    stacks: reader.stacks,
    exporter: reader.exporter,
    time: reader.time,
    symbolsVersion: new Store(0),
  };
}

/** What every view is drawn from. */
export interface ViewProps {
  readonly recording: Recording;
  readonly address: Address;
  /** The same object for as long as the filter is the same. */
  readonly query: Query | undefined;
  readonly timeline: Answer<TimelineSummary>;
  readonly eventTypes: Answer<EventSummary[]>;
  /** How many events the query has. */
  readonly matches: Answer<number>;
  readonly warnings: readonly TraceWarning[];
}
