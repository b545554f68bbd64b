import type { EventSummary, Query } from 'perf-data';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Opened } from '../loading/loader.js';
import { type Address, navigate } from '../state/address.js';
import { queryOf } from '../state/filter.js';
import { pairOf } from '../state/pair.js';
import type { ViewProps } from '../state/recording.js';
import { useStore } from '../state/store.js';
import { useAnswer } from '../state/use-answer.js';
import { useWarnings } from '../state/use-warnings.js';
import { Button } from '../widgets/button.js';
import { Notice, Unanswered } from '../widgets/notice.js';
import { keyOf } from '../worker/slot.js';
import type { TimelineSummary } from '../worker/time-reader.js';
import { FilterBar } from './filter-bar.js';
import { RangeStrip } from './range-strip.js';
import { VIEWS, type View } from './views.js';

interface Props {
  opened: Opened;
  address: Address;
}

function OnlyCounters(): JSX.Element {
  return (
    <Notice title="This recording has counters, and no events">
      <p>perf stat record counts events, and does not keep them.</p>
      <Button onClick={(): void => navigate({ view: 'overview' })}>Show the counters</Button>
    </Notice>
  );
}

/** An open recording: the filter, and the view that it applies to. */
export function Workspace({ opened, address: given }: Props): JSX.Element {
  const { recording } = opened;
  const lacksClock = given.clock === 'wall' && recording.wallOffset === undefined;
  const address: Address = lacksClock ? { ...given, clock: 'relative' } : given;
  const { event, where, from, to } = address;
  // New symbols can change what a filter keeps, so they make it a new query.
  const symbolsVersion = useStore(recording.symbolsVersion);
  const query = useMemo(
    (): Query | undefined => queryOf(address),
    [event, where, from, to, symbolsVersion],
  );
  const { warnings } = useWarnings(opened);
  const pair = pairOf(address);
  const props: ViewProps = {
    ...{ recording, address, query, warnings },
    timeline: useAnswer(
      (): Promise<TimelineSummary> => recording.time.summary(pair),
      [keyOf(pair)],
    ),
    eventTypes: useAnswer((): Promise<EventSummary[]> => recording.events.eventTypes(), []),
    matches: useAnswer((): Promise<number> => recording.events.length({ query }), [query]),
  };
  const { Component } = VIEWS.find(({ id }: View): boolean => id === address.view) as View;
  const summary = props.timeline.value;
  const hasTimes = summary ? summary.to > summary.from : recording.origin !== undefined;

  function content(): JSX.Element {
    if (recording.hasCounters)
      return address.view === 'overview' ? <Component {...props} /> : <OnlyCounters />;
    const { failure } = props.matches;
    if (!query || !failure) return <Component {...props} />;
    if (failure.code === 'bad-query') return <Notice title="Correct the filter, or clear it" />;
    return <Unanswered answer={props.matches} />;
  }
  return (
    <main class="column">
      <FilterBar {...props} />
      {hasTimes && <RangeStrip {...props} />}
      <div id="view" class="column">
        {content()}
      </div>
    </main>
  );
}
