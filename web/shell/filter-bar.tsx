import type { EventSummary } from 'perf-data';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Address, navigate } from '../state/address.js';
import { chooseEvent, NO_FILTER, NO_RANGE } from '../state/filter.js';
import type { ViewProps } from '../state/recording.js';
import { useAnswer } from '../state/use-answer.js';
import { formatLine } from '../text/filter-line.js';
import { visible } from '../text/names.js';
import { counted, formatCount, formatDuration } from '../text/numbers.js';
import { formatTime } from '../text/time.js';
import { Button } from '../widgets/button.js';
import type { Option } from '../widgets/choice.js';
import { Select } from '../widgets/select.js';
import { FilterBox } from './filter-box.js';

function eventOptions(events: readonly EventSummary[], chosen: string): Option<string>[] {
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const { name, count } of events) counts.set(name, count);
  const option = (name: string): Option<string> => ({
    value: name,
    title: `${name} (${formatCount(counts.get(name) ?? 0)})`,
  });
  return [{ value: '', title: 'All events' }, ...[...counts.keys()].sort().map(option)];
}

function clockOptions(hasWallTime: boolean): Option<Address['clock']>[] {
  return [
    { value: 'relative', title: 'Relative time' },
    { value: 'clock', title: 'Clock time' },
    { value: 'wall', title: 'Wall time', obstacle: hasWallTime ? undefined : 'needs -k' },
  ];
}

function RangeChip({ recording, address: { from, to, clock } }: ViewProps): JSX.Element | null {
  if (from === undefined && to === undefined) return null;
  const edge = (time?: bigint): string =>
    time === undefined ? '…' : formatTime(time, recording, clock);
  const length =
    from !== undefined && to !== undefined && to >= from && formatDuration(Number(to - from));
  return (
    <Button
      class="button chip"
      title={`From ${edge(from)} to ${edge(to)}. Click to remove.`}
      onClick={(): void => navigate(NO_RANGE)}
    >
      {length || 'Time'} range ×
    </Button>
  );
}

export function FilterBar(props: ViewProps): JSX.Element {
  const { recording, address, query, eventTypes, matches } = props;
  const events = eventTypes.value ?? [];
  const total = events.reduce((sum: number, { count }: EventSummary): number => sum + count, 0);
  const failure = matches.failure?.code === 'bad-query' ? matches.failure : undefined;
  const offered = events.filter(
    ({ name }: EventSummary): boolean => !address.event || name === address.event,
  );
  const isCounted = eventTypes.value && matches.value !== undefined && !matches.isPending;
  const doubt = useAnswer(
    (): Promise<string | undefined> => recording.events.doubt(query),
    [query],
  );
  const line = formatLine(address);
  const [text, setText] = useState(line);
  useLayoutEffect((): void => setText(line), [line]);

  function clear(): void {
    setText('');
    navigate(NO_FILTER);
  }
  return (
    <search aria-label="Filter">
      <div class="toolbar filter-bar">
        <Select
          label="Event"
          options={eventOptions(events, address.event)}
          value={address.event}
          onChange={chooseEvent}
        />
        <FilterBox
          {...{ recording, line, text }}
          event={address.event}
          onText={setText}
          events={offered}
          failure={failure}
        />
        <RangeChip {...props} />
        {(query || text) && <Button onClick={clear}>Clear</Button>}
        <output id="count" class="muted">
          {isCounted &&
            `${query ? `${formatCount(matches.value)} of ` : ''}${counted(total, 'event')}`}
        </output>
        <Select
          label="Times"
          options={clockOptions(recording.wallOffset !== undefined)}
          value={address.clock}
          onChange={(clock: Address['clock']): void => navigate({ clock })}
        />
      </div>
      {failure && (
        <pre id="filter-error" class="banner is-error" role="alert">
          {failure.message.replace(/.+/g, visible)}
        </pre>
      )}
      {!failure && !doubt.isPending && doubt.value && (
        <p id="filter-doubt" class="banner" role="status">
          {doubt.value}
        </p>
      )}
    </search>
  );
}
