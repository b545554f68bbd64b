import { useEffect, useState } from 'preact/hooks';
import type { Span, ViewProps } from '../../state/recording.js';
import { useAnswer } from '../../state/use-answer.js';
import type { Outline } from '../../worker/timeline/layout.js';
import { foldingOf } from './folding.js';
import { viewportOf } from './spans.js';

/** Rows come and go only when the view has stopped, so that none moves under a gesture. */
const REST_MILLISECONDS = 250;

/** Which rows the address asks for. It is pending until the view rests and the threads are found. */
export function useOutline(props: ViewProps, span: Span): { outline: Outline; isPending: boolean } {
  const { recording, address, query, matches } = props;
  const [rested, setRested] = useState(span);
  useEffect((): (() => void) => {
    const timer = setTimeout(setRested, REST_MILLISECONDS, span);
    return (): void => clearTimeout(timer);
  }, [...span]);
  const threadQuery = address.tracks === 'matching' && !matches.isPending ? query : undefined;
  const threads = useAnswer(
    async (): Promise<number | undefined> =>
      threadQuery && recording.time.matchThreads(threadQuery),
    [threadQuery],
  );
  const { from, to } = viewportOf(rested, 1, recording);
  const outline: Outline = {
    set: address.tracks,
    search: address.thread,
    ...foldingOf(address),
    range: address.empty === 'hidden' ? { from, to } : undefined,
    hasMatching: Boolean(address.event || address.where) && !matches.isPending,
    threads: threads.value,
  };
  return { outline, isPending: threads.isPending };
}
