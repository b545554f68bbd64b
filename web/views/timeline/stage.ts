import type { Lane } from '../../worker/timeline/layout.js';
import { RELATED_HEIGHT, type Sheet } from '../../worker/timeline/sheet.js';

/** The width of the tracks' names, and the height of the ruler. */
export const GUTTER = 220;
export const RULER = 24;
/** The width of the pin at the right of a name. */
export const PIN = 20;

/** The line and the gap above the related rows. */
const DOCK_EDGE = 8;

export function dockHeight(rows: number): number {
  return rows && rows * RELATED_HEIGHT + DOCK_EDGE + 4;
}

/** A row, and its top on the canvas. */
export interface Placing {
  readonly lane: Lane;
  readonly y: number;
}

/** A strip of the canvas, outside which its rows are not drawn. */
export interface Band {
  readonly top: number;
  readonly bottom: number;
  readonly placings: readonly Placing[];
}

/** The canvas from top to bottom: the pinned rows, those that scroll, and the related ones. */
export class Stage {
  readonly pinned: Band;
  readonly scrolled: Band;
  readonly related: Band;

  constructor(sheet: Sheet, scrollTop: number, height: number) {
    const fixedEnd = RULER + sheet.fixedHeight;
    const listEnd = Math.round(RULER + sheet.height - scrollTop + DOCK_EDGE);
    const dock = dockHeight(sheet.related.length);
    const dockTop = dock ? Math.min(listEnd, height - dock) : height;
    function band(top: number, bottom: number, lanes: readonly Lane[], offset: number): Band {
      const placings = lanes
        .map((lane: Lane): Placing => ({ lane, y: Math.round(lane.top + offset) }))
        .filter(({ lane, y }: Placing): boolean => y + lane.height > top && y < bottom);
      return { top, bottom, placings };
    }
    this.pinned = band(RULER, fixedEnd, sheet.lanes, RULER);
    const rest = sheet.lanes.slice(this.pinned.placings.length);
    this.scrolled = band(fixedEnd, dockTop, rest, RULER - scrollTop);
    this.related = band(dockTop, dockTop + dock, sheet.related, dockTop + DOCK_EDGE);
  }

  get bands(): Band[] {
    return [this.scrolled, this.pinned, this.related];
  }

  laneAt(y: number): Lane | undefined {
    const band = this.bands.find(({ top, bottom }: Band): boolean => y >= top && y < bottom);
    return band?.placings.find(
      (placing: Placing): boolean => y >= placing.y && y < placing.y + placing.lane.height,
    )?.lane;
  }

  /** Where a row is in sight, preferring its place among the related ones. */
  placingOf(id: number | undefined): Placing | undefined {
    return this.bands
      .flatMap(({ placings }: Band): readonly Placing[] => placings)
      .findLast(({ lane }: Placing): boolean => lane.id === id);
  }
}
