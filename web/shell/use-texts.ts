import { useLayoutEffect } from 'preact/hooks';
import { exactly } from '../state/filter.js';
import type { Recording } from '../state/recording.js';
import { useStore } from '../state/store.js';
import { useAnswer } from '../state/use-answer.js';

/**
 * The texts that a path has in the events of one name, or in all. They are looked for only while
 * there is a `path`, and there are none until they have been found.
 */
export function useTexts(
  { groups, symbolsVersion }: Recording,
  event: string,
  path: string | undefined,
): readonly string[] {
  useLayoutEffect(
    (): (() => void) | undefined => (path ? (): void => void groups.stopListing() : undefined),
    [path],
  );
  const { value, isPending } = useAnswer(
    async (): Promise<string[]> =>
      path ? groups.texts(event ? { name: exactly(event) } : undefined, path) : [],
    [event, path, useStore(symbolsVersion)],
  );
  return (!isPending && value) || [];
}
