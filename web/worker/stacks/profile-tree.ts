// Takes from a profile the tree that the page is to show.
import type { CallTree, Profile, ProfileThread, Transform } from 'perf-data/analysis';
import { Chart } from './chart.js';
import { type Flame, flameOfTree, type Weight } from './flame.js';
import type { MarkSummary } from './marks.js';
import { functionAt } from './paths.js';
import type { Change, Question, Shown } from './question.js';
import { type Heaviest, heaviest, type View } from './tables.js';

export interface ProfileQuestion extends Question {
  readonly tids: readonly number[];
  readonly weight: Weight;
  readonly inverted: boolean;
  readonly inTimeOrder: boolean;
}

type TreeFacts = Omit<
  CallTree,
  'functions' | 'nodes' | 'lines' | 'binaries' | 'sequence' | 'threads'
>;

export interface ShownProfile extends Shown, TreeFacts {
  readonly unit?: string;
  readonly weight: Weight;
  readonly inverted: boolean;
  /** The threads that can be chosen, and the weight of them all. */
  readonly threads: Heaviest<ProfileThread> & { readonly whole: number };
  readonly chart?: { readonly origin: bigint; readonly span: readonly [number, number] };
}

export interface Made {
  readonly view: View;
  readonly flame: Flame;
  readonly chart: Chart | undefined;
  readonly facts: Omit<ShownProfile, keyof MarkSummary>;
}

/** `stacks` are those of the chosen threads. */
export function makeTree(stacks: Profile, ofAllThreads: Profile, question: ProfileQuestion): Made {
  const { event, changes, weight, inverted } = question;
  const bare = { event, weight, minPercent: 101 };
  const known = changes.length > 0 ? (stacks.tree(bare) as CallTree).functions : [];
  const transforms = changes.map(
    ([kind, key]: Change): Transform => ({ kind, function: functionAt(known, key) ?? key }),
  );
  const view = { event, weight, inverted, transforms, byThread: !inverted };
  const tree = stacks.tree(view) as CallTree;
  const { functions, nodes, lines, binaries, sequence, threads = [], ...rest } = tree;
  const flame = flameOfTree(tree, weight);
  const chart = sequence && new Chart(flame, sequence, threads);
  const all = stacks === ofAllThreads ? tree : (ofAllThreads.tree({ ...bare, top: 0 }) as CallTree);
  const facts = {
    ...rest,
    ...{ weight, inverted, flame: flame.id, whole: tree[weight] },
    threads: {
      ...heaviest(all.threads ?? [], (thread: ProfileThread): number => thread[weight]),
      whole: weight === 'samples' ? all.allSamples : all.allPeriod,
    },
    ...(sequence && chart && { chart: { origin: sequence.origin, span: chart.whole } }),
  };
  return { view, flame, chart, facts };
}
