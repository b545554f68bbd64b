// What the tooltip and the bar below the picture say of a box.
import { formatGrowth } from 'perf-data/analysis';
import type { ComponentChildren, JSX } from 'preact';
import { navigate } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { formatShare } from '../../text/numbers.js';
import { Button } from '../../widgets/button.js';
import { type Fact, Facts } from '../../widgets/facts.js';
import type { Box } from '../../worker/stacks/boxes.js';
import { UNZOOMED } from './choices.js';
import { hottestLine, placeOfNamesake, weightText } from './function-text.js';
import type { Stage } from './stage.js';

/** A tooltip with a longer name would not fit the window. */
const LONGEST_NAME = 1000;

function weightFacts({ shown, place }: Stage, { total, self, change, row }: Box): Fact[] {
  if (change) {
    const growth = formatGrowth(change.old, change.new);
    return [
      ['Old', weightText(change.old, shown)],
      ['New', weightText(change.new, shown)],
      ['Change', change.isNoise ? `${growth}, within noise` : growth],
    ];
  }
  const amount = (part: number): string =>
    `${weightText(part, shown)} (${formatShare(part, shown.whole)} of all)`;
  const zoomed = place.value?.zoomed;
  const isBelowZoom = zoomed && zoomed.row > 0 && row > zoomed.row;
  return [
    ['Total', amount(total)],
    ['Of the zoomed box', isBelowZoom && formatShare(total, zoomed.total)],
    ['Self', !shown.inverted && self > 0 && amount(self)],
  ];
}

function factsOf(stage: Stage, box: Box): Fact[] {
  const { code } = box;
  return [
    ...weightFacts(stage, box),
    ['Binary', code && (placeOfNamesake(code) ?? code.binary)],
    ['Hottest line', code && hottestLine(code)],
    ['Meaning', code?.isCut && 'These stacks stop before their outermost callers'],
  ];
}

export function BoxFacts(props: { stage: Stage; box: Box; first: readonly Fact[] }): JSX.Element {
  const { stage, box, first } = props;
  const fullName = box.code?.fullName ?? '';
  const name = fullName.length > LONGEST_NAME ? `${fullName.slice(0, LONGEST_NAME)}…` : fullName;
  return (
    <>
      <strong>{visible(box.name)}</strong>
      <Facts facts={[...first, ...factsOf(stage, box), ['Full name', name]]} />
    </>
  );
}

export function SelectionBar(props: { stage: Stage; children?: ComponentChildren }): JSX.Element {
  const { stage, children } = props;
  const { selected, zoomed } = stage.place.value ?? {};
  return (
    <div class="selection-bar" role="status" aria-busy={stage.place.isPending}>
      {selected && (
        <>
          <strong title={visible(selected.code?.fullName ?? '')}>{visible(selected.name)}</strong>
          <Facts facts={factsOf(stage, selected)} />
        </>
      )}
      {zoomed?.path && <Button onClick={(): void => navigate(UNZOOMED)}>Show all</Button>}
      {children}
    </div>
  );
}
