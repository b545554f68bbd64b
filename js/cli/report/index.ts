import { analyzeWith, MAX_SLOWEST } from '../../analysis/analyze.js';
import { hasCounters } from '../../analysis/counters.js';
import type { Analysis, Totals } from '../../analysis/results.js';
import { refuse } from '../../base/error.js';
import type { Trace } from '../../trace/trace.js';
import { sessionOf } from '../../wasm/session.js';
import type { Call, Command, Flag, FlagValues } from '../command.js';
import { pairFlags, pairsFrom } from '../pair-flags.js';
import { inertJson } from '../text.js';
import { reportCounters } from './counters.js';
import {
  impliedSections,
  type ProfileView,
  profileFlags,
  profileViewFrom,
} from './profile-flags.js';
import { PROFILE_SECTIONS, type ProfileFindings, profileReader } from './profile-sections.js';
import { overviewLines, schedulingLines, spanLines, syscallLines, totalLines } from './sections.js';

const flags: readonly Flag[] = [
  [
    '-s, --section <LIST>',
    'overview, functions, lines, tree, syscalls, sched, spans or totals: by default, all that the ' +
      'recording has events for. Also binaries, and inverted for the tree of callers',
    'repeats',
  ],
  ['-n, --top <N|all>', 'rows in each table: 15 by default, and every system call'],
  ...profileFlags,
  ...pairFlags,
  ['--json', 'write one JSON object, with 64-bit integers as strings'],
];

const DEFAULT_TOP = 15;

type Findings = Analysis & ProfileFindings;

interface View extends ProfileView {
  /** The limit on rows for lists that are short enough to show whole. */
  readonly allTop: number;
}

interface Section {
  /** Says what the section needs, when it is asked for and empty. */
  readonly needs: string;
  /** It is shown only when it is asked for. */
  readonly isOptional?: boolean;
  lines(findings: Findings, view: View): string[] | undefined;
  data(findings: Findings): unknown;
}

const SECTIONS: Readonly<Record<string, Section>> = {
  overview: {
    needs: 'samples',
    lines: ({ overview }: Findings, { top }: View): string[] => overviewLines(overview, top),
    data: ({ overview }: Findings): unknown => overview,
  },
  ...PROFILE_SECTIONS,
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

/** The sections that were asked for, which may be none. */
function sectionsFrom(values: FlagValues): string[] {
  const known = Object.keys(SECTIONS);
  const listed = values.section === undefined ? [] : String(values.section).split(',');
  const names = [...listed, ...impliedSections(values)];
  for (const name of names) {
    if (!known.includes(name)) refuse('--section', `one of ${known.join(', ')}`, name);
  }
  return [...new Set(names)];
}

function viewFrom(values: FlagValues): View {
  const { top } = values;
  if (!/^(all|[1-9]\d*)$/.test(String(top ?? 'all'))) refuse('--top', 'a count or "all"', top);
  const allTop = top === undefined || top === 'all' ? Number.POSITIVE_INFINITY : Number(top);
  return { ...profileViewFrom(values, top === undefined ? DEFAULT_TOP : allTop), allTop };
}

/** Everything is found in one pass, since a stream cannot be read twice. */
async function find(call: Call, trace: Trace, sections: string[], view: View): Promise<Findings> {
  const session = sessionOf(trace);
  const options = { slowest: Math.min(view.top, MAX_SLOWEST), pairs: pairsFrom(call.values) };
  const stacks = profileReader(call, session, sections, view);
  const analysis = await analyzeWith(session, call.query, options, stacks.newSink);
  return { ...analysis, ...stacks.findings() };
}

export const command: Command = {
  flags,
  takesQuery: true,
  takesSymbols: true,
  async run(call: Call): Promise<void> {
    const asked = sectionsFrom(call.values);
    const usual = Object.keys(SECTIONS).filter(
      (name: string): boolean => !SECTIONS[name].isOptional,
    );
    const sections = asked.length ? asked : usual;
    const view = viewFrom(call.values);
    const trace = await call.open();
    if (hasCounters(trace)) return reportCounters(call, trace, view.top);
    const findings = await find(call, trace, sections, view);
    if (call.values.json) {
      const data = sections.map((name: string): unknown[] => [name, SECTIONS[name].data(findings)]);
      return call.write([inertJson(Object.fromEntries(data))]);
    }
    const lines = sections.flatMap((name: string): string[] => {
      const found = SECTIONS[name].lines(findings, view) ?? [];
      if (found.length || asked.length === 0) return found;
      return [`There is nothing to show for ${name}, which needs ${SECTIONS[name].needs}.`, ''];
    });
    await call.write([lines.join('\n')]);
  },
};
