// Compares the call trees of one event.
import type { TreeOfStacks } from '../call-tree.js';
import { type MatchedFunction, matchFunctions } from './matching.js';
import { mergeStacks } from './merged-tree.js';
import { NoiseTest, type Weight, Weights } from './noise.js';
import type { Both } from './sides.js';
import { HIDDEN, type JoinedStacks, joinStacks } from './stacks.js';
import type { Comparison, FunctionChange, WeightChange } from './types.js';

/** One recording's weights, and those of the matched functions in it. */
interface Side {
  readonly whole: Weight;
  readonly self: Weights;
  readonly total: Weights;
}

function weigh(stacks: JoinedStacks, from: number, to: number, functionCount: number): Side {
  const { frames, start, end } = stacks;
  const [self, total] = [new Weights(functionCount), new Weights(functionCount)];
  const whole = new Weights(1);
  // A function that recurs counts once for a stack.
  const lastStack = new Int32Array(functionCount).fill(-1);
  for (let stack = from; stack < to; stack++) {
    const samples = stacks.samples[stack];
    const period = stacks.period[stack];
    whole.add(0, samples, period);
    self.add(frames[end[stack] - 1] >>> 1, samples, period);
    for (let at = start[stack]; at < end[stack]; at++) {
      const position = frames[at] >>> 1;
      if (frames[at] === HIDDEN || lastStack[position] === stack) continue;
      lastStack[position] = stack;
      total.add(position, samples, period);
    }
  }
  return { whole: whole.at(0), self, total };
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

export function compareProfiles(
  trees: Both<TreeOfStacks>,
  {
    variation,
    normalize,
    minPercent,
  }: { variation: number; normalize: boolean; minPercent: number },
): Required<Pick<Comparison, 'profile' | 'functions' | 'nodes' | 'notes'>> {
  const { functions: matched, placements, notes } = matchFunctions(trees);
  const count = matched.length;
  // Callers that only one recording shows would all seem new or gone.
  const isFlat = trees[0].hasStacks !== trees[1].hasStacks;
  const scale =
    normalize && trees[0].period && trees[1].period ? trees[1].period / trees[0].period : 1;
  const stacks = joinStacks([trees[0].stacks, trees[1].stacks], placements, scale, isFlat);
  const old = weigh(stacks, 0, stacks.firstNew, count);
  const latest = weigh(stacks, stacks.firstNew, stacks.length, count);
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

  const nodes = mergeStacks(stacks, ranks, minPercent / 100, testOf);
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
