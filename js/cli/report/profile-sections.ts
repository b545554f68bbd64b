// The sections of a report that come from its stacks.
import { noStacksOf, TreeCollection } from '../../analysis/call-tree.js';
import type { CallTree } from '../../analysis/call-tree-types.js';
import { refuse } from '../../base/error.js';
import { inert } from '../../base/inert.js';
import { TreeBits } from '../../wasm/constants.js';
import type { Pointer } from '../../wasm/module.js';
import type { Session } from '../../wasm/session.js';
import { type Call, UsageError } from '../command.js';
import { hasLines, sourceLineData, sourceLines } from './lines.js';
import { binaryLines, functionLines, treeLines } from './profile.js';
import { type ProfileView, profileFlagIn } from './profile-flags.js';
import { MOST_TREES, ProfileTrees, type Root } from './profile-trees.js';
import { SourceText } from './source-text.js';

export interface ProfileFindings {
  /** Absent when no section needs it. */
  readonly profile?: ProfileTrees;
  /** Absent where this machine is not to be searched. */
  readonly source?: SourceText | undefined;
}

interface ProfileSection {
  readonly needs: string;
  /** It is shown only when it is asked for. */
  readonly isOptional: boolean;
  readonly hasNodes: boolean;
  lines(findings: ProfileFindings, view: ProfileView): string[];
  data(findings: ProfileFindings): unknown;
}

interface Row {
  readonly needs: string;
  readonly isOptional?: boolean;
  /** Present in a section that shows nodes. */
  readonly root?: Root;
  readonly hasText?: (tree: CallTree) => boolean;
  lines(tree: CallTree, view: ProfileView, source?: SourceText): string[];
  data(tree: CallTree, source?: SourceText): unknown;
}

function section({ needs, isOptional = false, root, hasText, lines, data }: Row): ProfileSection {
  const hasData = (tree: CallTree): boolean => !root || tree.hasStacks;
  return {
    needs,
    isOptional,
    hasNodes: root !== undefined,
    lines({ profile, source }: ProfileFindings, view: ProfileView): string[] {
      if (!profile) return [];
      const { trees, others } = profile.choose(root ?? 'tree', MOST_TREES, hasText ?? hasData);
      const text = trees.flatMap((tree: CallTree): string[] => lines(tree, view, source));
      if (others.length === 0) return text;
      return [...text, `Use --event to see the other events: ${inert(others.join(', '))}.`, ''];
    },
    data: ({ profile, source }: ProfileFindings): unknown =>
      profile
        ?.choose(root ?? 'tree', Number.POSITIVE_INFINITY, hasData)
        .trees.map((tree: CallTree): unknown => data(tree, source)),
  };
}

function treeSection(root: Root, title: (view: ProfileView) => string): ProfileSection {
  return section({
    needs: 'stacks, as from `perf record -g`',
    isOptional: root !== 'tree',
    root,
    lines: (tree: CallTree, view: ProfileView): string[] =>
      treeLines(title(view), tree, view, root === 'tree' || root === 'callees'),
    data: (tree: CallTree): unknown => tree,
  });
}

const NO_TABLES = { functions: undefined, binaries: undefined, lines: undefined, nodes: undefined };

export const PROFILE_SECTIONS: Readonly<Record<string, ProfileSection>> = {
  functions: section({
    needs: 'a profile, as from `perf record -g`',
    lines: functionLines,
    data: (tree: CallTree): unknown => ({ ...tree, ...NO_TABLES, functions: tree.functions }),
  }),
  binaries: section({
    needs: 'a profile, as from `perf record`',
    isOptional: true,
    lines: binaryLines,
    data: (tree: CallTree): unknown => ({ ...tree, ...NO_TABLES, binaries: tree.binaries }),
  }),
  lines: section({
    needs: 'a profile of code that has debug information, as from `cc -g`',
    hasText: hasLines,
    lines: sourceLines,
    data: (tree: CallTree, source?: SourceText): unknown => ({
      ...tree,
      ...NO_TABLES,
      lines: sourceLineData(tree, source),
    }),
  }),
  tree: treeSection('tree', (): string => 'Call tree'),
  inverted: treeSection('inverted', (): string => 'Inverted call tree'),
  callers: treeSection('callers', ({ callers }: ProfileView): string => `Callers of ${callers}`),
  callees: treeSection('callees', ({ callees }: ProfileView): string => `Callees of ${callees}`),
};

/** Collects the stacks in the pass of another analysis, since a stream cannot be read twice. */
export interface ProfileReader {
  readonly newSink?: () => Pointer;
  /** Call it after the pass. */
  findings(): ProfileFindings;
}

export function profileReader(
  call: Call,
  session: Session,
  sections: readonly string[],
  view: ProfileView,
): ProfileReader {
  const { values } = call;
  const shown = sections.flatMap((name: string): ProfileSection[] =>
    name in PROFILE_SECTIONS ? [PROFILE_SECTIONS[name]] : [],
  );
  for (const name of ['callers', 'callees']) {
    if (sections.includes(name) && !(name in values)) {
      throw new UsageError(`The section ${name} needs --${name} FUNCTION.`);
    }
  }
  if (shown.length === 0) {
    const flag = profileFlagIn(values);
    if (flag) refuse('--section', `functions, lines or tree with --${flag}`, sections.join());
    return { findings: (): ProfileFindings => ({}) };
  }
  const event = values.event as string | undefined;
  const bits = TreeBits.withLines | (event ? 0 : TreeBits.profilesOnly);
  const collection = new TreeCollection(session, bits, event ? { event } : {});
  return {
    newSink: (): Pointer => collection.newSink(),
    findings(): ProfileFindings {
      const { trees, unwanted } = collection.describe();
      if (event === 'off-cpu' && trees.length === 0) throw noStacksOf(event, unwanted);
      if (event && trees.length === 0) refuse('--event', 'an event that has samples', event);
      const hasNodes = shown.some((each: ProfileSection): boolean => each.hasNodes);
      const profile = new ProfileTrees(collection, view, Boolean(values.json), hasNodes);
      if (values['no-find-symbols']) return { profile };
      const [input] = call.inputs;
      return { profile, source: new SourceText(input === '-' ? undefined : input) };
    },
  };
}
