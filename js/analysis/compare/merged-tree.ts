// Merges two call trees whose functions have been matched.
import type { CallNodes } from '../call-tree-types.js';
import type { Placement } from './matching.js';
import type { Both } from './sides.js';

/** The shape of the merged tree, as in `ComparedNodes`. */
export interface MergedTree {
  readonly length: number;
  readonly function: Uint32Array;
  readonly parent: Int32Array;
  readonly depth: Uint32Array;
  readonly isInline: Uint8Array;
}

/** Gives `items` in the order of their keys, which are below `limit`. Equal ones keep their order. */
function sortedBy(items: Int32Array, keyOf: (item: number) => number, limit: number): Int32Array {
  const starts = new Uint32Array(limit + 1);
  for (const item of items) starts[keyOf(item) + 1]++;
  for (let key = 1; key < limit; key++) starts[key] += starts[key - 1];
  const sorted = new Int32Array(items.length);
  for (const item of items) sorted[starts[keyOf(item)]++] = item;
  return sorted;
}

/** Nodes in the order in which they were first met, so that a parent is before its children. */
class Union {
  length = 0;
  readonly function: Uint32Array;
  readonly parent: Int32Array;
  readonly isInline: Uint8Array;
  /** A hash table of node numbers plus one. A `Map` is several times slower, and has a size limit. */
  readonly #slots: Int32Array;
  readonly #shift: number;

  constructor(capacity: number) {
    this.function = new Uint32Array(capacity);
    this.parent = new Int32Array(capacity);
    this.isInline = new Uint8Array(capacity);
    this.#shift = Math.clz32(capacity + 1) - 1;
    this.#slots = new Int32Array(2 ** (32 - this.#shift));
  }

  #child(parent: number, label: number): number {
    const slots = this.#slots;
    let slot = Math.imul(Math.imul(parent, 0x85ebca6b) + label, 0x9e3779b1) >>> this.#shift;
    for (; slots[slot]; slot = (slot + 1) & (slots.length - 1)) {
      const node = slots[slot] - 1;
      if (this.parent[node] === parent && this.function[node] === label) return node;
    }
    this.parent[this.length] = parent;
    this.function[this.length] = label;
    slots[slot] = ++this.length;
    return this.length - 1;
  }

  /** Gives the node that each of `nodes` became. */
  add(nodes: CallNodes, { positions, hidesInlined }: Placement, isFlat: boolean): Int32Array {
    const targets = new Int32Array(nodes.length);
    for (let node = 0; node < nodes.length; node++) {
      const parent = nodes.parent[node] < 0 ? -1 : targets[nodes.parent[node]];
      const row = nodes.function[node];
      if (nodes.isInline[node] && hidesInlined[row] && parent >= 0) {
        targets[node] = parent;
      } else {
        targets[node] = this.#child(isFlat ? -1 : parent, positions[row]);
        this.isInline[targets[node]] = nodes.isInline[node];
      }
    }
    return targets;
  }

  /** Each node's position in a depth-first walk that takes siblings in the order of their functions. */
  places(functionCount: number): Int32Array {
    const { length, parent } = this;
    const sizes = new Int32Array(length).fill(1);
    for (let node = length - 1; node >= 0; node--) {
      if (parent[node] >= 0) sizes[parent[node]] += sizes[node];
    }
    const all = new Int32Array(length).map((_: number, node: number): number => node);
    // A node first gets its distance from its parent, and then its parent's place is added.
    const places = new Int32Array(length);
    const taken = new Int32Array(length + 1);
    for (const node of sortedBy(
      all,
      (item: number): number => this.function[item],
      functionCount,
    )) {
      places[node] = taken[parent[node] + 1];
      taken[parent[node] + 1] += sizes[node];
    }
    for (let node = 0; node < length; node++) {
      if (parent[node] >= 0) places[node] += places[parent[node]] + 1;
    }
    return places;
  }
}

/**
 * `targets` has, for each node of the two trees, the merged node that takes its self weight.
 * With `isFlat`, every function is a root.
 */
export function mergeTrees(
  trees: Both<CallNodes>,
  placements: Both<Placement>,
  functionCount: number,
  isFlat: boolean,
): MergedTree & { targets: Both<Int32Array> } {
  const union = new Union(trees[0].length + trees[1].length);
  const targets = [
    union.add(trees[0], placements[0], isFlat),
    union.add(trees[1], placements[1], isFlat),
  ] as const;
  const places = union.places(functionCount);
  const { length } = union;
  const merged = {
    length,
    function: new Uint32Array(length),
    parent: new Int32Array(length),
    depth: new Uint32Array(length),
    isInline: new Uint8Array(length),
    targets,
  };
  for (let node = 0; node < length; node++) {
    const place = places[node];
    const parent = union.parent[node] < 0 ? -1 : places[union.parent[node]];
    merged.function[place] = union.function[node];
    merged.isInline[place] = union.isInline[node];
    merged.parent[place] = parent;
    merged.depth[place] = parent < 0 ? 0 : merged.depth[parent] + 1;
  }
  for (const ofTree of targets) {
    for (let node = 0; node < ofTree.length; node++) ofTree[node] = places[ofTree[node]];
  }
  return merged;
}
