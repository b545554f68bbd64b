// The ruler and the brushed range, which the timeline and the strip above every view share.
import type { Address } from '../../state/address.js';
import type { Span } from '../../state/recording.js';
import { formatDuration } from '../../text/numbers.js';
import { formatTime, onClock, sinceOrigin, type TimeBase } from '../../text/time.js';
import { fillBox, label, type Pen } from '../../widgets/canvas.js';
import type { Scale } from './spans.js';

const TICK_SPACING = 130;

function stepAbove(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return power * ([1, 2, 5].find((digit: number): boolean => digit * power >= least) ?? 10);
}

/** Lines from top to bottom at round times, with those times centred on `y`. */
export function drawTicks(
  pen: Pen,
  scale: Scale,
  y: number,
  base: TimeBase,
  clock: Address['clock'],
): void {
  const step = BigInt(stepAbove(scale.perPixel * TICK_SPACING));
  const places = Math.max(0, 10 - String(step).length);
  const offsets = { relative: -(base.origin ?? 0n), clock: 0n, wall: base.wallOffset };
  const offset = offsets[clock] ?? offsets.relative;
  const [from, to] = [onClock(scale.span[0], base), onClock(scale.span[1], base)];
  for (let time = from - ((from + offset) % step); time <= to; time += step) {
    if (time < from) continue;
    const x = Math.round(scale.x(sinceOrigin(time, base)));
    const [date, timeOfDay] = formatTime(time, base, clock, places).split(' ');
    const text = timeOfDay ?? `${date} s`;
    fillBox(pen, pen.palette.line, x, 0, 1, pen.height);
    if (x + 4 + pen.context.measureText(text).width > pen.width) continue;
    label(pen, text, [x + 4, y], TICK_SPACING, pen.palette.muted);
  }
}

/** Fades all but the range, and writes its length at the top. */
export function drawBrush(pen: Pen, scale: Scale, [from, to]: Span): void {
  const { palette, context, height } = pen;
  const [left, right] = [scale.x(from), scale.x(to)];
  fillBox(pen, palette.shade, scale.left, 0, Math.max(0, left - scale.left), height);
  fillBox(pen, palette.shade, right, 0, pen.width - right + 4, height);
  if (to < scale.span[0] || from > scale.span[1]) return;
  for (const x of [left, right]) fillBox(pen, palette.accent, Math.round(x), 0, 1, height);
  const text = formatDuration(to - from);
  const width = context.measureText(text).width + 10;
  const x = Math.max(scale.left, Math.min((left + right - width) / 2, pen.width - width));
  fillBox(pen, palette.accent, x, 0, width, 16);
  label(pen, text, [x + 5, 8.5], width, palette.surface);
}
