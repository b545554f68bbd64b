import { type FilterValue, filterLiteral, type Query } from 'perf-data';
import { type Address, address, navigate } from './address.js';

export const NO_RANGE = { from: undefined, to: undefined } as const;
export const NO_FILTER = { ...NO_RANGE, event: '', where: '', sort: '' } as const;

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

export function equals(path: string, value: FilterValue, isNegated: boolean = false): string {
  return `${path} ${isNegated ? '!=' : '=='} ${filterLiteral(value)}`;
}

export function chooseEvent(event: string, change: Partial<Address> = {}): void {
  navigate({ ...change, event, sort: '', order: 'ascending' });
}
