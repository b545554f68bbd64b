import type { ThreadState } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type Address, adjust, navigate } from '../../state/address.js';
import type { ViewProps } from '../../state/recording.js';
import { useAnswer } from '../../state/use-answer.js';
import { COMMANDS } from '../../text/commands.js';
import { formatCount, formatDuration } from '../../text/numbers.js';
import { Button, SignButton } from '../../widgets/button.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { handleKey } from '../../widgets/keys.js';
import { Command, Notice, Unanswered } from '../../widgets/notice.js';
import { SearchBox } from '../../widgets/search-box.js';
import { Split } from '../../widgets/split.js';
import { isTyping } from '../../widgets/use-focus.js';
import type { TimelineSummary } from '../../worker/time-reader.js';
import type { Selection } from '../../worker/timeline/selection.js';
import { STATES } from './draw-tracks.js';
import { Navigator } from './navigator.js';
import { RangeTotals } from './range-totals.js';
import { SelectionBar } from './selection-bar.js';
import { EventsAndStack } from './slice-events.js';
import { brushOf, spanOf } from './spans.js';
import { Tracks } from './tracks.js';
import { useOutline } from './use-outline.js';
import { WaitDetails } from './wait-details.js';

type TrackSet = Address['tracks'];

const TRACK_SETS: readonly Option<TrackSet>[] = [
  { value: 'all', title: 'All' },
  { value: 'cpus', title: 'CPUs' },
  { value: 'threads', title: 'Threads' },
  { value: 'matching', title: 'Matching threads' },
];

export function TimelineView(props: ViewProps): JSX.Element {
  const summary = props.timeline.value;
  if (!summary || props.timeline.isPending) return <Unanswered answer={props.timeline} />;
  if (summary.to > summary.from) return <Timeline {...props} summary={summary} />;
  return (
    <Notice title="This recording has no times">
      <p>A timeline needs events with timestamps. perf records them unless it is told not to:</p>
      <Command>{COMMANDS.scheduler}</Command>
    </Notice>
  );
}

function swatch(state: ThreadState): JSX.Element {
  return (
    <span key={state} class="swatch" style={{ '--color': `var(--${state})` }}>
      {state}
    </span>
  );
}

function Hint({ hasStates }: { hasStates: boolean }): JSX.Element {
  return (
    <div class="selection-bar muted">
      <span class="grow" role="status">
        Click a slice for its details, or drag for totals. Ctrl+wheel or W and S zoom; Shift+drag or
        A and D pan.
      </span>
      <span class="legend">{hasStates && STATES.map(swatch)}</span>
    </div>
  );
}

function Timeline(props: ViewProps & { summary: TimelineSummary }): JSX.Element {
  const { recording, address, query, matches, summary } = props;
  const { track, at } = address;
  const { scheduling } = summary.analysis;
  const navigator = useMemo(
    (): Navigator => new Navigator(recording, spanOf(summary, recording)),
    [recording, summary],
  );
  const { outline, isPending } = useOutline(props, navigator.span);
  navigator.outline = outline;
  const selected = useAnswer(
    async (): Promise<Selection | undefined> =>
      track === undefined ? undefined : recording.time.selection(track, at),
    [track, at],
  );
  const selection = track === undefined ? undefined : selected.value;
  const [emptyCount, onEmpty] = useState(0);
  const brush = brushOf(address, navigator.whole, recording);
  const [from, to] = navigator.span;

  /** The details have tables and buttons, which need the arrows and Enter for themselves. */
  function onKeyDown(event: KeyboardEvent): void {
    const isOnTracks = (event.target as Element).matches('.tracks');
    if (!isTyping(event.target)) handleKey(event, navigator.keys(brush, isOnTracks));
  }

  function details(): JSX.Element | undefined {
    if (
      !selection ||
      selection.at === undefined ||
      !(selection.interval || selection.row.kind === 'events')
    ) {
      return brush && <RangeTotals recording={recording} brush={brush} row={selection?.row} />;
    }
    const { wait, interval } = selection;
    if (interval?.kind === 'lost') return undefined;
    return (
      <div class="timeline-details">
        {wait && (
          <WaitDetails
            {...{ navigator, selection, wait }}
            hasWaking={recording.recordedEvents.includes('sched:sched_waking')}
            isSystemWide={!!scheduling?.systemWide}
          />
        )}
        <EventsAndStack
          {...{ recording, address, query, selection }}
          at={selection.at}
          view={navigator.span}
        />
      </div>
    );
  }

  const pane = details();
  const isHiding = address.empty === 'hidden';
  return (
    <div
      class="column timeline"
      aria-busy={matches.isPending || isPending || selected.isPending}
      onKeyDown={onKeyDown}
    >
      <div class="toolbar">
        <Choice
          label="Tracks"
          options={TRACK_SETS}
          value={address.tracks}
          onChange={(chosen: TrackSet): void => navigate({ tracks: chosen })}
        />
        <SearchBox
          label="Find a thread"
          value={address.thread}
          onChange={(thread: string): void => adjust('thread', { thread })}
        />
        <label
          class="check"
          title="Hide the processes, threads and tracks that have nothing in view"
        >
          <input
            type="checkbox"
            checked={isHiding}
            onChange={(): void => navigate({ empty: isHiding ? 'shown' : 'hidden' })}
          />
          Hide empty
          {emptyCount > 0 && (
            <span class="muted">
              (<span id="empty-count">{formatCount(emptyCount)}</span> hidden)
            </span>
          )}
        </label>
        <div class="zooming end">
          <span class="muted" id="in-view">
            {formatDuration(to - from)} in view
          </span>
          <SignButton sign="−" label="Zoom out" onClick={(): void => navigator.zoom(2)} />
          <SignButton sign="+" label="Zoom in" onClick={(): void => navigator.zoom(-2)} />
          <Button disabled={!brush} onClick={(): void => navigator.show(brush)}>
            Zoom to range
          </Button>
          <Button onClick={(): void => navigator.show(undefined)}>Show all</Button>
        </div>
      </div>
      <Split
        side="bottom"
        share={36}
        main={
          <>
            <Tracks
              {...{ recording, address, query, outline, navigator, brush, selection, onEmpty }}
            />
            {selection ? (
              <SelectionBar {...{ recording, address, matches, navigator, selection }} />
            ) : (
              <Hint hasStates={!!scheduling} />
            )}
          </>
        }
        pane={pane}
      />
    </div>
  );
}
