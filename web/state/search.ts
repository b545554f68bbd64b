import type { FilterLine } from '../text/filter-line.js';
import { navigate } from './address.js';
import { Store } from './store.js';

/** Set from when the user asks for a search until the table has gone to a match. */
export const wantsMatch = new Store(false);

/** Applies what was typed in the filter box. A search leads to the list of events. */
export function applyLine(line: FilterLine): void {
  navigate(line.find ? { ...line, view: 'events', group: '', every: '' } : line);
  wantsMatch.set(line.find !== '');
}
