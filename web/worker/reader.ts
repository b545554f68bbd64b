import { type ProxyMarked, proxy } from 'comlink';
import type { EventType, Query, RunOptions, Trace, TraceInfo, TraceWarning } from 'perf-data';
import { type Counter, countersOf, hasCounters } from 'perf-data/analysis';
import type { TimeBase } from '../text/time.js';
import { EventReader } from './event-reader.js';
import { Exporter } from './exporter.js';
import { GroupReader } from './group-reader.js';
import { Jobs, type Running } from './jobs.js';
import { type Row, rowOf } from './row.js';
import { StackReader } from './stack-reader.js';
import { TimeReader } from './time-reader.js';
import { wholeOf } from './whole.js';

/**
 * These warnings are about a filter, or a file that was refused, and would stay on the page after
 * their cause has gone.
 */
const PASSING = ['unknown-name', 'range-misses', 'symbols-unusable'];

function isOfRecording({ code }: TraceWarning): boolean {
  return !PASSING.includes(code);
}

export interface Status {
  readonly running: Running;
  readonly warnings: readonly TraceWarning[];
}

export type Report = (status: Status) => void;

/** What is known before any pass over the recording. */
export interface Beginning extends TimeBase {
  readonly info: TraceInfo;
  readonly clockName?: string;
  readonly recordedEvents: string[];
  readonly firstRows: Row[];
  /** False if it has only tracepoints without callchains, so that no pass need look for stacks. */
  readonly mayHaveStacks: boolean;
  readonly hasCounters: boolean;
}

const FIRST_ROWS = 100;
const TRACEPOINT = 2;

/** perf adds a `dummy` event, which has no samples, to note threads and maps. */
function mayHaveStacks({ name, attr }: EventType): boolean {
  if (/^dummy\b/.test(name)) return false;
  return attr?.type !== TRACEPOINT || attr.sampleType.includes('callchain');
}

/** An open recording, as the page sees it. */
export class Reader {
  readonly events: EventReader & ProxyMarked;
  readonly groups: GroupReader & ProxyMarked;
  readonly time: TimeReader & ProxyMarked;
  readonly stacks: StackReader & ProxyMarked;
  readonly exporter: Exporter & ProxyMarked;
  readonly #trace: Trace;
  readonly #jobs: Jobs;

  constructor(trace: Trace, report: Report) {
    const jobs = new Jobs((running: Running): void =>
      report({ running, warnings: trace.warnings.filter(isOfRecording) }),
    );
    this.#trace = trace;
    this.#jobs = jobs;
    const whole = wholeOf(trace, jobs);
    this.events = proxy(new EventReader(jobs, whole));
    this.groups = proxy(new GroupReader(trace, jobs));
    this.time = proxy(new TimeReader(trace, jobs, whole));
    this.stacks = proxy(new StackReader(trace, jobs));
    this.exporter = proxy(new Exporter(trace, jobs));
  }

  beginning(): Promise<Beginning> {
    return this.#jobs.run('Opening', async (options: RunOptions): Promise<Beginning> => {
      const firstRows: Row[] = [];
      for await (const event of this.#trace.events({}, options)) {
        if (firstRows.push(rowOf(event, false)) === FIRST_ROWS) break;
      }
      const { info, clock, eventTypes } = this.#trace;
      return {
        info,
        firstRows,
        mayHaveStacks: !hasCounters(this.#trace) && eventTypes.some(mayHaveStacks),
        hasCounters: hasCounters(this.#trace),
        origin: firstRows.find(({ time }: Row): boolean => time !== undefined)?.time,
        wallOffset: clock.offset,
        clockName: clock.name,
        recordedEvents: eventTypes.map(({ name }: EventType): string => name),
      };
    });
  }

  counters(query: Query | undefined): Promise<Counter[]> {
    return countersOf(this.#trace, query);
  }

  cancel(title: string): void {
    this.#jobs.cancel(title);
  }
}
