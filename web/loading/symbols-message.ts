import type { AddedSymbols } from 'perf-data';
import { counted } from '../text/numbers.js';

export interface Message {
  readonly isError: boolean;
  readonly text: string;
}

const MOST_NAMED = 3;

function listed(items: string[], separator: string): string {
  const rest = items.length > MOST_NAMED ? ` (and ${items.length - MOST_NAMED} more)` : '';
  return items.slice(0, MOST_NAMED).join(separator) + rest;
}

/** Says which files gave symbols, and why the others did not. */
export function symbolsMessage(results: AddedSymbols[]): Message {
  const used: string[] = [];
  const refusals: string[] = [];
  let count = 0;
  for (const { name, symbols, refusal } of results) {
    if (refusal) refusals.push(`${name} was not used: ${refusal}`);
    else used.push(name);
    count += refusal ? 0 : symbols;
  }
  const added =
    used.length > 0 ? `Added ${counted(count, 'symbol')} from ${listed(used, ', ')}.` : '';
  return { isError: used.length === 0, text: `${added} ${listed(refusals, ' ')}`.trim() };
}
