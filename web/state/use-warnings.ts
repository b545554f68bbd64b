import type { TraceWarning } from 'perf-data';
import type { Opened } from '../loading/loader.js';
import { useStore } from './store.js';
import { useAnswer } from './use-answer.js';

/**
 * The recording's warnings. The passes so far know of missing symbols
 * only for the stacks that they happened to read, so that warning comes from a separate pass.
 */
export function useWarnings({ recording, decoder }: Opened): {
  warnings: TraceWarning[];
  isPending: boolean;
} {
  const met = useStore(decoder.warnings);
  const { value = [], isPending } = useAnswer(async (): Promise<TraceWarning[]> => {
    if (!recording.mayHaveStacks) return [];
    // The index comes first, because the table waits for it.
    await recording.events.length({});
    return recording.stacks.missingSymbols();
  }, [useStore(recording.symbolsVersion)]);
  const others = met.filter(({ code }: TraceWarning): boolean => code !== 'symbols-missing');
  return { warnings: isPending ? others : [...others, ...value], isPending };
}
