// The outline of the selected slice, the wait that belongs to it, and the arrow from its waker.
import type { Interval } from 'perf-data/analysis';
import { sinceOrigin, type TimeBase } from '../../text/time.js';
import { fillBox, outline, type Pen } from '../../widgets/canvas.js';
import type { Selection } from '../../worker/timeline/selection.js';
import type { Scale } from './spans.js';
import type { Band, Placing, Stage } from './stage.js';

function edgesOf({ start, duration }: Interval, scale: Scale, base: TimeBase): [number, number] {
  const from = sinceOrigin(start, base);
  return [scale.x(from), scale.x(from + duration)];
}

/** Marks the selection on one band's rows. */
export function drawSelected(
  pen: Pen,
  scale: Scale,
  base: TimeBase,
  band: Band,
  { row, at, interval }: Selection,
): void {
  const placing = band.placings.find(({ lane }: Placing): boolean => lane.id === row.id);
  if (!placing || at === undefined) return;
  const moment = scale.x(sinceOrigin(at, base));
  const [left, right] = interval ? edgesOf(interval, scale, base) : [moment, moment];
  outline(pen, left, placing.y + 1, right - left, placing.lane.height - 2);
}

/**
 * Fades the related rows outside the wait, so that what is left is what happened during it. `redraw`
 * is given the wait's left edge, so that a slice which began earlier has its name in the clear.
 */
export function drawWait(
  pen: Pen,
  scale: Scale,
  base: TimeBase,
  { top, bottom }: Band,
  wait: Interval,
  redraw: (left: number) => void,
): void {
  const { context, palette } = pen;
  const [left, right] = edgesOf(wait, scale, base);
  context.save();
  context.globalAlpha = 0.55;
  fillBox(pen, palette.surface, scale.left, top, pen.width, bottom - top);
  context.globalAlpha = 1;
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  redraw(Math.max(left, scale.left));
  context.restore();
}

export function drawArrow(
  pen: Pen,
  scale: Scale,
  base: TimeBase,
  stage: Stage,
  selection: Selection,
): void {
  const { wait, waitPlace, waker } = selection;
  const [from, to] = [stage.placingOf(waker?.place?.track), stage.placingOf(waitPlace?.track)];
  if (!wait || !from || !to || from === to) return;
  const [x] = edgesOf(wait, scale, base);
  if (x < scale.left || x > pen.width) return;
  const way = Math.sign(to.y - from.y);
  const tail = from.y + from.lane.height / 2;
  const tip = to.y + to.lane.height / 2 - way * 3;
  const arrow = new Path2D(`M${x} ${tip}l-4.5 ${-8 * way}h3.75V${tail}h1.5V${tip - 8 * way}h3.75z`);
  const dot = new Path2D();
  dot.arc(x, tail, 3.5, 0, 2 * Math.PI);
  const { context, palette } = pen;
  context.strokeStyle = palette.surface;
  context.lineWidth = 2;
  context.fillStyle = palette.text;
  for (const shape of [arrow, dot]) context.stroke(shape);
  for (const shape of [arrow, dot]) context.fill(shape);
}
