import type { Remote } from 'comlink';
import type { EventSummary, Query, TraceWarning } from 'perf-data';
import type { Beginning, Reader } from '../worker/reader.js';
import type { Given } from '../worker/sorting.js';
import type { TimelineSummary } from '../worker/time-reader.js';
import type { Address } from './address.js';
import { Store } from './store.js';
import type { Answer } from './use-answer.js';

/** From and to, in nanoseconds since the first event. */
export type Span = readonly [from: number, to: number];

/** A recording that is not the open one. */
export interface OtherRecording {
  readonly files: File[];
  readonly symbols: File[];
}

/** What the page has, whichever recording is open. */
export interface Surroundings {
  /** The other recordings that it has met, by names that differ. */
  readonly others: Store<ReadonlyMap<string, OtherRecording>>;
  /** The files that may be source code, with the latest last. */
  readonly sourceFiles: Store<readonly Given[]>;
  startWorker(): Worker;
}

/** The open recording, and the worker that answers questions about it. */
export interface Recording extends Beginning, Surroundings {
  readonly id: number;
  readonly name: string;
  readonly size: number;
  /** When its file was last changed, in milliseconds. For a download, when it arrived. */
  readonly modified: number;
  readonly events: Remote<Reader>['events'];
  readonly groups: Remote<Reader>['groups'];
  readonly stacks: Remote<Reader>['stacks'];
  readonly exporter: Remote<Reader>['exporter'];
  readonly time: Remote<Reader>['time'];
  readonly counters: Remote<Reader>['counters'];
  /** Goes up whenever symbols are added. */
  readonly symbolsVersion: Store<number>;
}

let opened = 0;

export async function recordingOf(
  { name, files }: { name: string; files: File[] },
  reader: Remote<Reader>,
  surroundings: Surroundings,
): Promise<Recording> {
  return {
    ...surroundings,
    ...(await reader.beginning()),
    id: ++opened,
    name,
    size: files.reduce((sum: number, { size }: File): number => sum + size, 0),
    modified: files[0].lastModified,
    events: reader.events,
    groups: reader.groups,
    stacks: reader.stacks,
    exporter: reader.exporter,
    time: reader.time,
    counters: reader.counters,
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
