// The flags that say how to look at a profile, with those of `perf report` that mean the same.
import type { Transform } from '../../analysis/call-tree-types.js';
import { refuse } from '../../base/error.js';
import { type Flag, type FlagValues, UsageError } from '../command.js';

export const profileFlags: readonly Flag[] = [
  [
    '--event <NAME>',
    'the event whose profile to show, or off-cpu for the time that threads waited; by default ' +
      'the first four with stacks',
  ],
  ['--callers <FUNCTION>', 'show who calls it, and who calls them'],
  ['--callees <FUNCTION>', 'show what it calls'],
  ['--keep <FUNCTION>', 'count only the stacks that have it', 'repeats'],
  ['--drop <FUNCTION>', 'leave out the stacks that have it', 'repeats'],
  ['--merge <FUNCTION>', 'count it as part of its caller', 'repeats'],
  ['--collapse <FUNCTION>', 'show its recursion as one call', 'repeats'],
  ['--focus <FUNCTION>', 'count only it and what it calls'],
  ['--weight <period|samples>', 'what a share is measured in: period (the default) or samples'],
  ['--min-percent <P>', 'the smallest share in a tree; 2 by default'],
  ['--sort <KEYS>', 'as in perf report: symbol (with or without dso), dso or srcline'],
  ['--children', 'rank functions and binaries by their totals'],
  ['--no-children', 'leave out the totals'],
  ['--stdio', 'changes nothing, as a report is always text'],
];

export interface ProfileView {
  readonly top: number;
  /** What the shares and the order are based on. */
  readonly weight: 'period' | 'samples';
  /** A tree leaves out what has a smaller share, in percent. */
  readonly minPercent: number;
  readonly rank: 'self' | 'total';
  readonly showsTotals: boolean;
  readonly transforms: readonly Transform[];
  readonly callers: string | undefined;
  readonly callees: string | undefined;
}

/** Stacks are chosen by what they had as recorded, so the flags that remove frames come last. */
const TRANSFORM_FLAGS = ['keep', 'drop', 'merge', 'collapse', 'focus'] as const;

export function profileViewFrom(values: FlagValues, top: number): ProfileView {
  const { weight = 'period', 'min-percent': least = '2' } = values;
  if (weight !== 'period' && weight !== 'samples') refuse('--weight', 'period or samples', weight);
  if (!/^\d*\.?\d+$/.test(String(least))) refuse('--min-percent', 'a number', least);
  if (values.children && values['no-children']) {
    throw new UsageError('Give either --children or --no-children.');
  }
  return {
    top,
    weight,
    minPercent: Number(least),
    rank: values.children ? 'total' : 'self',
    showsTotals: !values['no-children'],
    transforms: TRANSFORM_FLAGS.flatMap((kind: Transform['kind']): Transform[] =>
      [values[kind] ?? []]
        .flat()
        .map((name: unknown): Transform => ({ kind, function: `${name}` })),
    ),
    callers: values.callers as string | undefined,
    callees: values.callees as string | undefined,
  };
}

/** The section for each list of perf's keys, in alphabetical order. */
const SORTED_SECTIONS: ReadonlyMap<string, string> = new Map([
  ['symbol', 'functions'],
  ['dso,symbol', 'functions'],
  ['dso', 'binaries'],
  ['srcline', 'lines'],
]);

function sortedSection(keys: string): string {
  const words = keys.split(',').map((key: string): string => (key === 'sym' ? 'symbol' : key));
  const section = SORTED_SECTIONS.get(words.sort().join());
  if (section) return section;
  throw new UsageError(
    `--sort takes symbol, dso,symbol, dso or srcline, and not ${JSON.stringify(keys)}. To see one ` +
      'thread or CPU, give --comm, --pid, --tid or --cpu. To total by other keys, use a command ' +
      "such as `perf-data group --by '$comm,$function' --sum '$period'`.",
  );
}

/** The sections that these flags ask for. */
export function impliedSections(values: FlagValues): string[] {
  const sorted = values.sort === undefined ? [] : [sortedSection(String(values.sort))];
  const asked = ['callers', 'callees'].filter((name: string): boolean => name in values);
  return [...sorted, ...asked];
}

/** The first flag that was given and has an effect only on a profile. */
export function profileFlagIn(values: FlagValues): string | undefined {
  return ['event', ...TRANSFORM_FLAGS].find((name: string): boolean => name in values);
}
