// Draws a tree as an SVG flame graph. It has no script, link or font of its own, so it looks the
// same in a page, in an <img> and after a tracker has stripped it.
import { inert } from '../../base/inert.js';

/** How a box is filled and outlined. */
interface Look {
  readonly fill: string;
  /** An inlined call has italic text and a dashed outline. */
  readonly isInline?: boolean;
}

export interface Frame extends Look {
  readonly name: string;
  /** Follows the name in the box, and is kept when the name is cut short. */
  readonly suffix?: string;
  /** Follows the name when the pointer is over the box. */
  readonly details: string;
}

export type LegendEntry = readonly [label: string, fills: readonly string[]];

export interface Picture {
  readonly title: string;
  /** Lines below the title, which say what a width means. */
  readonly captions: readonly string[];
  /** The weight of the full width. */
  readonly whole: number;
  /** The sum of the nodes' own weights. It is less than `whole` if light nodes were left out. */
  readonly listed: number;
  /** Depth first, each node followed by its descendants. */
  readonly depths: Uint32Array;
  readonly weights: Float64Array;
  /** Is called only for the nodes that are drawn, and with -1 for the box below them all. */
  frame(node: number): Frame;
  /** Only the entries whose fills are drawn are listed. */
  readonly legend: readonly LegendEntry[];
}

const WIDTH = 1200;
const MARGIN = 10;
const INNER_WIDTH = WIDTH - 2 * MARGIN;
const ROW = 16;
const LINE = 18;
/** That of common monospaced fonts at 11 pixels, rounded up. */
const CHARACTER_WIDTH = 6.7;
const NARROWEST = 1;
/** A node with a smaller share is never drawn, so a tree need not have it. */
export const LEAST_PERCENT: number = (100 * NARROWEST) / INNER_WIDTH;
/** Narrower boxes rise at most this many rows above all the wider ones. */
const SPIKE_WIDTH = 12;
const SPIKE_ROWS = 5;
const MOST_BOXES = 2000;
const MOST_ROWS = 200;
const LONGEST_NAME = 200;

export const sumOf = (weights: Float64Array): number =>
  weights.reduce((sum: number, weight: number): number => sum + weight, 0);

interface Box {
  readonly node: number;
  readonly row: number;
  readonly x: number;
  readonly width: number;
}

/** Characters that are markup, or that XML does not allow even as references. */
const SPECIAL = /[&<>\ufffe\uffff\p{Cs}]/gu;
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const escaped = (text: string): string =>
  text.replace(SPECIAL, (character: string): string => ENTITIES[character] ?? '\ufffd');

/** East Asian characters and emoji take about two columns. */
const columnsOf = (character: string): number =>
  character > '\u10ff' && character !== '…' ? 2 : 1;

/** Makes `text` inert, and ends it with an ellipsis if it is wider than `columns`. */
function fitted(text: string, columns: number): string {
  let kept = '';
  let used = 0;
  const whole = inert(text.slice(0, 2 * columns + 2));
  for (const character of whole) {
    used += columnsOf(character);
    if (used > columns) return `${kept}…`;
    if (used < columns) kept += character;
  }
  return whole;
}

/** A name that is too long loses its outer scopes first, since `std::__de…` tells nothing. */
function labelOf(name: string, columns: number): string {
  let start = 0;
  let depth = 0;
  for (let at = 0; at < name.length && name.length - start + Math.sign(start) > columns; at++) {
    depth += Number('<([{'.includes(name[at])) - Number('>)]}'.includes(name[at]));
    if (depth === 0 && name.startsWith('::', at) && at + 2 < name.length) start = at + 2;
  }
  const rest = name.slice(start);
  return fitted(start && rest.length < columns ? `…${rest}` : rest, columns);
}

/** Every box that is wide enough to see, in the order of the nodes. */
function visibleBoxes(
  { depths, weights, whole, listed }: Picture,
  omit: (width: number) => void,
): Box[] {
  // Sums of scaled weights differ in their last digits.
  if (listed < whole * (1 - 1e-12)) omit(NARROWEST);
  const starts = [0];
  const boxes: Box[] = [];
  for (let node = 0; node < depths.length; node++) {
    const depth = depths[node];
    const width = (weights[node] * INNER_WIDTH) / whole || 0;
    const x = starts[depth];
    starts[depth] += width;
    starts[depth + 1] = x;
    if (width >= NARROWEST && depth <= MOST_ROWS) boxes.push({ node, row: depth + 1, x, width });
    else if (depth <= MOST_ROWS) omit(width);
  }
  return boxes;
}

/** The boxes to draw, and the sentence on the rest. No box is kept without the one below it. */
function layOut(picture: Picture): { boxes: Box[]; rows: number; omitted: string[] } {
  let widestOmitted = 0;
  const omit = (width: number): void => {
    widestOmitted = Math.max(widestOmitted, width);
  };
  const visible = visibleBoxes(picture, omit);
  // One deep stack must not make a tall picture that is nearly empty.
  let top = 0;
  for (const { row, width } of visible) if (width >= SPIKE_WIDTH) top = Math.max(top, row);
  top = Math.min(top + SPIKE_ROWS, MOST_ROWS);
  const boxes = visible.filter(({ row }: Box): boolean => row <= top);
  const isTooDeep = boxes.length < visible.length;
  boxes.sort((a: Box, b: Box): number => b.width - a.width || a.row - b.row);
  omit(boxes.splice(MOST_BOXES)[0]?.width ?? 0);
  boxes.push({ node: -1, row: 0, x: 0, width: INNER_WIDTH });
  boxes.sort((a: Box, b: Box): number => a.node - b.node);
  const share = Math.ceil((10_000 * widestOmitted) / INNER_WIDTH) / 100;
  const reasons = [share && `of ${share}% or less`, isTooDeep && `above row ${top}`].filter(
    Boolean,
  );
  return {
    boxes,
    rows: 1 + Math.max(...boxes.map(({ row }: Box): number => row)),
    omitted: reasons.length ? [`Frames ${reasons.join(' and frames ')} are not drawn.`] : [],
  };
}

const pixels = (length: number): number => Math.round(length * 10) / 10;

function rectangle(x: number, y: number, width: number, { fill, isInline }: Look): string {
  const outline =
    isInline && width > 4 ? ' stroke="#555" stroke-width=".6" stroke-dasharray="2"' : '';
  return `<rect x="${pixels(x)}" y="${y}" width="${pixels(width)}" height="${ROW - 1}" fill="${fill}"${outline}/>`;
}

function text(x: number, y: number, content: string, attributes: string = ''): string {
  return `<text x="${pixels(x)}" y="${y}"${attributes}>${escaped(content)}</text>`;
}

const slant = ({ isInline }: Look): string => (isInline ? ' font-style="italic"' : '');

function boxOf({ x, width }: Box, y: number, frame: Frame): string {
  const { name, suffix = '', details } = frame;
  const columns = Math.floor((width - 5) / CHARACTER_WIDTH);
  const end = columns - suffix.length >= 6 ? suffix : '';
  const label = columns < 3 ? '' : labelOf(name, columns - end.length) + end;
  const title = escaped(
    `${fitted(name, LONGEST_NAME)}\n${details
      .split('\n')
      .map((line: string): string => fitted(line, LONGEST_NAME))
      .join('\n')}`,
  );
  // A gap keeps neighbours of one colour apart.
  const shape = rectangle(MARGIN + x, y, width > 2 ? width - 0.7 : width, frame);
  return `<g><title>${title}</title>${shape}${label && text(MARGIN + x + 3, y + 11, label, slant(frame))}</g>`;
}

function legendOf({ legend }: Picture, frames: Frame[], y: number): string[] {
  const used = new Set(frames.map(({ fill }: Frame): string => fill));
  const entries = legend.flatMap(([label, fills]: LegendEntry): [string, Look][] =>
    fills.some((fill: string): boolean => used.has(fill)) ? [[label, { fill: fills[0] }]] : [],
  );
  if (frames.some(({ isInline }: Frame): unknown => isInline)) {
    entries.push(['inlined', { fill: '#fff', isInline: true }]);
  }
  let x = MARGIN;
  return entries.map(([label, look]: [string, Look]): string => {
    const entry = rectangle(x, y, 20, look) + text(x + 25, y + 11, label, slant(look));
    x += 45 + label.length * CHARACTER_WIDTH;
    return entry;
  });
}

export function drawFlameGraph(picture: Picture): string {
  const { boxes, rows, omitted } = layOut(picture);
  const captions = [...picture.captions, ...omitted];
  const bottom = 40 + captions.length * LINE + rows * ROW;
  const height = bottom + ROW + 2 * MARGIN;
  const frames = boxes.map(({ node }: Box): Frame => picture.frame(node));
  const columns = Math.floor(INNER_WIDTH / CHARACTER_WIDTH);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="11">`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    text(
      MARGIN,
      23,
      fitted(picture.title, Math.floor((columns * 11) / 15)),
      ' font-size="15" font-weight="bold"',
    ),
    ...captions.map((line: string, i: number): string =>
      text(MARGIN, 43 + i * LINE, fitted(line, columns), ' fill="#444"'),
    ),
    ...boxes.map((box: Box, i: number): string =>
      boxOf(box, bottom - (box.row + 1) * ROW, frames[i]),
    ),
    ...legendOf(picture, frames.slice(1), bottom + MARGIN),
    '</svg>\n',
  ].join('\n');
}
