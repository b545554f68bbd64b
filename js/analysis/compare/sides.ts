// Things that the old recording and the new one each have.
import type { Change } from './types.js';

export type Both<T> = readonly [old: T, latest: T];

export const SIDE_NAMES: Both<string> = ['old', 'new'];

export function each<T, U>([old, latest]: Both<T>, make: (item: T, side: number) => U): Both<U> {
  return [make(old, 0), make(latest, 1)];
}

export const changeOf = (old: number, latest: number): Change => ({
  old,
  new: latest,
  change: latest - old,
});
