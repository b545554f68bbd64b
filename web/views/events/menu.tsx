import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clamp } from '../../text/numbers.js';
import { handleKey } from '../../widgets/keys.js';
import type { Point } from '../../widgets/pointer.js';
import type { Action } from './actions.js';

interface Props {
  /** Where its corner goes in the window, if it has room there. */
  at: Point;
  actions: readonly Action[];
  onClose(): void;
}

/** A menu that holds the focus, and closes when it loses it. */
export function Menu({ at, actions, onClose }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const menu = (): HTMLElement => element.current as HTMLElement;
  const items = (): HTMLElement[] => [...menu().querySelectorAll('button')];

  useLayoutEffect((): void => {
    const { style, offsetWidth, offsetHeight } = menu();
    style.left = `${clamp(at.x, 0, innerWidth - offsetWidth)}px`;
    style.top = `${clamp(at.y, 0, innerHeight - offsetHeight)}px`;
    items()[0]?.focus();
  }, [at, actions.length]);

  function move(steps: number): void {
    const all = items();
    all.at((all.indexOf(document.activeElement as HTMLElement) + steps) % all.length)?.focus();
  }
  const keys = {
    ArrowDown: (): void => move(1),
    ArrowUp: (): void => move(-1),
    Home: (): void => items()[0]?.focus(),
    End: (): void => items().at(-1)?.focus(),
    Escape: onClose,
    Tab: onClose,
  };
  function onFocusOut({ relatedTarget }: FocusEvent): void {
    if (!element.current?.contains(relatedTarget as Node)) onClose();
  }
  function item({ title, shortcut, run }: Action): JSX.Element {
    function onClick(): void {
      onClose();
      run();
    }
    return (
      <button key={title} type="button" role="menuitem" tabIndex={-1} onClick={onClick}>
        <span class="one-line">{title}</span> <kbd class="muted">{shortcut}</kbd>
      </button>
    );
  }
  return (
    <div
      ref={element}
      class="popup actions-menu"
      role="menu"
      aria-label="Actions"
      onFocusOut={onFocusOut}
      onMouseDown={(event: MouseEvent): void => event.preventDefault()}
      onKeyDown={(event: KeyboardEvent): void => handleKey(event, keys)}
    >
      {actions.map(item)}
    </div>
  );
}
