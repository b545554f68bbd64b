import { useLayoutEffect, useState } from 'preact/hooks';
import type { Recording } from '../../state/recording.js';
import { wantsMatch } from '../../state/search.js';
import { useStore } from '../../state/store.js';
import { type Answer, useAnswer } from '../../state/use-answer.js';
import type { Listing } from '../../worker/event-reader.js';
import type { Selection } from './use-selection.js';

export interface Search extends Pick<Answer<unknown>, 'failure' | 'retry'> {
  /** The number of rows that match; `undefined` until that is known. */
  readonly count: number | undefined;
  /** The selected row's place among them, from 0, if it is one of them. */
  readonly place: number | undefined;
  /** The row that the search last went to. It is a new object each time. */
  readonly landing: { readonly row: number } | undefined;
  /** Both go round at the ends. */
  next(): void;
  previous(): void;
}

/** How many of the rising `rows` come before `row`. */
function countBefore(rows: Uint32Array, row: number): number {
  let low = 0;
  for (let high = rows.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (rows[middle] < row) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `listing` is absent until it has rows. */
export function useSearch(
  { events, symbolsVersion }: Recording,
  listing: Listing | undefined,
  find: string,
  { row, isOpen, select }: Selection,
): Search {
  useLayoutEffect(
    (): (() => void) | undefined => (find ? (): void => void events.stopSearching() : undefined),
    [find],
  );
  const answer = useAnswer(
    async (): Promise<Uint32Array | undefined> =>
      listing && find ? events.search(listing, find) : undefined,
    [listing, find, useStore(symbolsVersion)],
  );
  const rows = answer.isPending ? undefined : answer.value;
  const before = rows && row !== undefined ? countBefore(rows, row) : 0;
  const place = row !== undefined && rows?.[before] === row ? before : undefined;

  const [landing, setLanding] = useState<Search['landing']>();
  function go(to: number): void {
    const match = rows?.at(to % rows.length);
    if (match === undefined) return;
    select(match);
    setLanding({ row: match });
  }
  const isWanted = useStore(wantsMatch);
  const isPlaced = !isOpen || row !== undefined;
  useLayoutEffect((): void => {
    if (!isWanted || !isPlaced || !(rows || answer.failure)) return;
    wantsMatch.set(false);
    go(before);
  }, [isWanted, isPlaced, rows, answer.failure]);
  useLayoutEffect((): (() => void) => (): void => wantsMatch.set(false), []);

  return {
    ...{ failure: answer.failure, retry: answer.retry, count: rows?.length, place, landing },
    next: (): void => go(place === undefined ? before : before + 1),
    previous: (): void => go(before - 1),
  };
}
