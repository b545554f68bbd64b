// Compares the call trees of one event.
import type { CallTree } from '../call-tree-types.js';
import { type MatchedFunction, matchFunctions } from './matching.js';
import { type MergedTree, mergeTrees } from './merged-tree.js';
import { NoiseTest, Weight } from './noise.js';
import type { Both } from './sides.js';
import type { ComparedNodes, Comparison, FunctionChange, WeightChange } from './types.js';

/** A `Weight` for each node or function, as columns. */
class Weights {
  readonly samples: Float64Array;
  readonly period: Float64Array;
  readonly squares: Float64Array;

  constructor(length: number) {
    this.samples = new Float64Array(length);
    this.period = new Float64Array(length);
    this.squares = new Float64Array(length);
  }

  addStack(to: number, samples: number, period: number): void {
    this.samples[to] += samples;
    this.period[to] += period;
    this.squares[to] += period ** 2 / samples;
  }

  add(to: number, source: Weights, from: number): void {
    this.samples[to] += source.samples[from];
    this.period[to] += source.period[from];
    this.squares[to] += source.squares[from];
  }

  at(index: number): Weight {
    return new Weight(this.samples[index], this.period[index], this.squares[index]);
  }
}

/** One recording's weights in the merged tree. */
interface Side {
  readonly whole: Weight;
  readonly nodeSelf: Float64Array;
  readonly nodeTotal: Weights;
  readonly self: Weights;
  readonly total: Weights;
}

/** 1 for each node whose function is not also one of its callers. */
function outermostCalls(merged: MergedTree, functionCount: number): Uint8Array {
  const isOutermost = new Uint8Array(merged.length);
  const open = new Uint32Array(functionCount);
  for (let node = 0; node < merged.length; node++) {
    for (let left = node - 1; left !== merged.parent[node]; left = merged.parent[left]) {
      open[merged.function[left]]--;
    }
    isOutermost[node] = Number(open[merged.function[node]]++ === 0);
  }
  return isOutermost;
}

function weigh(
  { nodes }: CallTree,
  targets: Int32Array,
  scale: number,
  merged: MergedTree,
  isOutermost: Uint8Array,
  functionCount: number,
): Side {
  const nodeTotal = new Weights(merged.length);
  const [self, total] = [new Weights(functionCount), new Weights(functionCount)];
  const whole = new Weights(1);
  for (let node = 0; node < nodes.length; node++) {
    const samples = nodes.selfSamples[node];
    if (!samples) continue;
    const period = nodes.selfPeriod[node] * scale;
    nodeTotal.addStack(targets[node], samples, period);
    self.addStack(merged.function[targets[node]], samples, period);
  }
  const nodeSelf = nodeTotal.period.slice();
  for (let node = merged.length - 1; node >= 0; node--) {
    if (merged.parent[node] < 0) whole.add(0, nodeTotal, node);
    else nodeTotal.add(merged.parent[node], nodeTotal, node);
    if (isOutermost[node]) total.add(merged.function[node], nodeTotal, node);
  }
  return { whole: whole.at(0), nodeSelf, nodeTotal, self, total };
}

/**
 * A function that doubles can move the total by less than a rerun does, so what is beyond each
 * function's noise is added up. The kernel's are left out, because the state of its caches and free
 * memory moves them many times over.
 */
function clearChange(whole: WeightChange, functions: FunctionChange[]): number {
  if (!whole.isNoise) return whole.change;
  let sum = 0;
  for (const { self, isKernel } of functions) {
    if (!self.isNoise && !isKernel) sum += self.change - Math.sign(self.change) * self.noise;
  }
  return Math.min(Math.max(sum, Math.min(whole.change, 0)), Math.max(whole.change, 0));
}

const byChange = (a: FunctionChange, b: FunctionChange): number =>
  Math.abs(b.self.change) - Math.abs(a.self.change) ||
  Math.abs(b.total.change) - Math.abs(a.total.change);

export function noNodes(): ComparedNodes {
  const [numbers, flags, weights] = [new Uint32Array(), new Uint8Array(), new Float64Array()];
  return {
    length: 0,
    function: numbers,
    parent: new Int32Array(),
    depth: numbers,
    isInline: flags,
    isNoise: flags,
    oldSelf: weights,
    newSelf: weights,
    oldTotal: weights,
    newTotal: weights,
  };
}

export function compareProfiles(
  trees: Both<CallTree>,
  variation: number,
  normalize: boolean,
): Required<Pick<Comparison, 'profile' | 'functions' | 'nodes' | 'notes'>> {
  const { functions: matched, placements, notes } = matchFunctions(trees);
  const count = matched.length;
  // Callers that only one recording shows would all seem new or gone.
  const isFlat = trees[0].hasStacks !== trees[1].hasStacks;
  const { targets, ...shape } = mergeTrees(
    [trees[0].nodes, trees[1].nodes],
    placements,
    count,
    isFlat,
  );
  const isOutermost = outermostCalls(shape, count);
  const scale =
    normalize && trees[0].period && trees[1].period ? trees[1].period / trees[0].period : 1;
  const old = weigh(trees[0], targets[0], scale, shape, isOutermost, count);
  const latest = weigh(trees[1], targets[1], 1, shape, isOutermost, count);
  const testOf = (figures: number): NoiseTest =>
    new NoiseTest([old.whole, latest.whole], variation, figures);

  const ofFunctions = testOf(2 * count);
  const named = matched.map(
    (row: MatchedFunction, index: number): FunctionChange => ({
      ...row,
      self: ofFunctions.judge(old.self.at(index), latest.self.at(index)),
      total: ofFunctions.judge(old.total.at(index), latest.total.at(index)),
    }),
  );
  const ranking = [...named.keys()].sort((a: number, b: number): number =>
    byChange(named[a], named[b]),
  );
  const ranks = new Uint32Array(count);
  for (const [rank, index] of ranking.entries()) ranks[index] = rank;
  const functions = ranking.map((index: number): FunctionChange => named[index]);

  const ofNodes = testOf(shape.length);
  const nodes: ComparedNodes = {
    ...shape,
    function: shape.function.map((index: number): number => ranks[index]),
    isNoise: shape.isInline.map((_: number, node: number): number =>
      Number(ofNodes.isNoise(old.nodeTotal.at(node), latest.nodeTotal.at(node))),
    ),
    oldSelf: old.nodeSelf,
    newSelf: latest.nodeSelf,
    oldTotal: old.nodeTotal.period,
    newTotal: latest.nodeTotal.period,
  };
  const whole = testOf(1).judge(old.whole, latest.whole);
  const { event, unit } = trees[1];
  const profile = {
    event,
    ...(unit && { unit }),
    ...whole,
    clearChange: clearChange(whole, functions),
  };
  return { profile, functions, nodes, notes };
}
