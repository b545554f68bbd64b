import type { TraceEvent } from '../events/event.js';
import { buildIndexBeside, type EventIndex } from '../random-access/event-index.js';
import type { Trace } from '../trace/trace.js';
import { checkRunOptions } from '../wasm/run.js';
import { sessionOf, type TaskOptions } from '../wasm/session.js';
import type { AnalyzeOptions } from './analyze.js';
import { timeline } from './timeline.js';
import type { Timeline } from './tracks.js';

/** What `indexedTimeline()` gives. Each of the two is closed by itself. */
export interface IndexedTimeline {
  readonly index: EventIndex<TraceEvent>;
  readonly timeline: Timeline;
}

/** What `trace.index()` and `timeline()` give for the whole recording, from one reading of it. */
export async function indexedTimeline(
  trace: Trace,
  options: AnalyzeOptions = {},
): Promise<IndexedTimeline> {
  checkRunOptions(options);
  let line!: Timeline;
  const index = await buildIndexBeside<TraceEvent>(
    sessionOf(trace),
    async (shared: TaskOptions): Promise<void> => {
      line = await timeline(trace, {}, { ...options, ...shared });
    },
  );
  return { index, timeline: line };
}
