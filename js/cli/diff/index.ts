import { compare } from '../../analysis/compare/compare.js';
import { countedBy } from '../../analysis/compare/event-names.js';
import type {
  Change,
  Comparison,
  EventChange,
  ProfileChange,
} from '../../analysis/compare/types.js';
import { formatGrowth } from '../../base/amounts.js';
import { refuse } from '../../base/error.js';
import { inert } from '../../base/inert.js';
import { baseName, listed } from '../../base/naming.js';
import { drawComparison } from '../../export/flame-graph/difference.js';
import { LEAST_PERCENT } from '../../export/flame-graph/drawing.js';
import type { Trace } from '../../trace/trace.js';
import { type Call, type Command, type Flag, type FlagValues, UsageError } from '../command.js';
import { ClosedPipe, printError } from '../io/output.js';
import { pairFlags, pairsFrom } from '../pair-flags.js';
import { symbolsFrom } from '../symbol-flags.js';
import { inertJson } from '../text.js';
import { comparisonLines } from './text.js';

const flags: readonly Flag[] = [
  [
    '--fail-above <P%>',
    'exit with status 1 if the total grew by more than this, and by more than noise',
  ],
  [
    '--variation <P%>',
    'how much longer the same code may take in another run, which counts as noise; 40% by default',
  ],
  ['--normalize', 'scale the old profile to the new total, to compare shares'],
  [
    '--event <NAME>',
    'the event whose functions to compare, by default the main one; or the counter to test',
  ],
  ...pairFlags,
  ['-n, --top <N|all>', 'rows in each table: 15 by default'],
  ['--json', 'write one JSON object, with every row'],
  ['--old-symbols <PATH>', 'as --symbols, --symfs or --kallsyms, but only for OLD', 'repeats'],
  ['--new-symbols <PATH>', 'the same for NEW', 'repeats'],
  [
    '-o, --output <FILE>',
    'write to this file instead of standard output. A name that ends in .svg gets the differential ' +
      'flame graph, and the tables are still printed',
  ],
  ['--strict', 'if there is any warning, exit with status 2 and do not write the file of -o'],
];

const notes = `The exit status is 1 only for --fail-above. Every error gives 2.
`;

function fractionFrom(values: FlagValues, flag: string): number | undefined {
  const given = values[flag];
  if (given === undefined) return undefined;
  // Without the sign, 0.05 could be meant as either 5% or 0.05%.
  if (!/^\d*\.?\d+%$/.test(String(given))) refuse(`--${flag}`, 'a percentage such as 5%', given);
  return Number.parseFloat(String(given)) / 100;
}

function topFrom({ top }: FlagValues): number | undefined {
  if (top === undefined) return undefined;
  if (!/^(all|[1-9]\d*)$/.test(String(top))) refuse('--top', 'a count or "all"', top);
  return top === 'all' ? Number.POSITIVE_INFINITY : Number(top);
}

type Gated = Change & Pick<ProfileChange, 'event' | 'clearChange'>;

/** What `--fail-above` tests: the profile, or else the counter that `--event` names. */
function gated({ profile, events }: Comparison, event: unknown): Gated {
  if (profile) return profile;
  const counters = events.filter(({ noise }: EventChange): boolean => noise !== undefined);
  const chosen = counters.find(
    ({ name }: EventChange): boolean => countedBy(name) === countedBy(String(event)),
  );
  if (chosen) {
    const isNoise = Math.abs(chosen.change) <= (chosen.noise as number);
    return { ...chosen, event: chosen.name, clearChange: isNoise ? 0 : chosen.change };
  }
  const names = listed(counters.map(({ name }: EventChange): string => name));
  throw new UsageError(
    names
      ? `--fail-above needs --event, to choose one of the counters ${names}.`
      : '--fail-above needs a profile in both recordings. To test the count of a tracepoint, give --event.',
  );
}

/** The outcome of `--fail-above`. Growth that only noise excuses passes, but not in silence. */
function gate(
  { event, old, change, clearChange }: Gated,
  limit: number,
  limitText: unknown,
): { fails: boolean; message?: string } {
  if (change <= limit * old) return { fails: false };
  const fails = clearChange > limit * old;
  const growth = `${event} grew by ${formatGrowth(old, old + change).replace('+', '')}, which is above ${limitText}`;
  const advice =
    'but noise may explain that. To tell, record for longer, or on a quiet machine with a lower --variation';
  return { fails, message: `${growth}${fails ? '' : `, ${advice}`}.` };
}

/** A picture is for sharing, so it names folders only where the files' names are the same. */
function titleOf(inputs: readonly string[]): string {
  const names = inputs.map(baseName);
  return (names[0] === names[1] ? inputs : names).join(' to ');
}

const wantsPicture = ({ output }: FlagValues): boolean => /\.svg$/i.test(String(output));

async function show(call: Call, comparison: Comparison, top: number | undefined): Promise<void> {
  const text = call.values.json
    ? inertJson({ ...comparison, nodes: undefined })
    : comparisonLines(comparison, top).join('\n');
  if (!wantsPicture(call.values)) return call.write([text]);
  await call.write([drawComparison(comparison, { title: titleOf(call.inputs) })]);
  await call.print([text]);
}

async function run(call: Call): Promise<'failed' | undefined> {
  const { values, inputs } = call;
  const [limit, variation] = [
    fractionFrom(values, 'fail-above'),
    fractionFrom(values, 'variation'),
  ];
  const top = topFrom(values);
  const pairs = pairsFrom(values);
  const normalize = Boolean(values.normalize);
  if (normalize && limit !== undefined) {
    throw new UsageError('--normalize makes the totals equal, so --fail-above could never fail.');
  }
  if (inputs[0] === '-' && inputs[1] === '-')
    throw new UsageError('Only one recording can be standard input.');
  const open = (input: string, flag: string): Promise<Trace> =>
    call.open(input, {
      symbols: [values[flag] ?? [], symbolsFrom(values).symbols].flat() as string[],
    });
  const comparison = await compare(
    await open(inputs[0], 'old-symbols'),
    await open(inputs[1], 'new-symbols'),
    call.query,
    {
      variation,
      normalize,
      pairs,
      minPercent: wantsPicture(values) ? LEAST_PERCENT : Number.POSITIVE_INFINITY,
      ...(values.event !== undefined && { event: String(values.event) }),
    },
  );
  const verdict =
    limit === undefined
      ? undefined
      : gate(gated(comparison, values.event), limit, values['fail-above']);
  // A reader that stops early, as `head` does, must not open the gate.
  await show(call, comparison, top).catch((error: unknown): void => {
    if (!(error instanceof ClosedPipe)) throw error;
  });
  if (verdict?.message) printError(`perf-data: ${inert(verdict.message)}\n`);
  return verdict?.fails ? 'failed' : undefined;
}

export const command: Command = {
  flags,
  notes,
  takesQuery: true,
  takesSymbols: true,
  operands: ['OLD', 'NEW'],
  isTest: true,
  run,
};
