// The functions that stand out: the one that the user chose, or else those that a search finds.
import type { Code, Flame } from './flame.js';
import { functionAt } from './paths.js';
import type { Marks } from './picture.js';
import { findFunctions, namesFor, patternOf } from './search.js';

export interface Marking {
  readonly search: string;
  /** The chosen function's key, or nothing. */
  readonly chosen: string;
}

/** Runs `findFunctions` in another worker, and gives nothing if that takes too long. */
export type Find = (...given: Parameters<typeof findFunctions>) => Promise<Uint8Array | undefined>;

export interface MarkSummary {
  readonly search: string;
  /** How many functions are marked, and the weight of the stacks that have any of them. */
  readonly marked: { readonly count: number; readonly weight: number } | undefined;
  /** Why the search was only for its plain text. */
  readonly searchFault: 'invalid' | 'slow' | undefined;
}

interface Search {
  readonly found: Code[] | undefined;
  readonly searchFault: MarkSummary['searchFault'];
}

async function searchIn(functions: readonly Code[], search: string, find: Find): Promise<Search> {
  if (!search) return { found: undefined, searchFault: undefined };
  const names = namesFor(functions, search);
  const isPlain = !/[\\^$.*+?()[{|]/.test(search);
  const pattern = isPlain ? undefined : patternOf(search);
  const matched = pattern && (await find(names, search, pattern));
  const flags = matched ?? findFunctions(names, search);
  return {
    found: functions.filter((code: Code, i: number): boolean => flags[i] === 1 && !code.isThread),
    searchFault: isPlain || matched ? undefined : pattern ? 'slow' : 'invalid',
  };
}

export async function mark(
  flame: Flame,
  { search, chosen }: Marking,
  find: Find,
): Promise<{ found: Search['found']; marks: Marks; summary: MarkSummary }> {
  const { found, searchFault } = await searchIn(flame.functions, search, find);
  const code = chosen ? functionAt(flame.functions, chosen) : undefined;
  const marks = code ? new Set([code]) : found && new Set(found);
  const marked = marks && { count: marks.size, weight: flame.weightOf(marks) };
  return { found, marks, summary: { search, marked, searchFault } };
}
