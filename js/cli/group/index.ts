import { groupPieces, questionOf } from '../../analysis/group.js';
import type { GroupOptions } from '../../analysis/group-types.js';
import { refuse } from '../../base/error.js';
import { sessionOf } from '../../wasm/session.js';
import { type Call, type Command, type Flag, type FlagValues, UsageError } from '../command.js';
import { csvOf, jsonOf } from './data.js';
import { textOf } from './text.js';

const flags: readonly Flag[] = [
  [
    '--by <LIST>',
    "the fields whose labels or values make a group, such as call_site or '$comm'. With no " +
      'other flag of these four, $name',
    'repeats',
  ],
  ['--sum <LIST>', 'the fields to add up. The first one orders the groups', 'repeats'],
  ['--stats <LIST>', 'the fields to give percentiles and histograms of', 'repeats'],
  ['--every <TIME>', 'also group by time steps from the first sample: seconds, or such as 100ms'],
  [
    '-n, --top <N|all>',
    'how many of the largest groups to give, of each time step: 15 by default, and all in JSON or CSV',
  ],
  ['--histograms <N|all>', 'how many groups get histograms: 3 by default, and none in JSON'],
  ['--no-labels', "group by a field's value even where it has a label"],
  ['--json', 'write a JSON array, with an object for each group'],
  ['--csv', 'write CSV, with a line for each group'],
];

const DEFAULT_TOP = 15;
const DEFAULT_HISTOGRAMS = 3;

/** A comma in backquotes is a part of a field's name. */
function pathsFrom(values: FlagValues, name: string): string[] {
  return [values[name] ?? []].flat().flatMap((list: unknown): string[] => {
    const found = String(list).match(/(?:`(?:\\.|[^`\\])*`|[^,])+/g) ?? [];
    // This is what is left where the shell has taken `$comm` for a variable of its own.
    if (found.length === 0 || found.join() !== list)
      refuse(`--${name}`, "fields, with single quotes around a $ as in '$comm'", list);
    return found.map((path: string): string => path.trim());
  });
}

function countFrom(values: FlagValues, name: string, byDefault: number): number {
  const given = values[name] ?? byDefault;
  if (given === 'all') return Number.POSITIVE_INFINITY;
  return given === byDefault || /^\d+$/.test(String(given))
    ? Number(given)
    : refuse(`--${name}`, 'a count or "all"', given);
}

export const command: Command = {
  flags,
  notes:
    'A field is a path as in --where. The events that lack it form one group.\n\n' +
    '  perf-data group --name kmem:kmalloc --by call_site --sum bytes_alloc\n' +
    "  perf-data group --by '$comm' --every 100ms\n",
  takesQuery: true,
  takesSymbols: true,
  async run(call: Call): Promise<void> {
    const { values } = call;
    if (values.json && values.csv) throw new UsageError('Choose either --json or --csv.');
    const isText = !values.json && !values.csv;
    const histograms = countFrom(values, 'histograms', isText ? DEFAULT_HISTOGRAMS : 0);
    const isAsked = values.by ?? values.sum ?? values.stats ?? values.every;
    const options: GroupOptions = {
      by: isAsked === undefined ? '$name' : pathsFrom(values, 'by'),
      sum: pathsFrom(values, 'sum'),
      stats: pathsFrom(values, 'stats'),
      every: values.every as string | undefined,
      top: countFrom(values, 'top', isText ? DEFAULT_TOP : Number.POSITIVE_INFINITY),
      labels: !values['no-labels'],
      histograms: histograms > 0,
    };
    const question = questionOf(options);
    const trace = await call.open();
    const pieces = groupPieces(trace, call.query, options, false);
    if (values.csv) return call.write(csvOf(pieces, question, sessionOf(trace).core));
    return call.write((values.json ? jsonOf : textOf)(pieces, question, histograms));
  },
};
