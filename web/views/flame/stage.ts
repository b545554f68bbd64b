import { useMemo } from 'preact/hooks';
import { type Address, address } from '../../state/address.js';
import type { Recording } from '../../state/recording.js';
import { type Answer, useAnswer } from '../../state/use-answer.js';
import type { Place, PlacedBox } from '../../worker/stacks/boxes.js';
import { keyOf } from '../../worker/stacks/paths.js';
import type { Shown } from '../../worker/stacks/question.js';
import type { Measure } from './function-text.js';

/** What every part of the view is drawn from. */
export interface Stage<Tree extends Shown = Shown> {
  readonly recording: Recording;
  readonly address: Address;
  readonly shown: Tree & Measure & { readonly inverted?: boolean };
  readonly place: Answer<{ zoomed: PlacedBox; selected: PlacedBox }>;
  /** The key of the function that was chosen in a table, or else of the selected box's. */
  readonly subject: string | undefined;
  /** Each key waits for the worker, and the next must start from where it leads. */
  inTurn(action: () => unknown): void;
}

export function isChart({ shape, old, new: latest, stacks }: Address): boolean {
  return shape === 'chart' && !old && !latest && stacks !== 'inverted';
}

/** The chart has every stack, whatever the graph is zoomed to. */
export function placeOf(given: Address = address.value): Place {
  const { zoom, frame } = given;
  return isChart(given) ? { zoom: '', frame: frame || zoom } : { zoom, frame };
}

function queue(): Stage['inTurn'] {
  let last: Promise<unknown> = Promise.resolve();
  return (action: () => unknown): void => {
    last = last.then(action).catch(reportError);
  };
}

export function useStage<Tree extends Shown>(
  given: Pick<Stage<Tree>, 'recording' | 'address' | 'shown'>,
): Stage<Tree> {
  const { recording, address, shown } = given;
  const { zoom, frame } = placeOf(address);
  const place: Stage['place'] = useAnswer(
    (): Promise<{ zoomed: PlacedBox; selected: PlacedBox }> =>
      recording.stacks.boxes.place({ zoom, frame }),
    [shown.flame, zoom, frame],
  );
  const code = place.value?.selected.code;
  const subject = address.function || (code && !code.isThread ? keyOf(code) : undefined);
  return { recording, address, shown, place, subject, inTurn: useMemo(queue, []) };
}
