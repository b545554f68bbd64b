import type { Analysis } from 'perf-data/analysis';
import type { ViewProps } from './recording.js';
import { type Answer, useAnswer } from './use-answer.js';

/** The analysis of the filtered events. */
export function useAnalysis({ recording, query, timeline }: ViewProps): Answer<Analysis> {
  const filtered = useAnswer(
    async (): Promise<Analysis | undefined> => query && recording.time.analysis(query),
    [query, timeline.value?.pair],
  );
  return query ? (filtered as Answer<Analysis>) : { ...timeline, value: timeline.value?.analysis };
}
