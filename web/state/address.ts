// What the URL's fragment holds, so that a link or the Back button restores it.
// docs/reference/viewer.md says what each key means.
import { Store } from './store.js';

/** The first of each list is the default. */
const CHOICES = {
  view: ['events', 'overview', 'timeline', 'flame', 'latency'],
  clock: ['relative', 'clock', 'wall'],
  order: ['ascending', 'descending'],
  values: ['labels', 'numbers'],
  bins: ['labels', 'linear', 'log'],
  stacks: ['top-down', 'inverted'],
  weight: ['period', 'samples'],
  shape: ['graph', 'tree', 'chart'],
  boxes: ['by-name', 'heaviest'],
  about: ['', 'threads', 'calls', 'source'],
  scale: ['absolute', 'shares'],
  changes: ['functions', 'syscalls', 'spans', 'events', 'notes'],
  tracks: ['all', 'cpus', 'threads', 'matching'],
  empty: ['hidden', 'shown'],
} as const;
const TEXTS = [
  'file',
  'size',
  'event',
  'where',
  'find',
  'sort',
  'columns',
  'chart',
  'group',
  'every',
  'measure',
  'tables',
  'thread',
  'open',
  'closed',
  'pins',
  'pair',
  'on',
  'by',
  'histograms',
  'bars',
  'profile',
  'search',
  'function',
  'zoom',
  'frame',
  'tids',
  'transforms',
  'source',
  'old',
  'new',
] as const;
const TIMES = ['from', 'to', 'start', 'end', 'at'] as const;
const NUMBERS = ['selected', 'track'] as const;

export type Address = { [Key in keyof typeof CHOICES]: (typeof CHOICES)[Key][number] } & Record<
  (typeof TEXTS)[number],
  string
> &
  Record<(typeof TIMES)[number], bigint | undefined> &
  Record<(typeof NUMBERS)[number], number | undefined>;

export function parseAddress(fragment: string): Address {
  const given = new URLSearchParams(fragment.replace(/^#/, ''));
  const parsed: Record<string, unknown> = {};
  for (const [key, choices] of Object.entries<readonly string[]>(CHOICES)) {
    parsed[key] = choices.includes(given.get(key) ?? '') ? given.get(key) : choices[0];
  }
  for (const key of TEXTS) parsed[key] = given.get(key) ?? '';
  for (const key of TIMES) {
    const digits = given.get(key) ?? '';
    parsed[key] = /^\d{1,20}$/.test(digits) ? BigInt(digits) : undefined;
  }
  for (const key of NUMBERS) {
    const digits = given.get(key) ?? '';
    parsed[key] = /^-?\d{1,9}$/.test(digits) ? Number(digits) : undefined;
  }
  return parsed as Address;
}

export const BLANK_ADDRESS: Address = parseAddress('');

export function fragmentOf(value: Address): string {
  const parameters = new URLSearchParams();
  for (const [key, item] of Object.entries(value)) {
    if (item !== BLANK_ADDRESS[key as keyof Address]) parameters.set(key, String(item));
  }
  return parameters.toString();
}

export const address = new Store<Address>(parseAddress(location.hash));

/** Browsers refuse a page that writes its URL more often than a few times a second. */
const WRITE_MILLISECONDS = 350;

/**
 * The kind of change in the last step of the history, while more changes of that kind may still
 * join it.
 */
let gesture: string | undefined;
let pendingWrite: ReturnType<typeof setTimeout> | undefined;

/** This page's URL with another query string and address. */
export function urlOf(search: string, value: Address = BLANK_ADDRESS): string {
  return Object.assign(new URL(location.href), { search, hash: fragmentOf(value) }).href;
}

function write(how: 'push' | 'replace'): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  history[`${how}State`](null, '', urlOf(location.search, address.value));
}

function differs(change: Partial<Address>): boolean {
  return fragmentOf({ ...address.value, ...change }) !== fragmentOf(address.value);
}

addEventListener('popstate', (): void => {
  gesture = undefined;
  address.set(parseAddress(location.hash));
});

/** Makes a step that the Back button undoes. `replace` is for a change that the user did not make. */
export function navigate(change: Partial<Address>, how: 'push' | 'replace' = 'push'): void {
  if (!differs(change)) return;
  if (pendingWrite !== undefined) write('replace');
  gesture = undefined;
  address.update(change);
  write(how);
}

/** For changes that come in runs, as from a wheel or from typing. A run of one `kind` is one step. */
export function adjust(kind: string, change: Partial<Address>): void {
  if (!differs(change)) return;
  if (gesture === kind) {
    address.update(change);
    pendingWrite ??= setTimeout(write, WRITE_MILLISECONDS, 'replace');
  } else {
    navigate(change);
    gesture = kind;
  }
}

/** Follows a link of the page's own without loading it again, which would lose the dropped files. */
export function go(href: string, how: 'push' | 'replace' = 'push'): void {
  if (pendingWrite !== undefined) write('replace');
  history[`${how}State`](null, '', href);
  dispatchEvent(new PopStateEvent('popstate'));
}
