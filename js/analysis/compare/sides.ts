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

/** Joins the items that are the only ones with their key on each side. */
export function pairUp<T>(
  sides: Both<T[]>,
  keyOf: (item: T) => string,
  join: (a: T, b: T) => void,
): void {
  const [olds, news] = sides.map((items: T[]): Map<string, T | undefined> => {
    const byKey = new Map<string, T | undefined>();
    for (const item of items) {
      const key = keyOf(item);
      byKey.set(key, byKey.has(key) ? undefined : item);
    }
    return byKey;
  });
  for (const [key, old] of olds) {
    const latest = news.get(key);
    if (old && latest) join(old, latest);
  }
}
