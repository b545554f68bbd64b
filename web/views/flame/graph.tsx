import type { HTMLAttributes, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { navigate } from '../../state/address.js';
import { claimSecondClick } from '../../widgets/pointer.js';
import { useSize } from '../../widgets/use-size.js';
import type { Picture, Window } from '../../worker/stacks/picture.js';
import { BoxCanvas, type FindBox } from './box-canvas.js';
import { SelectionBar } from './box-facts.js';
import { UNZOOMED } from './choices.js';
import { placeOf, type Stage } from './stage.js';

/** Enter zooms to the selected box, and Escape shows all. */
export function zoomKeys({ inTurn }: Stage): Record<'Enter' | 'Escape', () => void> {
  return {
    Enter: (): void =>
      inTurn((): void => navigate({ zoom: placeOf().frame || placeOf().zoom, frame: '' })),
    Escape: (): void => inTurn((): void => navigate({ ...UNZOOMED, function: '' })),
  };
}

export function Graph({ stage }: { stage: Stage }): JSX.Element {
  const { recording, address, inTurn } = stage;
  const element = useRef<HTMLDivElement>(null);
  const paint = (window: Window): Promise<Picture> =>
    recording.stacks.boxes.graph(window, address.zoom, address.boxes === 'heaviest');
  const handlers = (findBox: FindBox): HTMLAttributes<HTMLDivElement> => ({
    onClick(event: MouseEvent): void {
      const finding = findBox(event);
      claimSecondClick(event);
      inTurn(async (): Promise<void> => {
        const box = await finding;
        if (box) navigate({ zoom: box.path, frame: '', function: '' });
      });
    },
  });
  return (
    <div class="column">
      <BoxCanvas
        {...{ stage, element, paint, handlers }}
        size={useSize(element)}
        label="Flame graph. The arrows select a function, Enter zooms to it, and Escape shows all."
        inputs={[address.zoom, address.boxes]}
        keys={zoomKeys(stage)}
      />
      <SelectionBar stage={stage} />
    </div>
  );
}
