/** The weights of a function or of a line. */
export interface ProfileWeights {
  /** Of the stacks that end in it. */
  selfSamples: number;
  selfPeriod: number;
  /** Of the stacks that hold it, each counted once however often it recurs. */
  totalSamples: number;
  totalPeriod: number;
}

/** A function, or all the code in one binary that neither symbols nor unwind tables describe. */
export interface ProfileFunction extends ProfileWeights {
  /**
   * The short name, which has no return type, parameters or template arguments. Without a symbol it
   * is like `[liblzma.so.5+0x1a2b0]`, `[liblzma.so.5]` or `[unknown]`.
   */
  name: string;
  /** The symbol's whole name, if `name` leaves some of that out. */
  fullName?: string;
  /**
   * Present when an overload or another instantiation has the same `name`. It is a name that no
   * other function has, such as `'shop::spin(int)'`.
   */
  distinctName?: string;
  /** The file and number of its hottest line, where debug information gives any. */
  file?: string;
  line?: number;
  /** The recorded path. */
  binary?: string;
  /** The binary's build id, in hex. */
  buildId?: string;
  /**
   * Where it starts in the binary, such as `'0x1139'`. It is absent for a JIT's code, which can
   * move.
   */
  offset?: string;
  /**
   * Present when another function has the same name, and tells the two apart: the binary's name,
   * with the offset if they are in one binary, as in `'app+0x1139'`. Inlined code has its source
   * file in place of an offset.
   */
  qualifier?: string;
  isKernel: boolean;
  hasSymbol: boolean;
  /** Its code was compiled at run time. */
  isJit?: boolean;
  /** It was seen only as inlined code. The weights of one that is also called include both. */
  isInline?: boolean;
  /** It is `[truncated]`, which stands for the callers that a cut stack lacks. */
  isCut?: boolean;
  /** A thread's name, at the root of a tree made with `byThread`. It has no self weight. */
  isThread?: boolean;
}

/** A line of source code, in all the functions and binaries that have it. */
export interface ProfileLine extends ProfileWeights {
  file: string;
  line: number;
  /** The short name and the binary of the function in which the line weighs most. */
  function: string;
  binary?: string;
}

/** All the code of one binary. Copies of a build are one binary. */
export interface ProfileBinary extends ProfileWeights {
  /** The recorded path. It is absent for addresses at which nothing is mapped. */
  binary?: string;
  buildId?: string;
  isKernel: boolean;
}

/**
 * A function of a tree, or a name. A name is a function's `name`, which stands for all of its
 * namesakes, or its `distinctName`, its `fullName`, or `NAME [QUALIFIER]`.
 */
export type FunctionChoice = string | Pick<ProfileFunction, 'name' | 'qualifier'>;

/** A change to each stack. */
export interface Transform {
  /**
   * - `keep` leaves out the stacks that lack the function.
   * - `focus` does too, and makes the function's outermost call the root.
   * - `prune` does too, and makes the function's innermost call the end of the stack.
   * - `drop` leaves out the stacks that have the function.
   * - `merge` removes the function's frames, so that its self weight goes to its caller.
   * - `collapse` makes one frame of a recursion, from its outermost call to its innermost.
   */
  readonly kind: 'keep' | 'focus' | 'prune' | 'drop' | 'merge' | 'collapse';
  readonly function: FunctionChoice;
}

/** One node of a path from a root. A function of a tree will do, with its node's `isInline`. */
export interface PathStep extends Pick<ProfileFunction, 'name' | 'qualifier' | 'isThread'> {
  /** If it is absent, both an inlined call and a real one match. */
  readonly isInline?: boolean;
}

/** How to look at a profile's stacks. */
export interface TreeView {
  /** They are applied in turn, and the functions, lines, binaries and nodes all follow them. */
  readonly transforms?: readonly Transform[];
  /** Puts the innermost function of each stack at the root, with its callers below. */
  readonly inverted?: boolean;
  /** With `false`, leaves out the threads' names of a profile that was made `byThread`. */
  readonly byThread?: boolean;
  /** Keeps only the stacks that begin with these nodes of the transformed, or inverted, tree. */
  readonly path?: readonly PathStep[];
  /** Limits `lines` to those of one function, with their weights in that function alone. */
  readonly linesOf?: FunctionChoice;
  /** Leaves out the nodes with a smaller share of the tree's `period`, or of its `samples`. */
  readonly minPercent?: number;
  /** Limits `functions` to this many, and after them any others that the nodes have. */
  readonly top?: number;
  /** What `minPercent` and the order of the functions go by. By default, the period. */
  readonly weight?: 'period' | 'samples';
  /** Which weight ranks the functions first. By default, their self weight. */
  readonly rank?: 'self' | 'total';
}

/**
 * A tree's nodes as columns, depth first: each node is followed by its descendants. Siblings are
 * in the order of their names.
 */
export interface CallNodes {
  length: number;
  /** A position in the tree's `functions`. */
  function: Uint32Array;
  /** -1 for a root. */
  parent: Int32Array;
  /** 0 for a root. */
  depth: Uint32Array;
  /** 1 where the function was inlined into its caller, and otherwise 0. */
  isInline: Uint8Array;
  /** The weight of the stacks that end at the node. */
  selfSamples: Float64Array;
  selfPeriod: Float64Array;
  /** The weight of the stacks that end at or below the node. */
  totalSamples: Float64Array;
  totalPeriod: Float64Array;
}

/** A thread's share of a tree, before any transform. */
export interface ProfileThread {
  pid?: number;
  tid?: number;
  /** The last name that it had. */
  comm?: string;
  samples: number;
  period: number;
}

/**
 * When each thread was in which stack, as columns in the order of thread and time. The stretches of
 * one thread do not overlap.
 */
export interface CallSequence {
  length: number;
  /** The time at which the earliest stretch starts, like `event.time`. */
  origin: bigint;
  /** Nanoseconds after `origin`. */
  start: Float64Array;
  end: Float64Array;
  /** A position in the tree's `threads`. */
  thread: Uint32Array;
  /** The stack's last node that the view has, or -1 if it has none. */
  node: Int32Array;
}

/** The stacks of one event. Different events are never added together. */
export interface CallTree {
  /**
   * For an event that was opened on several kinds of core, its name without their PMUs. `'off-cpu'`
   * and `'wall-time'` are not recorded events, but the time between those.
   */
  event: string;
  /** In that case, the recorded events that were added up, such as `'cpu_atom/cycles/'`. */
  addedEvents?: string[];
  /**
   * The unit of the periods, such as `'nanoseconds'`. It is absent if they count occurrences of the
   * event.
   */
  unit?: string;
  samples: number;
  period: number;
  /** The same before any transform left out stacks. */
  allSamples: number;
  allPeriod: number;
  /** In the `'off-cpu'` tree, the number of waits that are left out since their end is unknown. */
  unknownWaits?: number;
  /** Of the stacks that stop early. The totals of their missing callers lack this weight. */
  cutSamples: number;
  cutPeriod: number;
  /** False when the event was recorded without `-g`, so that each stack is one frame. */
  hasStacks: boolean;
  /** False when the samples have no times, so that any time range leaves them all out. */
  hasTimes: boolean;
  /** The top functions: the largest self period first, then the largest total. */
  functions: ProfileFunction[];
  /** How many functions there are, whatever `top` is. */
  functionCount: number;
  /** The binaries, the largest self period first. */
  binaries: ProfileBinary[];
  /** The lines that debug information gives, the largest self period first. */
  lines: ProfileLine[];
  nodes: CallNodes;
  /** With `withThreads` or `withSequence`. The largest period is first. */
  threads?: ProfileThread[];
  /** With `withSequence`, if the samples have times. */
  sequence?: CallSequence;
}
