import type { JSX } from 'preact';
import { navigate } from '../../state/address.js';
import { equals, isOwnedBy, NO_RANGE } from '../../state/filter.js';
import { showInEvents } from '../../state/jump.js';
import type { ViewProps } from '../../state/recording.js';
import { onClock } from '../../text/time.js';
import { Button, SignButton } from '../../widgets/button.js';
import { Facts } from '../../widgets/facts.js';
import { MATCHING, type RowFacts } from '../../worker/timeline/rows.js';
import type { Selection } from '../../worker/timeline/selection.js';
import { intervalFacts, rowFacts, titleOf } from './describe.js';
import { isPinned, togglePin } from './folding.js';
import type { Navigator } from './navigator.js';

interface Props extends Pick<ViewProps, 'recording' | 'address' | 'matches'> {
  navigator: Navigator;
  selection: Selection;
}

/** The filter for the events of a row's thread, process or CPU. */
export function conditionOf({ thread, process, cpu }: RowFacts): string {
  const owner = thread ?? process;
  if (owner) return isOwnedBy(owner);
  return cpu === undefined ? '' : equals('$cpu', cpu);
}

/** What is selected on the timeline, and where to go from it. */
export function SelectionBar(props: Props): JSX.Element {
  const { recording, address, navigator, selection } = props;
  const { interval } = selection;
  const isMatching = selection.row.id === MATCHING;
  const row = isMatching ? { ...selection.row, count: props.matches.value } : selection.row;
  const filter = isMatching ? {} : { event: '', where: conditionOf(row) };

  /** The range stays, unless it would hide what is selected. */
  function showEvents(): void {
    const time = interval?.start ?? address.at;
    const { from = 0n, to } = address;
    const isHidden =
      time !== undefined && (time + BigInt(interval?.duration ?? 0) < from || time > (to ?? time));
    const change = { ...filter, ...(isHidden && NO_RANGE), sort: '' };
    showInEvents(recording, time ?? onClock(navigator.span[0], recording), change);
  }

  /** A run's first sample is at the end of its first period, so its start is left out. */
  function showFlame(): void {
    const range = interval && {
      from: interval.start + BigInt(interval.start > (recording.origin ?? 0n)),
      to: interval.start + BigInt(interval.duration),
    };
    const where = interval?.thread ? isOwnedBy(interval.thread) : conditionOf(row);
    navigate({ view: 'flame', event: '', where, ...range });
  }

  const hasSamples = interval
    ? interval.kind === 'sampled'
    : recording.mayHaveStacks && !!conditionOf(row);
  return (
    <div class="selection-bar timeline-bar">
      <div class="said" role="status">
        <strong>{titleOf(row, interval)}</strong>
        <Facts facts={interval ? intervalFacts(interval, props) : rowFacts(row)} />
      </div>
      {interval && (
        <Button onClick={(): Promise<void> => navigator.mark()}>Filter to this time</Button>
      )}
      {hasSamples && <Button onClick={showFlame}>Show stacks</Button>}
      <Button onClick={showEvents}>Show events</Button>
      <Button onClick={(): void => togglePin(row.id)}>
        {isPinned(address, row.id) ? 'Unpin' : 'Pin'}
      </Button>
      <SignButton sign="×" label="Deselect" onClick={(): void => navigator.deselect()} />
    </div>
  );
}
