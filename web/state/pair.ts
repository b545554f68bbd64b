import type { Pair } from 'perf-data/analysis';
import type { Address } from './address.js';

/** The user's own pair of events, which the address holds as the command line's flags do. */
export function pairOf({ pair, on, by }: Address): Pair | undefined {
  if (!pair) return undefined;
  const [start, end = ''] = pair.split(',');
  return { start, end, on: on.trim() ? on.split(',') : undefined, by: by.trim() || undefined };
}
