import type { Chart } from './chart.js';
import { type Code, type Flame, type NodeChange, ROOT } from './flame.js';
import { graphPicture } from './graph-picture.js';
import { nodeAtPath, pathOf, stepTo } from './paths.js';
import type { Marks, Picture, Window } from './picture.js';

/** All that the page says of one node. */
export interface Box {
  readonly node: number;
  readonly row: number;
  readonly name: string;
  readonly code: Code | undefined;
  readonly total: number;
  readonly self: number;
  readonly change: NodeChange | undefined;
}

export interface PlacedBox extends Box {
  readonly path: string;
}

/** As in the address. The box that is zoomed to is also the selected one, unless `frame` is given. */
export interface Place {
  readonly zoom: string;
  readonly frame: string;
}

export interface TreeRow extends Box {
  /** The row of its caller, or -1. */
  readonly parent: number;
  /** What its path has after its caller's. The first row has its whole path here. */
  readonly step: string;
  /** Absent if it calls nothing. */
  readonly isOpen: boolean | undefined;
  /** How many of its lightest callees have no row. */
  readonly unlisted: number;
  readonly isMarked: boolean;
}

export type Direction = 'up' | 'down' | 'left' | 'right';

const MOST_CALLEES = 200;
/** At first, a row is open if it has this share of the zoomed one. */
const OPEN_SHARE = 0.1;

/** Answers for the graph, the chart and the call tree of the stacks that the page shows. */
export class Boxes {
  readonly #flame: Flame;
  readonly #marks: Marks;
  readonly #chart: Chart | undefined;

  constructor(flame: Flame, marks: Marks, chart?: Chart) {
    this.#flame = flame;
    this.#marks = marks;
    this.#chart = chart;
  }

  #box(node: number): Box {
    const flame = this.#flame;
    const { total, self, change } = flame.weights;
    return {
      node,
      row: flame.row(node),
      name: flame.name(node),
      code: flame.function(node),
      total: total(node),
      self: self(node),
      change: change?.(node),
    };
  }

  #placed(node: number): PlacedBox {
    return { ...this.#box(node), path: pathOf(this.#flame, node) };
  }

  #nodesAt({ zoom, frame }: Place): [zoomed: number, selected: number] {
    return [nodeAtPath(this.#flame, zoom), nodeAtPath(this.#flame, frame || zoom)];
  }

  /** Gives nothing for a picture of a tree that has been replaced since. */
  describe(flame: number, node: number): PlacedBox | undefined {
    return flame === this.#flame.id ? this.#placed(node) : undefined;
  }

  place(place: Place): { zoomed: PlacedBox; selected: PlacedBox } {
    const [zoomed, selected] = this.#nodesAt(place);
    return { zoomed: this.#placed(zoomed), selected: this.#placed(selected) };
  }

  /** Selects a neighbour. One that lies outside the zoom is zoomed to. */
  move(place: Place, direction: Direction, isHeaviestFirst: boolean): Place {
    const flame = this.#flame;
    const [zoomed, node] = this.#nodesAt(place);
    function neighbour(): number | undefined {
      if (direction === 'up') return flame.parent(node);
      if (direction === 'down') return flame.children(node, true)[0];
      const siblings = node === ROOT ? [] : flame.children(flame.parent(node), isHeaviestFirst);
      return siblings[siblings.indexOf(node) + (direction === 'left' ? -1 : 1)];
    }
    const next = neighbour() ?? node;
    const path = pathOf(flame, next);
    const isInside = next >= zoomed && next < flame.end(zoomed);
    return isInside ? { zoom: place.zoom, frame: path } : { zoom: path, frame: '' };
  }

  graph(window: Window, zoom: string, isHeaviestFirst: boolean): Picture {
    const zoomed = nodeAtPath(this.#flame, zoom);
    return graphPicture(this.#flame, this.#marks, window, zoomed, isHeaviestFirst);
  }

  chart(window: Window, span: Picture['span']): Picture | undefined {
    return this.#chart?.picture(this.#marks, window, span);
  }

  setOpen(flame: number, node: number, isOpen: boolean): void {
    if (flame === this.#flame.id) this.#flame.opened.set(node, isOpen);
  }

  /** The call tree's rows, the heaviest first. It opens the selected node's callers. */
  rows(place: Place): TreeRow[] {
    const flame = this.#flame;
    const { total } = flame.weights;
    const [zoomed, selected] = this.#nodesAt(place);
    const lineage = new Set(flame.lineage(selected));
    for (const node of lineage) flame.opened.set(flame.parent(node), true);
    const rows: TreeRow[] = [];
    const waiting = [{ node: zoomed, parent: -1 }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { node, parent } = next;
      const isOpen = flame.opened.get(node) ?? total(node) >= OPEN_SHARE * total(zoomed);
      const callees = isOpen ? flame.children(node, true) : [];
      const listed = callees.filter(
        (callee: number, rank: number): boolean => rank < MOST_CALLEES || lineage.has(callee),
      );
      for (const callee of listed.toReversed()) waiting.push({ node: callee, parent: rows.length });
      rows.push({
        ...this.#box(node),
        parent,
        step: parent < 0 ? pathOf(flame, node) : stepTo(flame, node),
        isOpen: flame.end(node) > node + 1 ? isOpen : undefined,
        unlisted: callees.length - listed.length,
        isMarked: this.#marks?.has(flame.function(node)) === true,
      });
    }
    return rows;
  }
}
