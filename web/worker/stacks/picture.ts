// The boxes that are in view, which are all that the page is given of a tree.
import { formatGrowth } from 'perf-data/analysis';
import { scatter } from '../../widgets/palette.js';
import type { Code, Flame } from './flame.js';

/** The places of a box's numbers in a picture. */
export const Field = { node: 0, row: 1, start: 2, end: 3, fill: 4, strength: 5, size: 6 } as const;

/** A fill from 0 up is a hue. */
export const Fill = { dimmed: -1, unknown: -2, match: -3 } as const;

/** The node of a box that stands for many, each too narrow to draw. */
export const CROWD = -2;

/** The part of a graph or chart that is wanted. */
export interface Window {
  readonly width: number;
  readonly firstRow: number;
  readonly endRow: number;
}

export interface Label {
  /** In a comparison, how much the box grew, and a space. */
  readonly growth: string;
  readonly name: string;
  readonly isInline: boolean;
}

export interface Picture {
  readonly flame: number;
  /** The weights or times at its left and right edges. */
  readonly span: readonly [number, number];
  /** How many rows there are, in view or not. */
  readonly rows: number;
  readonly boxes: Float64Array;
  /** By a box's place in `boxes`. Only those with room for a label have one. */
  readonly labels: ReadonlyMap<number, Label>;
  /** The name of the thread that begins at each of these rows. */
  readonly headings: ReadonlyMap<number, string>;
}

export type Marks = ReadonlySet<Code | undefined> | undefined;

const HUES = { user: 4, kernel: 195, spread: 36, cut: 275, more: 2, less: 212 };
const INLINED_STRENGTH = 0.65;
const LABEL_PIXELS = 24;

/** Collects the boxes of one picture. */
export class Painter {
  readonly headings = new Map<number, string>();
  /** How much weight or time a pixel stands for. */
  readonly perPixel: number;
  readonly #flame: Flame;
  readonly #marks: Marks;
  readonly #window: Window;
  readonly #span: Picture['span'];
  readonly #numbers: number[] = [];
  readonly #labels = new Map<number, Label>();

  constructor(flame: Flame, marks: Marks, window: Window, span: Picture['span']) {
    this.#flame = flame;
    this.#marks = marks;
    this.#window = window;
    this.#span = span;
    this.perPixel = (span[1] - span[0]) / Math.max(1, window.width);
  }

  /** Warm for user code and cool for the kernel's, or else red for more and blue for less. */
  #lookOf(node: number): [fill: number, strength: number] {
    const code = this.#flame.function(node);
    const change = this.#flame.weights.change?.(node);
    const strength = this.#flame.isInline(node) ? INLINED_STRENGTH : 1;
    if (this.#marks) return [this.#marks.has(code) ? Fill.match : Fill.dimmed, strength];
    if (code?.isCut) return [HUES.cut, 1];
    if (change && !change.isNoise) {
      const ratio = Math.max(change.old, change.new) / Math.min(change.old, change.new);
      const hue = change.new > change.old ? HUES.more : HUES.less;
      return [hue, ratio >= 3 ? 1 : ratio >= 1.5 ? 0.7 : 0.4];
    }
    if (change || !code || code.isThread) return [Fill.dimmed, 1];
    if (!code.hasSymbol) return [Fill.unknown, 1];
    const hue = (code.isKernel ? HUES.kernel : HUES.user) + HUES.spread * scatter(code.name);
    return [Math.round(hue), strength];
  }

  add(node: number, row: number, start: number, end: number, fading: number = 1): void {
    if (row < this.#window.firstRow || row >= this.#window.endRow) return;
    const [fill, strength] = node === CROWD ? [Fill.dimmed, 0.6] : this.#lookOf(node);
    if (node !== CROWD && end - start >= LABEL_PIXELS * this.perPixel) {
      const change = this.#flame.weights.change?.(node);
      const growth = change && !change.isNoise ? `${formatGrowth(change.old, change.new)} ` : '';
      const name = this.#flame.name(node);
      this.#labels.set(this.#numbers.length, {
        growth,
        name,
        isInline: this.#flame.isInline(node),
      });
    }
    this.#numbers.push(node, row, start, end, fill, strength * fading);
  }

  finish(rows: number): Picture {
    const boxes = Float64Array.from(this.#numbers);
    const { headings } = this;
    return { flame: this.#flame.id, span: this.#span, rows, boxes, labels: this.#labels, headings };
  }
}
