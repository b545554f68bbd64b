// The part of the timeline that the page draws.
import type { Viewport } from 'perf-data/analysis';
import { clamp } from '../../text/numbers.js';
import type { Lane, Layout } from './layout.js';
import type { Picture } from './pictures.js';
import type { RowFacts, Rows } from './rows.js';

/** Where the page is scrolled to, and how that should follow a change of the list. */
export interface Window {
  readonly top: number;
  readonly height: number;
  /** The first of these rows that is still shown stays this far below the window's top. */
  readonly anchors: readonly { readonly id: number; readonly y: number }[];
  /** A row to scroll to. */
  readonly reveal?: number;
}

export interface Sheet {
  readonly viewport: Viewport;
  /** Where to scroll to, and the height of the whole list. */
  readonly top: number;
  readonly height: number;
  /** The pinned rows above this height do not scroll. */
  readonly fixedHeight: number;
  readonly emptyCount: number;
  readonly lanes: readonly Lane[];
  /** The rows that explain the selection. Their tops are from the top of their own strip. */
  readonly related: readonly Lane[];
  readonly pictures: ReadonlyMap<number, Picture>;
}

/** Rows this far out of the window are drawn too, so that scrolling finds them ready. */
const MARGIN = 240;
/** The share of the window that pinned rows may keep. */
const MOST_FIXED = 0.5;
/** The room that is left beside a row that has been scrolled to. */
const CONTEXT = 44;

function anchored(layout: Layout, { top, anchors }: Window): number {
  for (const { id, y } of anchors) {
    const index = layout.ids.indexOf(id);
    if (index >= layout.pinnedCount) return layout.laneAt(index).top - y;
  }
  return top;
}

/** A row that is near the window is brought just inside it, and any other to its middle. */
function revealed(lane: Lane, top: number, height: number, fixedHeight: number): number {
  const [least, most] = [lane.top + lane.height - height, lane.top - fixedHeight];
  if (top >= least && top <= most) return top;
  const isNear = top > least - height / 2 && top < most + height / 2;
  const context = Math.min(CONTEXT, (most - least) / 2);
  return isNear ? clamp(top, least + context, most - context) : (least + most) / 2;
}

export function lanesIn(
  layout: Layout,
  window: Window,
): Pick<Sheet, 'top' | 'fixedHeight' | 'lanes'> {
  const fixedCount = Math.min(layout.pinnedCount, layout.indexAt(window.height * MOST_FIXED));
  const lanes = Array.from(
    { length: fixedCount },
    (_: unknown, i: number): Lane => layout.laneAt(i),
  );
  const last = lanes.at(-1);
  const fixedHeight = last ? last.top + last.height : 0;
  let top = anchored(layout, window);
  const index = window.reveal === undefined ? -1 : layout.ids.indexOf(window.reveal);
  if (index >= fixedCount) top = revealed(layout.laneAt(index), top, window.height, fixedHeight);
  top = Math.round(clamp(top, 0, Math.max(0, layout.height - window.height)));
  const end = Math.min(layout.indexAt(top + window.height + MARGIN) + 1, layout.ids.length);
  for (let i = Math.max(fixedCount, layout.indexAt(top - MARGIN)); i < end; i++) {
    lanes.push(layout.laneAt(i));
  }
  return { top, fixedHeight, lanes };
}

export const RELATED_HEIGHT = 22;

export function relatedLanes(rows: Rows, ids: readonly number[]): Lane[] {
  return ids
    .flatMap((id: number): RowFacts | [] => rows.factsOf(id) ?? [])
    .map(
      (row: RowFacts, i: number): Lane => ({
        ...row,
        ...{
          top: i * RELATED_HEIGHT + 2,
          height: RELATED_HEIGHT - 2,
          isFirst: true,
          isPinned: false,
        },
      }),
    );
}
