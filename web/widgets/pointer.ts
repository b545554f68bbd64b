import type { RefObject } from 'preact';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Where an event is, from the element's corner. */
export function pointIn(element: RefObject<HTMLElement | null>, event: MouseEvent): Point {
  const { left, top } = (element.current as HTMLElement).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

export interface Drag {
  move(event: PointerEvent): void;
  end?(event: PointerEvent): void;
  /** For a press that did not move. */
  click?(event: PointerEvent): void;
}

const SLACK = 3;

/** Follows the pointer from a press of the main button to its release. */
export function followDrag(press: PointerEvent, drag: Drag): void {
  if (press.button !== 0) return;
  const target = press.currentTarget as HTMLElement;
  const finished = new AbortController();
  const options = { signal: finished.signal };
  let hasMoved = false;

  function move(event: PointerEvent): void {
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK;
    if (hasMoved) drag.move(event);
  }
  function release(event: PointerEvent): void {
    finished.abort();
    if (hasMoved) drag.end?.(event);
    else drag.click?.(event);
  }

  target.setPointerCapture(press.pointerId);
  target.addEventListener('pointermove', move, options);
  target.addEventListener('pointerup', release, options);
  target.addEventListener('pointercancel', release, options);
}

/** Wheels report pixels, lines or pages. */
export function wheelPixels(event: WheelEvent): Point {
  const unit = [1, 20, 400][event.deltaMode];
  return { x: event.deltaX * unit, y: event.deltaY * unit };
}
