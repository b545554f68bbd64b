import type { JSX } from 'preact';
import { navigate } from '../../state/address.js';
import { counted, formatCount } from '../../text/numbers.js';
import { Button, SignButton } from '../../widgets/button.js';
import type { Search } from './use-search.js';

function statusOf({ count, place, failure }: Search): string {
  if (failure) return failure.code === 'aborted' ? 'The search was cancelled' : failure.message;
  if (count === undefined) return 'Searching…';
  if (place !== undefined) return `Match ${formatCount(place + 1)} of ${formatCount(count)}`;
  return count === 0 ? 'No match' : counted(count, 'match', 'matches');
}

/** How many rows have the text that is searched for, and the buttons that step through them. */
export function SearchSteps({ search }: { search: Search }): JSX.Element {
  const { count, failure } = search;
  return (
    <>
      <output id="matches" aria-busy={count === undefined && !failure}>
        {statusOf(search)}
      </output>
      {failure && <Button onClick={search.retry}>Search again</Button>}
      {count !== 0 && !failure && (
        <>
          <SignButton sign="↑" label="Previous match (Shift+N)" onClick={search.previous} />
          <SignButton sign="↓" label="Next match (N)" onClick={search.next} />
        </>
      )}
      <SignButton sign="×" label="End the search" onClick={(): void => navigate({ find: '' })} />
    </>
  );
}
