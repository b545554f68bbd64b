// The words that the pictures and the tables have for functions, threads and weights.
import type { ProfileThread } from 'perf-data/analysis';
import { baseName } from '../../text/names.js';
import { counted, formatAmount } from '../../text/numbers.js';
import type { Code, Weight } from '../../worker/stacks/flame.js';

export function markInlined(name: string, isInline: unknown): string {
  return isInline ? `${name} (inlined)` : name;
}

export function nameOf({ name, distinctName, isInline }: Code): string {
  return markInlined(distinctName ?? name, isInline);
}

export function hottestLine({ file, line }: Code): string | undefined {
  return file && `${baseName(file)}:${line}`;
}

/** An overload is told apart by its name, and any other namesake by its place. */
export function placeOfNamesake({ qualifier, distinctName }: Code): string | undefined {
  return distinctName ? undefined : qualifier;
}

export function profileThreadName({ comm, tid }: ProfileThread): string {
  return `${comm || 'thread'} ${tid ?? ''}`.trim();
}

/** What the weights of a tree are. */
export interface Measure {
  readonly weight?: Weight;
  readonly unit?: string | undefined;
}

/** For a table's cell, whose heading says what it is. */
export function formatWeight(amount: number, { weight, unit }: Measure): string {
  return formatAmount(amount, weight === 'samples' ? undefined : unit);
}

export function weightText(amount: number, measure: Measure): string {
  return measure.weight === 'samples' ? counted(amount, 'sample') : formatWeight(amount, measure);
}
