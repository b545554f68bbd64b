import type { ThreadState } from 'perf-data/analysis';
import type { Span } from '../../state/recording.js';
import { columns, fillBox, label, type Pen } from '../../widgets/canvas.js';
import { hueOf } from '../../widgets/palette.js';
import type { Lane } from '../../worker/timeline/layout.js';
import type { Boxes, Graph, Picture } from '../../worker/timeline/pictures.js';
import { KIND_NAMES } from './describe.js';
import type { Scale } from './spans.js';
import { GUTTER, PIN, type Placing } from './stage.js';

/** The view that the worker last drew. Its pictures are stretched to the next until that arrives. */
export interface Drawn {
  readonly span: Span;
  readonly width: number;
}

export const STATES: readonly ThreadState[] = [
  'running',
  'runnable',
  'blocked',
  'sleeping',
  'unknown',
];

function colorOf({ palette }: Pen, kind: Lane['kind'], name: string, number: number): string {
  if (kind === 'lost') return palette.lost;
  if (kind === 'states') return palette[name as ThreadState];
  return palette.tint(hueOf(number));
}

function drawGraph(
  pen: Pen,
  scale: Scale,
  { lane, y }: Placing,
  { span }: Drawn,
  graph: Graph,
): void {
  const { unit, values, full } = graph;
  columns(pen, values, unit === 'cpus' ? pen.palette.running : pen.palette.density, {
    left: scale.left + (span[0] - scale.span[0]) / scale.perPixel,
    step: (span[1] - span[0]) / values.length / scale.perPixel,
    bottom: y + lane.height - 1,
    height: lane.height - 3,
    most: Math.max(full, ...values),
  });
}

function drawBoxes(
  pen: Pen,
  scale: Scale,
  { lane, y }: Placing,
  { span, width }: Drawn,
  boxes: Boxes,
  namesLeft: number,
): void {
  const { kind, height } = lane;
  const perPixel = (span[1] - span[0]) / width;
  const colors = new Map<number, string>();
  for (const [number, name] of boxes.names) colors.set(number, colorOf(pen, kind, name, number));
  let inked: number | undefined;
  for (let i = 0; i < boxes.length; i++) {
    const left = scale.x(span[0] + boxes.left[i] * perPixel);
    const room = scale.x(span[0] + boxes.right[i] * perPixel) - left;
    // Setting a colour costs more than filling a rectangle.
    if (inked !== boxes.label[i]) pen.context.fillStyle = colors.get(boxes.label[i]) as string;
    inked = boxes.label[i];
    // A pixel that its intervals barely fill is drawn shorter, so that a busy stretch stands out.
    const fill = room > 1.5 ? 1 : Math.min(1, boxes.fill[i] / boxes.full);
    const tall = Math.round((height - 2) * (0.25 + 0.75 * fill));
    pen.context.fillRect(left, y + height - 1 - tall, room > 4 ? room - 1 : room, tall);
    if (boxes.count[i] > 1 || room <= 4) continue;
    const start = Math.max(left, namesLeft) + 3;
    label(
      pen,
      boxes.names.get(inked) as string,
      [start, y + height / 2 + 0.5],
      left + room - start - 3,
    );
    inked = undefined;
  }
}

/** No slice's name begins left of `namesLeft`. */
export function drawLane(
  pen: Pen,
  scale: Scale,
  placing: Placing,
  drawn: Drawn,
  picture: Picture,
  namesLeft: number,
): void {
  if ('values' in picture) drawGraph(pen, scale, placing, drawn, picture);
  else drawBoxes(pen, scale, placing, drawn, picture, namesLeft);
}

function drawChevron({ context, palette }: Pen, x: number, y: number, isOpen: boolean): void {
  context.strokeStyle = palette.muted;
  context.lineWidth = 1.5;
  context.stroke(new Path2D(isOpen ? `M${x - 4} ${y - 2}l4 4 4-4` : `M${x - 2} ${y - 4}l4 4-4 4`));
}

function drawPin({ context }: Pen, x: number, y: number, color: string): void {
  context.fillStyle = color;
  context.fill(new Path2D(`M${x - 3} ${y - 6}h6v1l-1 1v3l2 2v1h-3.5v4h-1v-4h-3.5v-1l2-2v-3l-1-1z`));
}

export interface Marks {
  readonly isSelected: boolean;
  readonly isPointed: boolean;
  /** Whether the row above has the same owner and kind, and so has said them. */
  readonly isLikeLast: boolean;
  /** Whether it is among the rows of its section, below that heading. */
  readonly isInList: boolean;
}

export function drawLaneName(pen: Pen, { lane, y }: Placing, marks: Marks): void {
  const { palette, context } = pen;
  const { height, isFirst, isOpen } = lane;
  const isHeading = isOpen !== undefined;
  const middle = y + height / 2 + 0.5;
  const aside = (isHeading ? lane.note : KIND_NAMES[lane.kind]) ?? '';
  const asideLeft = GUTTER - PIN - context.measureText(aside).width;
  const isIndented = marks.isInList && lane.section !== undefined;
  const left = isHeading || isIndented ? 22 : 10;
  if (marks.isSelected) fillBox(pen, palette.accent, 0, y, 3, height);
  if (!marks.isLikeLast) label(pen, aside, [asideLeft, middle], GUTTER, palette.muted);
  if (lane.isPinned || marks.isPointed) {
    drawPin(pen, GUTTER - PIN / 2, middle, lane.isPinned ? palette.accent : palette.muted);
  }
  // The heading of a disk has just named it.
  if (!isFirst || (isIndented && !lane.thread && lane.cpu === undefined)) return;
  if (isHeading) {
    drawChevron(pen, 12, middle, isOpen);
    context.font = `600 ${palette.font}`;
  }
  label(pen, lane.owner, [left, middle], asideLeft - left - 6);
  context.font = palette.font;
  fillBox(pen, palette.line, isHeading ? 0 : left, isHeading ? y : y - 2, pen.width, 1);
}
