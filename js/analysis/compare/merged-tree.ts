// Merges the stacks of two recordings into one tree, from the roots down. The stacks that pass
// through a node are a linked list, which their next functions split into those of its children.
import { type NoiseTest, Weights } from './noise.js';
import { HIDDEN, type JoinedStacks } from './stacks.js';
import type { ComparedNodes } from './types.js';

type Column = Uint8Array | Int32Array | Uint32Array | Float64Array;

const NONE = -1;

/** Splits lists of stacks, and keeps the parts that have yet to become nodes. */
class Branches {
  /** Each is its parent node, its function and its first stack. The last is the next. */
  readonly pending: number[] = [];
  /** The next stack in the same list. */
  readonly next: Int32Array;
  /** Where each stack's next frame is. */
  readonly at: Uint32Array;
  readonly #stacks: JoinedStacks;
  readonly #least: number;
  /** For each function, the list that is being made and its weight. */
  readonly #heads: Int32Array;
  readonly #weights: Float64Array;

  constructor(stacks: JoinedStacks, functionCount: number, least: number) {
    this.#stacks = stacks;
    this.#least = least;
    this.next = new Int32Array(stacks.length).map((_: number, stack: number): number => stack - 1);
    this.at = stacks.start.slice();
    this.#heads = new Int32Array(functionCount).fill(NONE);
    this.#weights = new Float64Array(functionCount);
  }

  split(first: number, parent: number): void {
    const { frames, end, period } = this.#stacks;
    const { next, at } = this;
    const [heads, weights] = [this.#heads, this.#weights];
    const called: number[] = [];
    for (let stack = first, after = NONE; stack !== NONE; stack = after) {
      after = next[stack];
      if (at[stack] === end[stack]) continue;
      while (frames[at[stack]] === HIDDEN) at[stack]++;
      const callee = frames[at[stack]++] >>> 1;
      if (heads[callee] === NONE) called.push(callee);
      next[stack] = heads[callee];
      heads[callee] = stack;
      weights[callee] += period[stack];
    }
    const kept = called.filter((callee: number): boolean => weights[callee] >= this.#least);
    for (const callee of kept.sort((a: number, b: number): number => b - a)) {
      this.pending.push(parent, callee, heads[callee]);
    }
    for (const callee of called) {
      heads[callee] = NONE;
      weights[callee] = 0;
    }
  }
}

function newNodes(length: number): ComparedNodes {
  return {
    length,
    function: new Uint32Array(length),
    parent: new Int32Array(length),
    depth: new Uint32Array(length),
    isInline: new Uint8Array(length),
    isNoise: new Uint8Array(length),
    oldSelf: new Float64Array(length),
    newSelf: new Float64Array(length),
    oldTotal: new Float64Array(length),
    newTotal: new Float64Array(length),
  };
}

export const noNodes = (): ComparedNodes => newNodes(0);

/** One depth has at most `1 / share` nodes, and every node has a frame of its own. */
function mostNodes({ start, end, frames }: JoinedStacks, share: number): number {
  let longest = 0;
  for (let stack = 0; stack < start.length; stack++) {
    longest = Math.max(longest, end[stack] - start[stack]);
  }
  return share > 1 ? 0 : Math.min(frames.length, Math.ceil(longest / share) || 0);
}

/**
 * Makes the nodes that have at least `share` of both recordings' periods together. `ranks` gives
 * each function's number in the result, and `testOf` the test for so many nodes.
 */
export function mergeStacks(
  stacks: JoinedStacks,
  ranks: Uint32Array,
  share: number,
  testOf: (figures: number) => NoiseTest,
): ComparedNodes {
  const whole = stacks.period.reduce((sum: number, period: number): number => sum + period, 0);
  const capacity = mostNodes(stacks, whole || share > 1 ? share : 0);
  if (capacity === 0) return noNodes();
  const nodes = newNodes(capacity);
  const [old, latest] = [new Weights(capacity), new Weights(capacity)];
  const branches = new Branches(stacks, ranks.length, share * whole);
  const { pending, next, at } = branches;
  branches.split(stacks.length - 1, NONE);
  let length = 0;
  for (; pending.length; length++) {
    const first = pending.pop() as number;
    nodes.function[length] = ranks[pending.pop() as number];
    const parent = pending.pop() as number;
    nodes.parent[length] = parent;
    nodes.depth[length] = parent === NONE ? 0 : nodes.depth[parent] + 1;
    let newest = first;
    for (let stack = first; stack !== NONE; stack = next[stack]) {
      const isNew = stack >= stacks.firstNew;
      const period = stacks.period[stack];
      (isNew ? latest : old).add(length, stacks.samples[stack], period);
      if (at[stack] === stacks.end[stack])
        (isNew ? nodes.newSelf : nodes.oldSelf)[length] += period;
      newest = Math.max(newest, stack);
    }
    nodes.isInline[length] = stacks.frames[at[newest] - 1] & 1;
    branches.split(first, length);
  }
  const test = testOf(length);
  for (let node = 0; node < length; node++) {
    nodes.isNoise[node] = Number(test.isNoise(old.at(node), latest.at(node)));
  }
  const { length: _, ...columns } = { ...nodes, oldTotal: old.period, newTotal: latest.period };
  const used = Object.entries(columns).map(([name, column]: [string, Column]): [string, Column] => [
    name,
    column.subarray(0, length),
  ]);
  return { ...nodes, ...Object.fromEntries(used), length };
}
