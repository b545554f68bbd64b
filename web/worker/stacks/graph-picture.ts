import { type Flame, ROOT } from './flame.js';
import { CROWD, type Marks, Painter, type Picture, type Window } from './picture.js';

const CALLER_FADING = 0.6;

/** The flame graph in which `zoomed` fills the width. */
export function graphPicture(
  flame: Flame,
  marks: Marks,
  window: Window,
  zoomed: number,
  isHeaviestFirst: boolean,
): Picture {
  const { total } = flame.weights;
  const painter = new Painter(flame, marks, window, [0, total(zoomed)]);
  for (const node of [ROOT, ...flame.lineage(zoomed)].slice(0, -1)) {
    painter.add(node, flame.row(node), 0, total(zoomed), CALLER_FADING);
  }
  let rows = 0;
  const waiting: [node: number, start: number][] = [[zoomed, 0]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, start] = next;
    const row = flame.row(node);
    painter.add(node, row, start, start + total(node));
    rows = Math.max(rows, row + 2);

    // Calls that are too narrow still show as one box, or they would look like self weight.
    let [crowdStart, at] = [start, start];
    const endCrowd = (): void => {
      if (at - crowdStart >= painter.perPixel) painter.add(CROWD, row + 1, crowdStart, at);
    };
    for (const child of flame.children(node, isHeaviestFirst)) {
      if (total(child) >= painter.perPixel) {
        endCrowd();
        waiting.push([child, at]);
        crowdStart = at + total(child);
      }
      at += total(child);
    }
    endCrowd();
  }
  return painter.finish(rows);
}
