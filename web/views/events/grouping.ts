// The part of the address that says how the events are grouped.
import { type Address, address, navigate } from '../../state/address.js';

export const NO_GROUPS = { group: '', every: '' } as const;

/** A comma between backquotes is part of a name. */
export function pathsIn(list: string): string[] {
  return [...new Set(list.match(/(?:`(?:\\.|[^`\\])*`|[^,])+/g))];
}

export function isGrouped({ group, every }: Address): boolean {
  return pathsIn(group).length > 0 || every !== '';
}

/** A search does not apply to groups, so both of these end it. */
export function addPath(key: 'group' | 'measure', path: string): void {
  navigate({ [key]: pathsIn(`${address.value[key]},${path}`).join(), find: '' });
}

export function setStep(every: string): void {
  navigate({ every, find: '' });
}

export function removePath(key: 'group' | 'measure', path: string): void {
  const others = pathsIn(address.value[key]).filter((other: string): boolean => other !== path);
  navigate({ [key]: others.join() });
}

/** The time steps that can be chosen, with their nanoseconds. */
const STEPS = Object.entries({
  '10us': 1e4,
  '100us': 1e5,
  '1ms': 1e6,
  '10ms': 1e7,
  '100ms': 1e8,
  '1s': 1e9,
  '10s': 1e10,
  '60s': 6e10,
  '3600s': 3.6e12,
});
const MOST_STEPS = 5000;

/** The steps that divide this many nanoseconds into a useful number of rows, shortest first. */
export function stepsFor(duration: number): string[] {
  return STEPS.flatMap(([step, length]: [string, number]): string | [] =>
    duration > length && duration <= length * MOST_STEPS ? step : [],
  );
}
