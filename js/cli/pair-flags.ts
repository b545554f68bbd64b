// The flags that choose pairs of events, which several commands share.
import type { Pair } from '../analysis/pairs.js';
import { type Flag, type FlagValues, UsageError } from './command.js';

export const pairFlags: readonly Flag[] = [
  [
    '--pair <START,END>',
    'make spans from one event to another, in place of the known pairs. May be repeated',
    'repeats',
  ],
  [
    '--on <FIELDS>',
    'the fields in which the two events agree, such as dev,sector or pid=next_pid; $tid by default',
    'repeats',
  ],
  ['--by <FIELD>', 'a field of START; each of its labels gets a row of its own', 'repeats'],
];

export function pairsFrom(values: FlagValues): Pair[] | undefined {
  const listOf = (flag: string): string[] => (values[flag] ?? []) as string[];
  const pairs = listOf('pair');
  for (const flag of ['on', 'by']) {
    const { length } = listOf(flag);
    if (length && !pairs.length) throw new UsageError(`--${flag} needs a --pair.`);
    if (length > 1 && length !== pairs.length) {
      throw new UsageError(`Give one --${flag} for all pairs, or one for each --pair.`);
    }
  }
  if (!pairs.length) return undefined;
  return pairs.map((text: string, index: number): Pair => {
    const [start, end, ...rest] = text.split(',').map((name: string): string => name.trim());
    if (!start || !end || rest.length) {
      throw new UsageError('--pair takes two events with a comma between them: START,END.');
    }
    const own = (flag: string): string | undefined => listOf(flag)[index] ?? listOf(flag)[0];
    if (own('on') === '') throw new UsageError("--on is empty. In a shell, quote it: '$tid'.");
    return { start, end, on: own('on')?.split(','), by: own('by') };
  });
}
