import type { Slices, ThreadState, Track } from 'perf-data/analysis';
import type { Span } from '../../state/recording.js';
import { columns, fillBox, label, type Pen } from '../../widgets/canvas.js';
import { hueOf } from '../../widgets/palette.js';
import { GUTTER, KIND_NAMES, type Lane, ownerOf } from './layout.js';
import type { Scale } from './spans.js';

/** A track as the worker last drew it. It is stretched to the view until the next arrives. */
export interface Picture {
  readonly span: Span;
  readonly width: number;
  readonly content: Uint32Array | Slices;
}

export const STATES: readonly ThreadState[] = [
  'running',
  'runnable',
  'blocked',
  'sleeping',
  'unknown',
];

function colorOf({ palette }: Pen, kind: Track['kind'], name: string, number: number): string {
  if (kind === 'lost') return palette.lost;
  if (kind === 'states') return palette[name as ThreadState];
  return palette.tint(hueOf(number));
}

export function drawLane(
  pen: Pen,
  scale: Scale,
  { track, height }: Lane,
  y: number,
  { span, width, content }: Picture,
  labels: readonly string[],
): void {
  const perPixel = (span[1] - span[0]) / width;
  if (content instanceof Uint32Array) {
    const left = scale.left + (span[0] - scale.span[0]) / scale.perPixel;
    const most = Math.max(2, ...content);
    const place = { left, step: perPixel / scale.perPixel, bottom: y + height - 1, most };
    columns(pen, content, pen.palette.density, { ...place, height: height - 3 });
    return;
  }
  const colors = new Map<string, string>();
  for (let i = 0; i < content.length; i++) {
    const name = labels[content.label[i]];
    const left = scale.x(span[0] + content.left[i] * perPixel);
    const room = scale.x(span[0] + content.right[i] * perPixel) - left;
    const color = colors.get(name) ?? colorOf(pen, track.kind, name, content.label[i]);
    colors.set(name, color);
    // A pixel that its intervals barely fill is drawn shorter, so that a busy stretch stands out.
    const tall = Math.round((height - 2) * (room > 1.5 ? 1 : 0.4 + 0.6 * content.fill[i]));
    fillBox(pen, color, left, y + height - 1 - tall, room > 4 ? room - 1 : room, tall);
    const start = Math.max(left, scale.left) + 3;
    if (content.count[i] === 1)
      label(pen, name, [start, y + height / 2 + 0.5], left + room - start - 3);
  }
}

export function drawLaneName(pen: Pen, lane: Lane, y: number, isSelected: boolean): void {
  const { palette, context } = pen;
  const { track, height, isFirst, startsSection } = lane;
  const kind = KIND_NAMES[track.kind];
  const kindLeft = GUTTER - 8 - context.measureText(kind).width;
  const middle = y + height / 2 + 0.5;
  if (isSelected) fillBox(pen, palette.accent, 0, y, 3, height);
  label(pen, kind, [kindLeft, middle], GUTTER, palette.muted);
  if (!isFirst) return;
  label(pen, ownerOf(track), [10, middle], kindLeft - 16);
  fillBox(pen, startsSection ? palette.rule : palette.line, 0, y - 3, pen.width, 1);
}
