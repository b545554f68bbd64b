import { useLayoutEffect, useState } from 'preact/hooks';
import { dropped } from '../loading/dropped.js';
import type { Loader } from '../loading/loader.js';

/** What a drop would do. */
export type Zone = 'open' | 'compare';

/** The share of the page's height, from the top, in which a drop opens. shell.css has it too. */
const OPENING_SHARE = 0.75;

/** Makes the whole page accept dropped files. Returns the zone that files are being dragged over. */
export function useDrop(loader: Loader): Zone | undefined {
  const [zone, setZone] = useState<Zone>();
  useLayoutEffect((): void => {
    // Moving between elements enters the next before it leaves the last.
    let entered: EventTarget | null = null;
    function onDrag(event: DragEvent): void {
      const { type, target, dataTransfer, clientY } = event;
      if (!dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (type === 'dragenter') entered = target;
      const canCompare = loader.state.value.opened?.recording.mayHaveStacks;
      const over = canCompare && clientY > innerHeight * OPENING_SHARE ? 'compare' : 'open';
      const isOver = type !== 'drop' && !(type === 'dragleave' && target === entered);
      setZone(isOver ? over : undefined);
      if (type !== 'drop') return;
      if (over === 'compare') loader.compareWith(dropped(dataTransfer));
      else loader.take(dropped(dataTransfer));
    }
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, onDrag);
    }
  }, [loader]);
  return zone;
}
