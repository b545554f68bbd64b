import type { CallNodes, CallTree, Comparison, ProfileFunction } from 'perf-data/analysis';
import { markInlined } from '../../views/flame/function-text.js';

/** The box that stands for every stack. */
export const ROOT = -1;

/** What a profile's functions and a comparison's have in common. */
export type Code = Pick<ProfileFunction, 'name' | 'isKernel'> & Partial<ProfileFunction>;

export type Weight = 'period' | 'samples';

export interface NodeChange {
  readonly old: number;
  readonly new: number;
  readonly isNoise: boolean;
}

interface Weights {
  total(node: number): number;
  self(node: number): number;
  /** Only a comparison has it. */
  change?(node: number): NodeChange;
}

type Nodes = Pick<CallNodes, 'length' | 'function' | 'parent' | 'depth' | 'isInline'>;

let made = 0;

/** A call tree to walk about in. Nodes are depth first, so a subtree is a run of them. */
export class Flame {
  /** A node's number means something only together with this. */
  readonly id = ++made;
  readonly functions: readonly Code[];
  readonly weights: Weights;
  /** The nodes whose children the call tree's table lists. */
  readonly opened = new Map<number, boolean>();
  readonly #nodes: Nodes;
  /** The node after each one's descendants. */
  readonly #ends: Uint32Array;

  constructor(functions: readonly Code[], nodes: Nodes, weights: Weights) {
    const { length, parent } = nodes;
    this.functions = functions;
    this.weights = weights;
    this.#nodes = nodes;
    this.#ends = new Uint32Array(length);
    for (let node = length - 1; node >= 0; node--) {
      this.#ends[node] ||= node + 1;
      if (parent[node] !== ROOT) this.#ends[parent[node]] ||= this.#ends[node];
    }
  }

  end(node: number): number {
    return node === ROOT ? this.#nodes.length : this.#ends[node];
  }

  row(node: number): number {
    return node === ROOT ? 0 : this.#nodes.depth[node] + 1;
  }

  parent(node: number): number {
    return node === ROOT ? ROOT : this.#nodes.parent[node];
  }

  function(node: number): Code | undefined {
    return node === ROOT ? undefined : this.functions[this.#nodes.function[node]];
  }

  isInline(node: number): boolean {
    return this.#nodes.isInline[node] === 1;
  }

  /** The nodes from a root down to this one. */
  lineage(node: number): number[] {
    const nodes = [];
    for (let at = node; at !== ROOT; at = this.parent(at)) nodes.push(at);
    return nodes.reverse();
  }

  /** Siblings are in the order of their names, so any overload of a node's function is next to it. */
  name(node: number): string {
    const code = this.function(node);
    if (!code) return 'all';
    const isOverload = (other: number): boolean =>
      this.parent(other) === this.parent(node) &&
      this.function(other) !== code &&
      this.function(other)?.name === code.name;
    const hasOverload =
      code.distinctName && (isOverload(this.end(node)) || isOverload(this.#before(node)));
    return markInlined((hasOverload && code.distinctName) || code.name, this.isInline(node));
  }

  /** The node's previous sibling, or its parent if it is the first child. */
  #before(node: number): number {
    let other = node - 1;
    while (this.row(other) > this.row(node)) other = this.parent(other);
    return other;
  }

  children(node: number, isHeaviestFirst: boolean): number[] {
    const { total } = this.weights;
    const found = [];
    for (let child = node + 1; child < this.end(node); child = this.end(child)) found.push(child);
    return isHeaviestFirst
      ? found.sort((a: number, b: number): number => total(b) - total(a))
      : found;
  }

  /** The weight of the boxes of these functions, without those that lie below another. */
  weightOf(functions: ReadonlySet<Code | undefined>): number {
    const isChosen = this.functions.map((code: Code): boolean => functions.has(code));
    let sum = 0;
    for (let node = 0; node < this.#nodes.length; ) {
      const isMatch = isChosen[this.#nodes.function[node]];
      if (isMatch) sum += this.weights.total(node);
      node = isMatch ? this.end(node) : node + 1;
    }
    return sum;
  }
}

export function flameOfTree(tree: CallTree, weight: Weight): Flame {
  const { totalSamples, totalPeriod, selfSamples, selfPeriod } = tree.nodes;
  const [total, self] =
    weight === 'samples' ? [totalSamples, selfSamples] : [totalPeriod, selfPeriod];
  return new Flame(tree.functions, tree.nodes, {
    total: (node: number): number => (node === ROOT ? tree[weight] : total[node]),
    self: (node: number): number => (node === ROOT ? 0 : self[node]),
  });
}

/** A box is as wide as its old and new weights together, so that code which is gone shows too. */
export function flameOfComparison({ functions, nodes, profile }: Comparison): Flame {
  const whole = profile ?? { old: 0, new: 0, isNoise: true };
  const { oldTotal, newTotal, oldSelf, newSelf, isNoise } = nodes;
  return new Flame(functions, nodes, {
    total: (node: number): number =>
      node === ROOT ? whole.old + whole.new : oldTotal[node] + newTotal[node],
    self: (node: number): number => (node === ROOT ? 0 : oldSelf[node] + newSelf[node]),
    change: (node: number): NodeChange =>
      node === ROOT
        ? whole
        : { old: oldTotal[node], new: newTotal[node], isNoise: isNoise[node] === 1 },
  });
}
