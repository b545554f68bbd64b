import type { RunOptions, Trace } from 'perf-data';
import { type IndexedTimeline, indexedTimeline } from 'perf-data/analysis';
import type { Jobs } from './jobs.js';
import { Slot } from './slot.js';

/** Gives the index and the timeline of the whole recording. The first call makes their pass. */
export type Whole = () => Promise<IndexedTimeline>;

export function wholeOf(trace: Trace, jobs: Jobs): Whole {
  const slot = new Slot<IndexedTimeline>(jobs, 'Indexing');
  return (): Promise<IndexedTimeline> =>
    slot.get(
      'whole',
      (options: RunOptions): Promise<IndexedTimeline> => indexedTimeline(trace, options),
    );
}
