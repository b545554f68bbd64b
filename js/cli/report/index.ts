import { analyzeWith, MAX_SLOWEST } from '../../analysis/analyze.js';
import { TreeCollection } from '../../analysis/call-tree.js';
import type { CallTree } from '../../analysis/call-tree-types.js';
import type { Analysis, Totals } from '../../analysis/results.js';
import { refuse } from '../../base/error.js';
import { inert } from '../../base/inert.js';
import { TreeBits } from '../../wasm/constants.js';
import type { Pointer } from '../../wasm/module.js';
import { sessionOf } from '../../wasm/session.js';
import type { Call, Command, Flag, FlagValues } from '../command.js';
import { pairFlags, pairsFrom } from '../io/pair-flags.js';
import { inertJson } from '../text.js';
import { hasLines, sourceLineData, sourceLines } from './lines.js';
import { functionLines, type ProfileView, treeLines } from './profile.js';
import { overviewLines, schedulingLines, spanLines, syscallLines, totalLines } from './sections.js';
import { SourceText } from './source-text.js';

const flags: readonly Flag[] = [
  [
    '-s, --section <LIST>',
    'overview, functions, lines, tree, syscalls, sched, spans or totals. By default, all that the ' +
      'recording has events for',
    'repeats',
  ],
  ['-n, --top <N|all>', 'rows in each table: 15 by default, and every system call'],
  [
    '--event <NAME>',
    'the event whose functions, lines and tree to show; by default the first four with stacks',
  ],
  ['--weight <period|samples>', 'what a share is measured in: period (the default) or samples'],
  ['--min-percent <P>', 'the smallest share in the call tree; 2 by default'],
  ...pairFlags,
  ['--json', 'write one JSON object, with 64-bit integers as strings'],
];

const DEFAULT_TOP = 15;
const MOST_TREES = 4;
const PROFILE_SECTIONS: readonly string[] = ['functions', 'lines', 'tree'];

interface Findings extends Analysis {
  readonly trees: CallTree[];
  /** Absent where this machine is not to be searched. */
  readonly source?: SourceText | undefined;
}

interface View extends ProfileView {
  /** The limit on rows for lists that are short enough to show whole. */
  readonly allTop: number;
}

interface Section {
  /** Says what the section needs, when it is asked for and empty. */
  readonly needs: string;
  lines(findings: Findings, view: View): string[] | undefined;
  data(findings: Findings): unknown;
}

const withStacks = ({ trees }: Findings): CallTree[] =>
  trees.filter((tree: CallTree): boolean => tree.hasStacks);

function eachTree(trees: CallTree[], lines: (tree: CallTree) => string[]): string[] {
  const others = trees.slice(MOST_TREES).map(({ event }: CallTree): string => inert(event));
  const note = others.length
    ? [`Use --event to see the other events: ${others.join(', ')}.`, '']
    : [];
  return trees.slice(0, MOST_TREES).flatMap(lines).concat(note);
}

const SECTIONS: Readonly<Record<string, Section>> = {
  overview: {
    needs: 'samples',
    lines: ({ overview }: Findings, { top }: View): string[] => overviewLines(overview, top),
    data: ({ overview }: Findings): unknown => overview,
  },
  functions: {
    needs: 'a profile, as from `perf record -g`',
    lines: ({ trees }: Findings, view: View): string[] =>
      eachTree(trees, (tree: CallTree): string[] => functionLines(tree, view)),
    data: ({ trees }: Findings): unknown =>
      trees.map((tree: CallTree): unknown => ({ ...tree, lines: undefined, nodes: undefined })),
  },
  lines: {
    needs: 'a profile of code that has debug information, as from `cc -g`',
    lines: ({ trees, source }: Findings, view: View): string[] =>
      eachTree(trees.filter(hasLines), (tree: CallTree): string[] =>
        sourceLines(tree, view, source),
      ),
    data: ({ trees, source }: Findings): unknown =>
      trees.map((tree: CallTree): unknown => sourceLineData(tree, source)),
  },
  tree: {
    needs: 'stacks, as from `perf record -g`',
    lines: (findings: Findings, view: View): string[] =>
      eachTree(withStacks(findings), (tree: CallTree): string[] => treeLines(tree, view)),
    data: withStacks,
  },
  syscalls: {
    needs: "system calls, as from `perf record -e 'raw_syscalls:*'`",
    lines: ({ syscalls }: Findings, { top, allTop }: View): string[] | undefined =>
      syscalls?.calls.length ? syscallLines(syscalls, top, allTop) : undefined,
    data: ({ syscalls }: Findings): unknown => syscalls,
  },
  sched: {
    needs: 'switches, as from `perf sched record` or `perf record --switch-events`',
    lines: ({ scheduling }: Findings, { top }: View): string[] | undefined =>
      scheduling?.threads.length ? schedulingLines(scheduling, top) : undefined,
    data: ({ scheduling }: Findings): unknown => scheduling,
  },
  spans: {
    needs: "both events of a pair, as from `perf record -a -e 'block:block_rq_*'`, or --pair",
    lines: ({ spans }: Findings, { top }: View): string[] | undefined =>
      spans?.spans.length || spans?.unmatched ? spanLines(spans, top) : undefined,
    data: ({ spans }: Findings): unknown => spans,
  },
  totals: {
    needs: 'the calls or allocations of a Mono log',
    lines: ({ totals }: Findings, { top }: View): string[] =>
      totals.flatMap((some: Totals): string[] => totalLines(some, top)),
    data: ({ totals }: Findings): unknown => totals,
  },
};

function sectionsFrom({ section }: FlagValues): string[] {
  const known = Object.keys(SECTIONS);
  const names = section === undefined ? known : String(section).split(',');
  for (const name of names) {
    if (!known.includes(name)) refuse('--section', `one of ${known.join(', ')}`, name);
  }
  return [...new Set(names)];
}

function viewFrom({ top, weight = 'period', 'min-percent': least = '2' }: FlagValues): View {
  if (!/^(all|[1-9]\d*)$/.test(String(top ?? 'all'))) refuse('--top', 'a count or "all"', top);
  if (weight !== 'period' && weight !== 'samples') refuse('--weight', 'period or samples', weight);
  if (!/^\d*\.?\d+$/.test(String(least))) refuse('--min-percent', 'a number', least);
  const allTop = top === undefined || top === 'all' ? Number.POSITIVE_INFINITY : Number(top);
  return {
    top: top === undefined ? DEFAULT_TOP : allTop,
    allTop,
    weight,
    minPercent: Number(least),
  };
}

/** Everything is found in one pass, since a stream cannot be read twice. */
async function find(call: Call, sections: string[], top: number): Promise<Findings> {
  const session = sessionOf(await call.open());
  const options = { slowest: Math.min(top, MAX_SLOWEST), pairs: pairsFrom(call.values) };
  if (!sections.some((name: string): boolean => PROFILE_SECTIONS.includes(name))) {
    if (call.values.event)
      refuse('--section', 'functions, lines or tree with --event', sections.join());
    return { ...(await analyzeWith(session, call.query, options)), trees: [] };
  }
  const event = call.values.event as string | undefined;
  const bits = TreeBits.withLines | (event ? 0 : TreeBits.profilesOnly);
  const profile = new TreeCollection(session, bits, event ? { event } : {});
  const analysis = await analyzeWith(
    session,
    call.query,
    options,
    (): Pointer => profile.newSink(),
  );
  const trees = profile.trees();
  if (event && trees.length === 0) refuse('--event', 'an event that has samples', event);
  const [input] = call.inputs;
  if (call.values['no-find-symbols']) return { ...analysis, trees };
  return { ...analysis, trees, source: new SourceText(input === '-' ? undefined : input) };
}

export const command: Command = {
  flags,
  takesQuery: true,
  takesSymbols: true,
  async run(call: Call): Promise<void> {
    const sections = sectionsFrom(call.values);
    const view = viewFrom(call.values);
    const findings = await find(call, sections, view.top);
    if (call.values.json) {
      const data = sections.map((name: string): unknown[] => [name, SECTIONS[name].data(findings)]);
      return call.write([inertJson(Object.fromEntries(data))]);
    }
    const lines = sections.flatMap((name: string): string[] => {
      const found = SECTIONS[name].lines(findings, view) ?? [];
      if (found.length || call.values.section === undefined) return found;
      return [`There is nothing to show for ${name}, which needs ${SECTIONS[name].needs}.`, ''];
    });
    await call.write([lines.join('\n')]);
  },
};
