import { type FilterValue, filterLiteral, type Query } from 'perf-data';
import type { Thread } from 'perf-data/analysis';
import { EXITING } from '../text/names.js';
import { type Address, address, navigate } from './address.js';

export const NO_RANGE = { from: undefined, to: undefined } as const;
export const NO_FILTER = { ...NO_RANGE, event: '', where: '', find: '', sort: '' } as const;

/** The glob that matches this name and no other. */
export function exactly(name: string): string {
  return name.replace(/[\\*?[]|^!/g, '\\$&');
}

/** `undefined` when nothing is filtered. */
export function queryOf({ event, where, from, to }: Address): Query | undefined {
  if (!event && !where && from === undefined && to === undefined) return undefined;
  return { name: event ? exactly(event) : undefined, where, from, to };
}

/** Adds a condition to the filter box. */
export function narrow(condition: string, change: Partial<Address> = {}): void {
  const where = address.value.where.trim();
  const kept = where.includes('||') ? `(${where})` : where;
  const isPresent = kept === where && where.split(' && ').includes(condition);
  const narrowed = kept ? `${kept} && ${condition}` : condition;
  navigate({ ...change, where: isPresent ? where : narrowed });
}

/** The negation keeps every other event. `!=` would also drop those that lack the field. */
export function equals(path: string, value: FilterValue, isNegated: boolean = false): string {
  const condition = `${path} == ${filterLiteral(value)}`;
  return isNegated ? `!(${condition})` : condition;
}

/** Chooses a thread, or without a `tid` a process, and not the others that had its id before or after. */
export function isOwnedBy({ pid, tid, from, to }: Partial<Thread>): string {
  const isOfProcess = pid !== undefined && (tid === undefined || tid === EXITING);
  const conditions = [
    isOfProcess && equals('$pid', pid),
    tid !== undefined && equals('$tid', tid),
    from !== undefined && `$time >= ${from}`,
    to !== undefined && `$time <= ${to}`,
  ];
  return conditions.filter(Boolean).join(' && ');
}

export function chooseEvent(event: string, change: Partial<Address> = {}): void {
  navigate({ ...change, event, sort: '', order: 'ascending', profile: '' });
}
