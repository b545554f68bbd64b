import type { ComponentChild, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../text/numbers.js';
import { handleKey } from './keys.js';
import { followDrag } from './pointer.js';

interface Props {
  /** Where the second pane is. */
  side: 'right' | 'bottom';
  /** The second pane's share in percent, until the user moves the divider. */
  share: number;
  main: ComponentChild;
  /** Without it the first pane has all the room. */
  pane: ComponentChild;
}

/** Two panes, and a divider that the pointer or the arrow keys move. */
export function Split({ side, share: initialShare, main, pane }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [share, setShare] = useState(initialShare);
  useLayoutEffect((): void => setShare(initialShare), [initialShare]);
  const resize = (percent: number): void => setShare(clamp(percent, 15, 80));
  const grow = (): void => resize(share + 5);
  const shrink = (): void => resize(share - 5);

  function move({ clientX, clientY }: PointerEvent): void {
    const { right, bottom, width, height } = (
      element.current as HTMLElement
    ).getBoundingClientRect();
    resize(100 * (side === 'right' ? (right - clientX) / width : (bottom - clientY) / height));
  }

  const keys = { ArrowLeft: grow, ArrowUp: grow, ArrowRight: shrink, ArrowDown: shrink };
  return (
    <div ref={element} class={`split ${side}`}>
      <div class="split-main">{main}</div>
      {pane && (
        <>
          <hr
            tabIndex={0}
            aria-label="Size of the pane"
            aria-orientation={side === 'right' ? 'vertical' : 'horizontal'}
            aria-valuenow={Math.round(share)}
            onPointerDown={(event: PointerEvent): void => followDrag(event, { move })}
            onKeyDown={(event: KeyboardEvent): void => handleKey(event, keys)}
          />
          <div class="split-pane" style={{ flexBasis: `${share}%` }}>
            {pane}
          </div>
        </>
      )}
    </div>
  );
}
