import type { Track } from 'perf-data/analysis';
import type { ComponentChild, JSX } from 'preact';
import { equals, NO_FILTER } from '../../state/filter.js';
import { showInEvents } from '../../state/jump.js';
import type { ViewProps } from '../../state/recording.js';
import { onClock } from '../../text/time.js';
import { Button } from '../../widgets/button.js';
import { Facts } from '../../widgets/facts.js';
import { intervalFacts, titleOf, trackFacts } from './describe.js';
import { MATCHING } from './layout.js';
import type { Navigator } from './navigator.js';

interface Props extends Pick<ViewProps, 'recording' | 'address'> {
  tracks: readonly Track[];
  navigator: Navigator;
  /** Shown while nothing is selected. */
  legend: ComponentChild;
}

function conditionOf({ thread, cpu }: Track): string {
  if (thread) return equals('$tid', thread.tid);
  return cpu === undefined ? '' : equals('$cpu', cpu);
}

/** What is selected on the timeline, and where to go from it. */
export function SelectionBar(props: Props): JSX.Element {
  const { recording, tracks, navigator } = props;
  const { selected } = navigator;
  const track = tracks.find(({ id }: Track): boolean => id === selected?.track);
  if (!selected || !track) {
    return (
      <div class="selection-bar muted" role="status">
        <span class="grow">
          Drag to filter by time. Ctrl+wheel or W and S zoom; Shift+drag or A and D pan.
        </span>
        <span class="legend">{props.legend}</span>
      </div>
    );
  }
  const { interval } = selected;
  const time = interval?.start ?? selected.time ?? onClock(navigator.span[0], recording);
  const showEvents = (): void =>
    showInEvents(
      recording,
      time,
      track.id === MATCHING.id ? {} : { ...NO_FILTER, where: conditionOf(track) },
    );
  return (
    <div class="selection-bar" role="status">
      <strong>{titleOf(track, interval)}</strong>
      <Facts facts={interval ? intervalFacts(interval, props) : trackFacts(track)} />
      {interval && <Button onClick={(): void => navigator.mark()}>Filter to this time</Button>}
      <Button onClick={showEvents}>Show events</Button>
    </div>
  );
}
