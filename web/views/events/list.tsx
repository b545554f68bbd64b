import type { EventSummary } from 'perf-data';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { navigate } from '../../state/address.js';
import { exactly } from '../../state/filter.js';
import type { ViewProps } from '../../state/recording.js';
import { Button } from '../../widgets/button.js';
import { handleKey } from '../../widgets/keys.js';
import { Unanswered } from '../../widgets/notice.js';
import { Split } from '../../widgets/split.js';
import { isTyping } from '../../widgets/use-focus.js';
import type { Listing } from '../../worker/event-reader.js';
import { DetailPane } from '../detail/index.js';
import { ColumnChooser } from './column-chooser.js';
import { EventTable } from './event-table.js';
import { NoEvents } from './no-events.js';
import { SearchSteps } from './search-steps.js';
import { sourcesOf } from './sources.js';
import { type Offers, Toolbar } from './toolbar.js';
import { useRows } from './use-rows.js';
import { useSearch } from './use-search.js';
import { useSelection } from './use-selection.js';

/** Every event of the query, and the details of the selected one. */
export function EventList(props: ViewProps & Offers): JSX.Element {
  const { recording, address, query, eventTypes, steps } = props;
  const { sort, order, find } = address;
  const wanted = useMemo(
    (): Listing => ({
      query,
      sort: sort ? { path: sort, descending: order === 'descending' } : undefined,
    }),
    [query, sort, order],
  );
  const rows = useRows(recording, wanted);
  const { listing, length = 0 } = rows.value ?? {};
  const listed = listing === wanted && length > 0 ? wanted : undefined;
  const selection = useSelection(recording, listed, address.selected);
  const search = useSearch(recording, listed, find, selection);

  if (!listing || rows.failure) {
    return (
      <Unanswered answer={rows}>
        {sort && <Button onClick={(): void => navigate({ sort: '' })}>Sort by time</Button>}
      </Unanswered>
    );
  }
  if (length === 0) return <NoEvents query={listing.query} />;

  function onKeyDown(event: KeyboardEvent): void {
    if ((event.target as Element).closest('[popover]')) return;
    const step = event.shiftKey ? search.previous : search.next;
    handleKey(event, {
      Escape: selection.isOpen ? selection.deselect : (): void => navigate({ find: '' }),
      n: isTyping(event.target) ? undefined : step,
    });
  }

  const isChosen = ({ name }: EventSummary): boolean => exactly(name) === listing.query?.name;
  const sources = sourcesOf(eventTypes.value?.find(isChosen)?.fields, recording, address);
  const table = (
    <EventTable
      {...{ recording, address, listing, length, rows, sources, selection }}
      landing={search.landing}
      step={steps.at(-2) ?? steps[0]}
    />
  );
  const pane = selection.isOpen && (
    <DetailPane
      {...{ recording, address, listing }}
      row={selection.row}
      onClose={selection.deselect}
    />
  );
  return (
    <div class="column" onKeyDown={onKeyDown}>
      <Toolbar {...props}>
        {find && <SearchSteps search={search} />}
        <ColumnChooser sources={sources} isChanged={address.columns !== ''} />
      </Toolbar>
      <Split side="right" share={36} main={table} pane={pane} />
    </div>
  );
}
