import { fillBox, label, outline, type Pen } from '../../widgets/canvas.js';
import { Field, Fill, type Label, type Picture } from '../../worker/stacks/picture.js';

export const ROW = 20;

const SCOPE = /^…?\w+::/;
const INLINED_ENDING = / \(inlined\)$/;

export interface Scene {
  readonly picture: Picture;
  /** What fills the width. While the user pans, it is ahead of the picture's own. */
  readonly span: Picture['span'];
  readonly selected: number | undefined;
  readonly scrollTop: number;
}

function colorOf({ palette }: Pen, fill: number): string {
  if (fill >= 0) return palette.tint(fill);
  if (fill === Fill.match) return palette.match;
  return fill === Fill.unknown ? palette.unknown : palette.dimmed;
}

/** Namespaces are given up first, since `…lower_bound` says more than `std::_Rb_tr…`. */
function textThatFits({ context }: Pen, { growth, name }: Label, room: number): string {
  const fits = (text: string): boolean => context.measureText(growth + text).width <= room;
  if (fits(name)) return growth + name;
  // The italics still say that it is inlined.
  let text = name.replace(INLINED_ENDING, '');
  while (SCOPE.test(text) && !fits(text)) text = text.replace(SCOPE, '…');
  return growth + (fits(text) ? text : text.replace(/^…/, ''));
}

function drawHeadings(pen: Pen, { picture, scrollTop }: Scene): void {
  for (const [row, name] of picture.headings) {
    // A thread's heading stays at the top until the next one covers it.
    const y = Math.max(0, Math.round(row * ROW - scrollTop));
    fillBox(pen, pen.palette.raised, 0, y, pen.width, ROW - 1);
    label(pen, name, [12, y + ROW / 2], pen.width, pen.palette.muted);
  }
}

export function drawPicture(pen: Pen, scene: Scene): void {
  const { picture, span, selected, scrollTop } = scene;
  const { context, palette } = pen;
  const { boxes, labels } = picture;
  const scale = pen.width / (span[1] - span[0]);
  const outlined: [number, number, number, number][] = [];
  for (let at = 0; at < boxes.length; at += Field.size) {
    const y = Math.round(boxes[at + Field.row] * ROW - scrollTop);
    const x = Math.max(0, (boxes[at + Field.start] - span[0]) * scale);
    const room = Math.min(pen.width, (boxes[at + Field.end] - span[0]) * scale) - x;
    if (y < -ROW || y > pen.height || !(room > 0)) continue;
    const width = room > 3 ? room - 1 : room;
    context.globalAlpha = boxes[at + Field.strength];
    fillBox(pen, colorOf(pen, boxes[at + Field.fill]), x, y, width, ROW - 1);
    if (boxes[at + Field.node] === selected) outlined.push([x + 1, y + 1, width - 2, ROW - 3]);
    const name = labels.get(at);
    if (!name) continue;
    context.globalAlpha = 1;
    if (name.isInline) context.font = `italic ${palette.font}`;
    label(pen, textThatFits(pen, name, width - 7), [x + 4, y + ROW / 2], width - 7);
    if (name.isInline) context.font = palette.font;
  }
  context.globalAlpha = 1;
  for (const box of outlined) outline(pen, ...box);
  drawHeadings(pen, scene);
}

/** A box of a picture. */
export interface Hit {
  readonly flame: number;
  readonly node: number;
  readonly span: Picture['span'];
}

export function boxAt({ boxes, flame }: Picture, row: number, position: number): Hit | undefined {
  for (let at = 0; at < boxes.length; at += Field.size) {
    const [start, end] = [boxes[at + Field.start], boxes[at + Field.end]];
    if (boxes[at + Field.row] === row && start <= position && position < end)
      return { flame, node: boxes[at + Field.node], span: [start, end] };
  }
  return undefined;
}
