import type { AnalyzeOptions } from '../analyze.js';
import type { CallTreeOptions } from '../call-tree.js';
import type { Durations } from '../results.js';

/** The options of `compare()`. Those of `analyze()` and `callTrees()` apply to both recordings. */
export interface CompareOptions
  extends Omit<AnalyzeOptions, 'slowest'>,
    Pick<CallTreeOptions, 'event' | 'inline' | 'transforms'> {
  /**
   * How much longer the same code may take in another run, as a fraction. It is part of the noise,
   * and is 0.4 by default, which suits a shared machine.
   */
  readonly variation?: number | undefined;
  /**
   * Scales the old profile to the new one's total, so that shares are compared. Use it for
   * recordings that did different amounts of work.
   */
  readonly normalize?: boolean | undefined;
  /** Leaves out the `nodes` with a smaller share of the two profiles together. Nothing else changes. */
  readonly minPercent?: number | undefined;
}

/** One figure in the two recordings. */
export interface Change {
  old: number;
  new: number;
  /** `new - old` */
  change: number;
}

/** A sum of periods in the two recordings. */
export interface WeightChange extends Change {
  /** The largest change, up or down, that sampling and a second run of the same build explain. */
  noise: number;
  isNoise: boolean;
  oldSamples: number;
  newSamples: number;
  /** Fractions of each recording's total. */
  oldShare: number;
  newShare: number;
}

/** A function in both builds, or in one of them. */
export interface FunctionChange {
  /** The short name, without a compiler's suffix. An overload has its parameters too. */
  name: string;
  /** The whole name, if `name` leaves some of that out. */
  fullName?: string;
  /** The recorded path: that of the new build, if the function is in it. */
  binary?: string;
  isKernel: boolean;
  isJit?: boolean;
  /** It is `[truncated]`, which stands for the callers that a cut stack lacks. */
  isCut?: boolean;
  /** Of the stacks that end in it. */
  self: WeightChange;
  /** Of the stacks that hold it, each counted once however often it recurs. */
  total: WeightChange;
}

/**
 * The two call trees merged, as columns, depth first: each node is followed by its descendants.
 * Siblings are in the order of their names. The weights are sums of periods.
 */
export interface ComparedNodes {
  length: number;
  /** A position in the comparison's `functions`. */
  function: Uint32Array;
  /** -1 for a root. */
  parent: Int32Array;
  /** 0 for a root. */
  depth: Uint32Array;
  /** 1 where the function is inlined into its caller: in the new build, if that has the node. */
  isInline: Uint8Array;
  /** 1 where the change from `oldTotal` to `newTotal` is within noise. */
  isNoise: Uint8Array;
  oldSelf: Float64Array;
  newSelf: Float64Array;
  oldTotal: Float64Array;
  newTotal: Float64Array;
}

/** The event whose stacks are compared, as a whole. */
export interface ProfileChange extends WeightChange {
  event: string;
  /** The unit of every weight, such as `'nanoseconds'`. It is absent for a count of occurrences. */
  unit?: string;
  /**
   * The part of `change` that noise does not explain, which is what `--fail-above` tests. It is all
   * of it unless `isNoise`, and otherwise the sum of what user functions changed beyond their noise.
   */
  clearChange: number;
}

/** The calls of one system call, or the spans of one name. These are counted, not sampled. */
export interface IntervalChange {
  name: string;
  /** Only a span has one. */
  category?: string;
  count: Change;
  /** Their total duration, in nanoseconds. */
  time: Change;
  oldDurations?: Durations;
  newDurations?: Durations;
}

/**
 * How often an event happened, or a counter's total. For a sampled event it is the sum of periods,
 * whatever the rate.
 */
export interface EventChange extends Change {
  name: string;
  unit?: string;
  /** Only a counter has this: the largest change that a second run of the same build explains. */
  noise?: number;
}

/** What `compare()` gives. Each list has the largest change first, whether up or down. */
export interface Comparison {
  /** From the first sample to the last, in nanoseconds. */
  duration: Change;
  /** Absent, with no functions and no nodes, where the recordings have no profile in common. */
  profile?: ProfileChange;
  /** In the order of the change in `self`, and then in `total`. */
  functions: FunctionChange[];
  nodes: ComparedNodes;
  /** In the order of the change in `time`, and then in `count`. So are `spans`. */
  syscalls: IntervalChange[];
  spans: IntervalChange[];
  /** The events that both recorded, in the order of their relative change. */
  events: EventChange[];
  /** Sentences on what was left out, and on what makes the recordings hard to compare. */
  notes: string[];
}
