// Compares the open recording with another, which is open only meanwhile.
import { open, type RunOptions, type Trace } from 'perf-data';
import { type Comparison, compare, type FunctionChange, type Transform } from 'perf-data/analysis';
import { type Code, type Flame, flameOfComparison, ROOT } from './flame.js';
import type { MarkSummary } from './marks.js';
import { nameInKey } from './paths.js';
import type { Change, Question, Shown } from './question.js';
import { type Heaviest, heaviest } from './tables.js';

export interface ComparisonQuestion extends Question {
  readonly isOtherOld: boolean;
  readonly normalize: boolean;
}

/** A recording to compare the open one with. */
export interface Other {
  readonly name: string;
  readonly files: File[];
  readonly symbols: File[];
}

export interface ShownComparison extends Shown, Omit<Comparison, 'functions' | 'nodes'> {
  readonly functions: Heaviest<FunctionChange>;
}

export interface Compared {
  readonly comparison: Comparison;
  readonly flame: Flame;
}

export async function compareWith(
  own: Trace,
  other: Other,
  { query, event, changes, isOtherOld, normalize }: ComparisonQuestion,
  options: RunOptions,
): Promise<Compared> {
  const trace = await open(other.files);
  try {
    await trace.addSymbols(other.symbols);
    const [old, latest] = isOtherOld ? [trace, own] : [own, trace];
    const transforms = changes.map(
      ([kind, key]: Change): Transform => ({ kind, function: nameInKey(key) }),
    );
    const settings = { ...options, normalize, transforms, ...(event && { event }) };
    const comparison = await compare(old, latest, query, settings);
    // The page's own list of warnings is only of the open recording.
    for (const { code, message } of trace.warnings) {
      if (code !== 'symbols-unusable') comparison.notes.push(`${other.name}: ${message}`);
    }
    return { comparison, flame: flameOfComparison(comparison) };
  } finally {
    trace.close();
  }
}

/** `found` are the functions that a search has found. */
export function factsOf(
  { comparison, flame }: Compared,
  found: readonly Code[] | undefined,
): Omit<ShownComparison, keyof MarkSummary> {
  const { nodes, functions, ...rest } = comparison;
  return {
    ...rest,
    flame: flame.id,
    whole: flame.weights.total(ROOT),
    unit: rest.profile?.unit,
    functions: heaviest(
      (found ?? functions) as FunctionChange[],
      ({ self }: FunctionChange): number => Math.abs(self.change),
      ({ total }: FunctionChange): number => Math.abs(total.change),
    ),
  };
}
