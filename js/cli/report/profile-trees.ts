// Makes the trees that a report's sections show, with no more rows than they print.
import {
  calleesView,
  callersView,
  type TreeCollection,
  type TreeDocument,
} from '../../analysis/call-tree.js';
import type { CallTree, Transform, TreeView } from '../../analysis/call-tree-types.js';
import { UsageError } from '../command.js';
import type { ProfileView } from './profile-flags.js';

/** What a section's trees start from. The tables use the `tree` of the outermost callers. */
export type Root = 'tree' | 'inverted' | 'callers' | 'callees';

export const MOST_TREES = 4;

export interface RootedTrees {
  readonly trees: CallTree[];
  /** The events that were left out, since there are too many. */
  readonly others: string[];
}

function rooted(root: Root, view: TreeView, { callers = '', callees = '' }: ProfileView): TreeView {
  if (root === 'callers') return callersView(callers, view);
  return root === 'callees' ? calleesView(callees, view) : { ...view, inverted: root !== 'tree' };
}

/** Names the heaviest function that has `part` in its name, since a JIT adds much to a name. */
function adviceOn(part: string, collection: TreeCollection): string {
  const view: TreeView = { minPercent: Number.POSITIVE_INFINITY };
  for (const document of collection.describe().trees) {
    for (const { name } of collection.tree(document, view).functions) {
      if (name.includes(part)) return `Did you mean ${JSON.stringify(name)}?`;
    }
  }
  return '`--section functions --top all` lists them.';
}

export class ProfileTrees {
  readonly #collection: TreeCollection;
  readonly #view: ProfileView;
  readonly #limits: TreeView;
  readonly #made = new Map<string, CallTree>();

  /** JSON has every row. Without `hasNodes`, no section will show the tree of outermost callers. */
  constructor(collection: TreeCollection, view: ProfileView, isJson: boolean, hasNodes: boolean) {
    const { transforms, callers, callees, top, weight, rank, minPercent } = view;
    const names = [
      ...transforms.map((each: Transform): unknown => each.function),
      callers,
      callees,
    ];
    for (const name of names) {
      if (typeof name !== 'string' || collection.hasFunction(name)) continue;
      throw new UsageError(
        `No stack has a function named ${JSON.stringify(name)}. ${adviceOn(name, collection)}`,
      );
    }
    this.#collection = collection;
    this.#view = view;
    const least = hasNodes ? 0 : Number.POSITIVE_INFINITY;
    this.#limits = isJson
      ? { transforms, rank, minPercent: least }
      : { transforms, rank, top, weight, minPercent: least || minPercent };
  }

  #tree(document: TreeDocument, root: Root): CallTree {
    const key = `${document.number} ${root}`;
    const view = rooted(root, this.#limits, this.#view);
    const tree = this.#made.get(key) ?? this.#collection.tree(document, view);
    this.#made.set(key, tree);
    return tree;
  }

  /** The first `most` trees that have samples and pass the test. */
  choose(root: Root, most: number, isShown: (tree: CallTree) => boolean): RootedTrees {
    const chosen: RootedTrees = { trees: [], others: [] };
    for (const document of this.#collection.describe().trees) {
      const tree = this.#tree(document, root);
      if (tree.samples === 0 || !isShown(tree)) continue;
      if (chosen.trees.length < most) chosen.trees.push(tree);
      else chosen.others.push(tree.event);
    }
    return chosen;
  }
}
