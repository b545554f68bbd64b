import type { AddedSymbols } from 'perf-data';
import { counted } from '../text/numbers.js';

export interface Action {
  readonly title: string;
  run(): void;
}

/** What the page says of the last thing that the user did. */
export interface Message {
  readonly text: string;
  readonly isError?: boolean;
  readonly actions?: readonly Action[];
}

function listed(items: string[], separator: string, most: number): string {
  const rest = items.length > most ? ` (and ${items.length - most} more)` : '';
  return items.slice(0, most).join(separator) + rest;
}

export function isUsed({ refusal }: AddedSymbols): boolean {
  return !refusal;
}

/** Whether it is a file of symbols at all, even if not for this recording. */
export function isSymbols({ kind }: AddedSymbols): boolean {
  return kind !== undefined;
}

/** Says which files gave symbols, and why the others did not. */
export function symbolsMessage(results: AddedSymbols[]): Message {
  const used = results.filter(isUsed);
  const count = used.reduce((sum: number, { symbols }: AddedSymbols): number => sum + symbols, 0);
  const names = used.map(({ name }: AddedSymbols): string => name);
  const reason = ({ refusal }: AddedSymbols): string | [] => refusal ?? [];
  const foreign = results.filter((result: AddedSymbols): boolean => !isSymbols(result));
  const parts = [
    used.length > 0 && `Added ${counted(count, 'symbol')} from ${listed(names, ', ', 3)}.`,
    listed(results.filter(isSymbols).flatMap(reason), ' ', 3),
    // A folder of symbols often has other files too, which mostly share one reason.
    used.length === 0 && listed(foreign.flatMap(reason), ' ', 1),
  ];
  return { isError: used.length === 0, text: parts.filter(Boolean).join(' ') };
}

const SOURCE_CODE = /\.(c|cc|cpp|cxx|h|hh|hpp|rs|go|zig|swift|s|f90)$/i;

/** For files that are neither a recording nor symbols: what to say if some are source code. */
export function sourceMessage(files: File[]): Message | undefined {
  const { length } = files.filter(({ name }: File): boolean => SOURCE_CODE.test(name));
  return length > 0 ? { text: `Kept ${counted(length, 'file')} as source code.` } : undefined;
}
