import type { Remote } from 'comlink';
import type { EventSummary, Query, TraceWarning } from 'perf-data';
import type { Listing } from '../worker/event-reader.js';
import type { Beginning, Reader } from '../worker/reader.js';
import type { Placed, TimelineSummary } from '../worker/time-reader.js';
import type { Address } from './address.js';
import { Store } from './store.js';
import type { Answer } from './use-answer.js';

/** From and to, in nanoseconds since the first event. */
export type Span = readonly [from: number, to: number];

export interface TimelinePlace {
  /** Absent while all of the recording is in view. */
  readonly zoom?: Span;
  readonly selected?: Placed;
}

/** The selected event. In a listing other than `listing` it is looked for by its time. */
export interface EventsPlace {
  readonly time?: bigint;
  readonly row?: number;
  readonly listing?: Listing;
}

/** The open recording, and what the views remember of it while they are hidden. */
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
  readonly timelinePlace: Store<TimelinePlace>;
  readonly eventsPlace: Store<EventsPlace>;
}

let opened = 0;

/** The first of the workers' readers is asked about events and stacks, and the second about time. */
export async function recordingOf(
  { name, files }: { name: string; files: File[] },
  [first, second]: Remote<Reader>[],
): Promise<Recording> {
  return {
    ...(await first.beginning()),
    id: ++opened,
    name,
    size: files.reduce((sum: number, { size }: File): number => sum + size, 0),
    events: first.events,
    stacks: first.stacks,
    exporter: first.exporter,
    time: second.time,
    symbolsVersion: new Store(0),
    timelinePlace: new Store<TimelinePlace>({}),
    eventsPlace: new Store<EventsPlace>({}),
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
