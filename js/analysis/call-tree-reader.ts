// Has the core make a view of a tree, and copies it out.
import { outOfMemory, refuse } from '../base/error.js';
import {
  NodeKind,
  NodeSlot,
  NodeWord,
  StackWord,
  TRANSFORM_KINDS,
  ViewBits,
} from '../wasm/constants.js';
import { parseDocument } from '../wasm/document.js';
import { type Answer, allocated, type Core, type Pointer } from '../wasm/module.js';
import type {
  CallNodes,
  CallSequence,
  CallTree,
  FunctionChoice,
  PathStep,
  ProfileFunction,
  TreeView,
} from './call-tree-types.js';

interface ViewBindings extends Core {
  viewNew(trees: Pointer, bits: number): Pointer;
  viewFree(view: Pointer): void;
  viewHasFunction(view: Pointer, name: string): boolean;
  viewAddTransform(view: Pointer, kind: number, name: string): boolean;
  viewAddStep(view: Pointer, kind: number, name: string): boolean;
  viewKeepLinesOf(view: Pointer, name: string): boolean;
  viewMake(view: Pointer, tree: number, top: number, leastShare: number): boolean;
  viewDescribe(view: Pointer): Answer;
  viewFunctions(view: Pointer, first: number): Answer;
  viewNodes(view: Pointer): Uint8Array;
  viewStacks(view: Pointer): Uint8Array;
  viewFrames(view: Pointer): Uint8Array;
  viewSequence(view: Pointer): Uint8Array;
}

type Sums = 'samples' | 'period' | 'cutSamples' | 'cutPeriod' | 'functionCount';
type ViewDocument = Pick<CallTree, Sums | 'lines' | 'binaries' | 'threads'>;

/** The members of a tree that depend on its view. */
export type TreeContents = ViewDocument & Pick<CallTree, 'functions' | 'nodes' | 'sequence'>;

/** Distinct stacks, as columns. They take far less room than the nodes of their tree. */
export interface CallStacks {
  readonly length: number;
  /** Each is twice a position in the tree's `functions`, plus one for an inlined call. */
  readonly frames: Uint32Array;
  /** Where each stack is in `frames`, its root first. Stacks with one start may share frames. */
  readonly start: Uint32Array;
  readonly end: Uint32Array;
  readonly samples: Float64Array;
  readonly period: Float64Array;
}

const ALL_FUNCTIONS = 2 ** 31;

function nameOf(choice: FunctionChoice): string {
  if (typeof choice === 'string') return choice;
  if (typeof choice?.name !== 'string') refuse('function', 'a name or a function', choice);
  return choice.qualifier ? `${choice.name} [${choice.qualifier}]` : choice.name;
}

function kindOf({ isThread, isInline }: PathStep): number {
  if (isThread) return NodeKind.thread;
  if (isInline === undefined) return NodeKind.anyCall;
  return isInline ? NodeKind.inlinedCall : NodeKind.realCall;
}

export function checkView(view: TreeView): void {
  const { transforms = [], minPercent = 0, top = 0, weight = 'period', rank = 'self' } = view;
  if (!Array.isArray(transforms)) refuse('transforms', 'a list', transforms);
  for (const transform of transforms) {
    if (!Object.hasOwn(TRANSFORM_KINDS, transform?.kind)) {
      refuse('kind', `one of ${Object.keys(TRANSFORM_KINDS).join(', ')}`, transform?.kind);
    }
    nameOf(transform.function);
  }
  const { path = [] } = view;
  if (!Array.isArray(path)) refuse('path', 'a list', path);
  for (const step of path) nameOf(step);
  if (!(minPercent >= 0)) refuse('minPercent', 'a number from 0', minPercent);
  if (!(top >= 0) || Math.floor(top) !== top) refuse('top', 'a count', top);
  if (weight !== 'period' && weight !== 'samples') refuse('weight', 'period or samples', weight);
  if (rank !== 'self' && rank !== 'total') refuse('rank', 'self or total', rank);
}

function readNodes({ buffer, byteOffset, byteLength }: Uint8Array): CallNodes {
  const slots = new Float64Array(buffer, byteOffset, byteLength / 8);
  const words = new Int32Array(buffer, byteOffset, byteLength / 4);
  const length = slots.length / NodeSlot.end;
  const nodes: CallNodes = {
    length,
    function: new Uint32Array(length),
    parent: new Int32Array(length),
    depth: new Uint32Array(length),
    isInline: new Uint8Array(length),
    selfSamples: new Float64Array(length),
    selfPeriod: new Float64Array(length),
    totalSamples: new Float64Array(length),
    totalPeriod: new Float64Array(length),
  };
  for (let i = 0, slot = 0, word = 0; i < length; i++, slot += NodeSlot.end, word += NodeWord.end) {
    nodes.function[i] = words[word + NodeWord.function];
    nodes.parent[i] = words[word + NodeWord.parent];
    nodes.depth[i] = words[word + NodeWord.depth];
    nodes.isInline[i] = words[word + NodeWord.isInline];
    nodes.selfSamples[i] = slots[slot + NodeSlot.selfSamples];
    nodes.selfPeriod[i] = slots[slot + NodeSlot.selfPeriod];
    nodes.totalSamples[i] = slots[slot + NodeSlot.totalSamples];
    nodes.totalPeriod[i] = slots[slot + NodeSlot.totalPeriod];
  }
  return nodes;
}

function stacksOf(core: ViewBindings, view: Pointer): CallStacks {
  const { buffer, byteOffset, byteLength } = core.viewStacks(view);
  const words = new Uint32Array(buffer, byteOffset, byteLength / 4);
  const wideAt = (word: number): number => words[word] + 2 ** 32 * words[word + 1];
  const length = words.length / StackWord.end;
  const stacks: CallStacks = {
    length,
    frames: new Uint32Array(core.viewFrames(view).slice().buffer),
    start: new Uint32Array(length),
    end: new Uint32Array(length),
    samples: new Float64Array(length),
    period: new Float64Array(length),
  };
  for (let i = 0, word = 0; i < length; i++, word += StackWord.end) {
    stacks.start[i] = words[word + StackWord.start];
    stacks.end[i] = stacks.start[i] + words[word + StackWord.length];
    stacks.samples[i] = wideAt(word + StackWord.samples);
    stacks.period[i] = wideAt(word + StackWord.period);
  }
  return stacks;
}

function readSequence(columns: Uint8Array, origin: bigint): CallSequence {
  if (columns.length === 0) throw outOfMemory();
  const length = columns.length / (8 + 8 + 4 + 4);
  const column = (from: number, to: number): ArrayBuffer =>
    columns.slice(from * length, to * length).buffer;
  return {
    length,
    origin,
    start: new Float64Array(column(0, 8)),
    end: new Float64Array(column(8, 16)),
    thread: new Uint32Array(column(16, 20)),
    node: new Int32Array(column(20, 24)),
  };
}

function readFunctions(core: ViewBindings, view: Pointer): ProfileFunction[] {
  const functions: ProfileFunction[] = [];
  for (;;) {
    const more = parseDocument<ProfileFunction[]>(core.viewFunctions(view, functions.length));
    if (more.length === 0) return functions;
    functions.push(...more);
  }
}

function withView<T>(
  core: Core,
  trees: Pointer,
  bits: number,
  use: (core: ViewBindings, view: Pointer) => T,
): T {
  const bindings = core as ViewBindings;
  const view = allocated(bindings.viewNew(trees, bits));
  try {
    return use(bindings, view);
  } finally {
    bindings.viewFree(view);
  }
}

export function hasFunction(anyCore: Core, trees: Pointer, name: string): boolean {
  return withView(anyCore, trees, 0, (core: ViewBindings, view: Pointer): boolean =>
    core.viewHasFunction(view, name),
  );
}

function bitsOf({ inverted, byThread, weight, rank }: TreeView): number {
  return (
    (inverted ? ViewBits.inverted : 0) |
    (byThread === false ? ViewBits.noThreads : 0) |
    (weight === 'samples' ? ViewBits.bySamples : 0) |
    (rank === 'total' ? ViewBits.byTotal : 0)
  );
}

function make(core: ViewBindings, view: Pointer, tree: number, options: TreeView): TreeContents {
  checkView(options);
  const { transforms = [], path = [], linesOf, top = ALL_FUNCTIONS, minPercent = 0 } = options;
  let hasRoom = linesOf === undefined || core.viewKeepLinesOf(view, nameOf(linesOf));
  for (const { kind, function: choice } of transforms) {
    hasRoom &&= core.viewAddTransform(view, TRANSFORM_KINDS[kind], nameOf(choice));
  }
  for (const step of path) hasRoom &&= core.viewAddStep(view, kindOf(step), nameOf(step));
  hasRoom &&= core.viewMake(view, tree, Math.min(top, ALL_FUNCTIONS), minPercent / 100);
  if (!hasRoom) throw outOfMemory();
  const { origin, ...sums } = parseDocument<ViewDocument & { origin?: bigint }>(
    core.viewDescribe(view),
  );
  return {
    ...sums,
    functions: readFunctions(core, view),
    nodes: readNodes(core.viewNodes(view)),
    ...(origin !== undefined && { sequence: readSequence(core.viewSequence(view), origin) }),
  };
}

export function readView(
  anyCore: Core,
  trees: Pointer,
  tree: number,
  options: TreeView,
): TreeContents {
  return withView(
    anyCore,
    trees,
    bitsOf(options),
    (core: ViewBindings, view: Pointer): TreeContents => make(core, view, tree, options),
  );
}

/** The same with stacks in place of nodes. `options` must not have `top` or `minPercent`. */
export function readStacks(
  anyCore: Core,
  trees: Pointer,
  tree: number,
  options: TreeView,
): TreeContents & { stacks: CallStacks } {
  const bits = bitsOf(options) | ViewBits.unmerged;
  return withView(
    anyCore,
    trees,
    bits,
    (core: ViewBindings, view: Pointer): TreeContents & { stacks: CallStacks } => ({
      ...make(core, view, tree, options),
      stacks: stacksOf(core, view),
    }),
  );
}
