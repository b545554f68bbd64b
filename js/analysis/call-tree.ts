import { TraceError } from '../base/error.js';
import { type Query, withQuery } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { TreeBits } from '../wasm/constants.js';
import { parseDocument } from '../wasm/document.js';
import { type Answer, allocated, type Core, type Pointer } from '../wasm/module.js';
import type { RunOptions } from '../wasm/run.js';
import { type Session, sessionOf } from '../wasm/session.js';
import { analyzeWith } from './analyze.js';
import {
  type CallStacks,
  checkView,
  hasFunction,
  readStacks,
  readView,
  type TreeContents,
} from './call-tree-reader.js';
import type { CallTree, FunctionChoice, TreeView } from './call-tree-types.js';

/** The options of `profile()`. */
export interface ProfileOptions extends RunOptions {
  /** The one event to keep, such as `'off-cpu'`, a group's counter, or one kind of core's. */
  readonly event?: string;
  /** Puts each thread's name, or in a Mono log its id, above its stacks. */
  readonly byThread?: boolean;
  /** Gives each tree its `threads`. */
  readonly withThreads?: boolean;
  /** Gives each tree its `threads` and its `sequence`, which take memory for every sample. */
  readonly withSequence?: boolean;
  /** Leaves out the tracepoints that were recorded without stacks. */
  readonly profilesOnly?: boolean;
  /** With `false`, inlined code counts for the function that holds it. By default as for `open`. */
  readonly inline?: boolean | undefined;
}

/** The options of `callTrees()`. */
export interface CallTreeOptions extends ProfileOptions, TreeView {}

/** The stacks of a recording. Each method works from memory, with no further pass. */
export interface Profile {
  /** The events that have stacks, the main one first. */
  readonly events: readonly string[];
  /** One event's tree; by default the main event's. It is `undefined` if there is none. */
  tree(view?: TreeView & { readonly event?: string }): CallTree | undefined;
  /** The inverted tree whose root is the function's innermost call in each stack that has it. */
  callers(of: FunctionChoice, view?: TreeView & { readonly event?: string }): CallTree | undefined;
  /** The tree whose root is the function's outermost call in each stack that has it. */
  callees(of: FunctionChoice, view?: TreeView & { readonly event?: string }): CallTree | undefined;
  /** Frees the stacks, as closing the trace does too. The trees that it gave stay valid. */
  close(): void;
}

/** @internal */
export function callersView<View extends TreeView>(of: FunctionChoice, view?: View): View {
  const transforms = [...(view?.transforms ?? []), { kind: 'prune', function: of }];
  return { ...(view as View), transforms, inverted: true };
}

/** @internal */
export function calleesView<View extends TreeView>(of: FunctionChoice, view?: View): View {
  const transforms = [...(view?.transforms ?? []), { kind: 'focus', function: of }];
  return { ...(view as View), transforms, inverted: false };
}

interface TreeBindings extends Core {
  treesNew(bits: number, event: string): Pointer;
  treesFree(trees: Pointer): void;
  treesSink(trees: Pointer): Pointer;
  treesJob(trace: Pointer, query: Pointer, trees: Pointer): Pointer;
  treesChoices(trace: Pointer): Answer;
  treesDescribe(trees: Pointer): Answer;
  treesWantWaits(trees: Pointer, trace: Pointer): boolean;
}

/** @internal */
export type TreeDocument = Omit<CallTree, keyof TreeContents> & { number: number };

/** @internal A tree that has its distinct stacks, and no nodes. */
export type TreeOfStacks = CallTree & { readonly stacks: CallStacks };

/** What `pd_call_trees_describe()` writes. */
interface TreesDocument {
  readonly trees: TreeDocument[];
  /** The events that were met besides the one that was asked for. */
  readonly unwanted: string[];
}

const OFF_CPU_NEEDS =
  'waits with both of their ends, as from `perf record -g -e sched:sched_switch --switch-events`';

/** @internal */
export function noStacksOf(event: string, others: string[]): TraceError {
  const list = others.length ? ` Events: ${others.slice(0, 12).join(', ')}.` : '';
  const needs = event === 'off-cpu' ? ` It needs ${OFF_CPU_NEEDS}.` : '';
  const instead = needs && others.includes('wall-time') ? ' Here, "wall-time" has the waits.' : '';
  const message = `There are no stacks of ${JSON.stringify(event)}.${needs}${instead}${list}`;
  return new TraceError('bad-argument', message);
}

/** @internal A `pd_call_trees`: filled by one pass, then read, then freed. */
export class TreeCollection {
  readonly pointer: Pointer;
  readonly #session: Session;
  readonly #event: string | undefined;

  /** With `event`, it keeps only that one. */
  constructor(session: Session, bits: number, options: Pick<ProfileOptions, 'event' | 'inline'>) {
    const { event, inline = session.wantsInlines } = options;
    this.#session = session;
    this.#event = event;
    const allBits = bits | (inline ? TreeBits.withInlines : 0);
    this.pointer = allocated(this.#core.treesNew(allBits, String(event ?? '')));
  }

  get #core(): TreeBindings {
    return this.#session.core as TreeBindings;
  }

  /** Makes a sink for another analysis's pass, which then frees it. */
  newSink(): Pointer {
    return allocated(this.#core.treesSink(this.pointer));
  }

  /** Runs a pass of its own. */
  async fill(query: Query | undefined, { signal, onProgress }: RunOptions): Promise<void> {
    const event = this.#event;
    const session = this.#session;
    const hasWaits = this.#core.treesWantWaits(this.pointer, session.pointer);
    if (event && !hasWaits) {
      const choices = parseDocument<string[] | null>(this.#core.treesChoices(session.pointer));
      if (choices && !choices.includes(event)) throw noStacksOf(event, choices);
    }
    if (hasWaits) {
      const options = { signal, onProgress, slowest: 0 };
      await analyzeWith(session, query, options, (): Pointer => this.newSink());
    } else {
      await session.bytes(
        (core: TreeBindings, trace: Pointer): Pointer =>
          withQuery(
            core,
            { ...query, order: 'time' },
            (chosen: Pointer): Pointer => core.treesJob(trace, chosen, this.pointer),
          ),
        { signal, onProgress },
      );
    }
    if (!event) return;
    const { trees, unwanted } = this.describe();
    if (trees.length === 0) throw noStacksOf(event, unwanted);
  }

  describe(): TreesDocument {
    return parseDocument<TreesDocument>(this.#core.treesDescribe(this.pointer));
  }

  /** Takes one of the trees that `describe()` lists. */
  tree({ number, ...tree }: TreeDocument, view: TreeView = {}): CallTree {
    return { ...tree, ...readView(this.#core, this.pointer, number, view) };
  }

  trees(view?: TreeView): CallTree[] {
    return this.describe().trees.map((tree: TreeDocument): CallTree => this.tree(tree, view));
  }

  stacks(view: TreeView): TreeOfStacks[] {
    return this.describe().trees.map(
      ({ number, ...tree }: TreeDocument): TreeOfStacks => ({
        ...tree,
        ...readStacks(this.#core, this.pointer, number, view),
      }),
    );
  }

  hasFunction(name: string): boolean {
    return hasFunction(this.#core, this.pointer, name);
  }

  free(): void {
    if (!this.#session.isClosed) this.#core.treesFree(this.pointer);
  }
}

async function collect(
  trace: Trace,
  query: Query | undefined,
  options: ProfileOptions,
): Promise<TreeCollection> {
  const bits =
    TreeBits.withLines |
    (options.profilesOnly ? TreeBits.profilesOnly : 0) |
    (options.withThreads || options.withSequence ? TreeBits.withThreads : 0) |
    (options.withSequence ? TreeBits.withSequence : 0) |
    (options.byThread ? TreeBits.byComm : 0);
  const collection = new TreeCollection(sessionOf(trace), bits, options);
  try {
    await collection.fill(query, options);
    return collection;
  } catch (error) {
    collection.free();
    throw error;
  }
}

/**
 * The call tree, top functions, lines and binaries of each event, the main one first. A sample with
 * the counters of its group counts for each of them, with that counter's increase as its weight.
 */
export async function callTrees(
  trace: Trace,
  query?: Query,
  options: CallTreeOptions = {},
): Promise<CallTree[]> {
  checkView(options);
  const collection = await collect(trace, query, options);
  try {
    return collection.trees(options);
  } finally {
    collection.free();
  }
}

/** Reads the stacks once, for a program that will look at them in several ways. */
export async function profile(
  trace: Trace,
  query?: Query,
  options: ProfileOptions = {},
): Promise<Profile> {
  type View = TreeView & { readonly event?: string };
  const collection = await collect(trace, query, options);
  const { trees } = collection.describe();
  const events = trees.map(({ event }: TreeDocument): string => event);
  let isClosed = false;
  const tree = (view: View = {}): CallTree | undefined => {
    if (isClosed) throw new TraceError('closed', 'The profile is closed.');
    const chosen = trees[view.event === undefined ? 0 : events.indexOf(view.event)];
    return chosen && collection.tree(chosen, view);
  };
  return {
    events,
    tree,
    callers: (of: FunctionChoice, view?: View): CallTree | undefined => tree(callersView(of, view)),
    callees: (of: FunctionChoice, view?: View): CallTree | undefined => tree(calleesView(of, view)),
    close(): void {
      if (!isClosed) collection.free();
      isClosed = true;
    },
  };
}
