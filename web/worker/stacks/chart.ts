import type { CallSequence, ProfileThread } from 'perf-data/analysis';
import { profileThreadName } from '../../views/flame/function-text.js';
import { type Flame, ROOT } from './flame.js';
import { type Marks, Painter, type Picture, type Window } from './picture.js';

type Span = Picture['span'];

/** One thread's run of the sequence, and the rows that it takes with its heading. */
interface Lane {
  readonly thread: number;
  readonly first: number;
  end: number;
  rows: number;
}

/** Stacks in time order, with a lane for each thread. Times are after the sequence's origin. */
export class Chart {
  readonly whole: Span;
  readonly #flame: Flame;
  readonly #sequence: CallSequence;
  readonly #threads: readonly ProfileThread[];
  readonly #lanes: Lane[] = [];

  constructor(flame: Flame, sequence: CallSequence, threads: readonly ProfileThread[]) {
    const { length, thread, node, start, end } = sequence;
    this.#flame = flame;
    this.#sequence = sequence;
    this.#threads = threads;
    let [from, to] = [Number.POSITIVE_INFINITY, 0];
    let lane: Lane | undefined;
    for (let at = 0; at < length; at++) {
      if (node[at] === ROOT) continue;
      if (lane?.thread !== thread[at]) {
        lane = { thread: thread[at], first: at, end: at, rows: 0 };
        this.#lanes.push(lane);
      }
      lane.end = at + 1;
      lane.rows = Math.max(lane.rows, flame.row(node[at]));
      from = Math.min(from, start[at]);
      to = Math.max(to, end[at]);
    }
    this.whole = [Math.min(from, to), to];
  }

  /** The first stack from `at` on that ends after `time`. */
  #after(at: number, end: number, time: number): number {
    let [low, high] = [at, end];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#sequence.end[middle] > time) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Neighbours share the boxes of the calls that they have in common. One stack stands for a pixel. */
  #paint(painter: Painter, lane: Lane, top: number, [from, to]: Span): void {
    const { start, end, node } = this.#sequence;
    const open: { node: number; start: number }[] = [];
    let edge = from;
    const closeFrom = (depth: number): void => {
      for (const [i, box] of open.splice(depth).entries()) {
        painter.add(box.node, top + 1 + depth + i, box.start, edge);
      }
    };
    let at = this.#after(lane.first, lane.end, from);
    for (; at < lane.end && start[at] < to; at = this.#after(at + 1, lane.end, edge)) {
      // The root is the thread's name, which the heading has.
      const calls = this.#flame.lineage(node[at]).slice(1);
      const isJoined = start[at] - edge < painter.perPixel;
      let shared = 0;
      while (isJoined && shared < calls.length && open[shared]?.node === calls[shared]) shared++;
      closeFrom(shared);
      const left = Math.max(edge, start[at]);
      for (const call of calls.slice(shared)) open.push({ node: call, start: left });
      edge = Math.min(to, Math.max(end[at], left + painter.perPixel));
      if (edge === to) break;
    }
    closeFrom(0);
  }

  /** Threads that have no stack in the span are left out. */
  picture(marks: Marks, window: Window, span: Span): Picture {
    const painter = new Painter(this.#flame, marks, window, span);
    let top = 0;
    for (const [index, lane] of this.#lanes.entries()) {
      const first = this.#after(lane.first, lane.end, span[0]);
      if (first === lane.end || this.#sequence.start[first] >= span[1]) continue;
      if (top < window.endRow && top + lane.rows > window.firstRow) {
        const rank =
          this.#lanes.length > 1 ? ` (thread ${index + 1} of ${this.#lanes.length})` : '';
        painter.headings.set(top, profileThreadName(this.#threads[lane.thread]) + rank);
        this.#paint(painter, lane, top, span);
      }
      top += lane.rows;
    }
    return painter.finish(top);
  }
}
