// What the URL's fragment holds, so that a link or the Back button restores it.
import { Store } from './store.js';

/** The first of each list is the default. */
const CHOICES = {
  view: ['events', 'overview', 'timeline', 'flame', 'latency'],
  clock: ['relative', 'clock', 'wall'],
  order: ['ascending', 'descending'],
  stacks: ['top-down', 'inverted'],
  weight: ['period', 'samples'],
} as const;
const TEXTS = ['event', 'where', 'sort', 'profile', 'search'] as const;
const TIMES = ['from', 'to'] as const;

export type Address = { [Key in keyof typeof CHOICES]: (typeof CHOICES)[Key][number] } & {
  [Key in (typeof TEXTS)[number]]: string;
} & { [Key in (typeof TIMES)[number]]: bigint | undefined };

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
addEventListener('popstate', (): void => address.set(parseAddress(location.hash)));

/** `replace` is for changes too small to deserve a step of the Back button. */
export function navigate(change: Partial<Address>, how: 'push' | 'replace' = 'push'): void {
  const before = fragmentOf(address.value);
  address.update(change);
  const url = new URL(location.href);
  url.hash = fragmentOf(address.value);
  if (fragmentOf(address.value) !== before) history[`${how}State`](null, '', url);
}

/** Drops the filter, and the link to the recording that it was for. */
export function startAfresh(): void {
  const url = new URL(location.href);
  address.set({ ...BLANK_ADDRESS, view: address.value.view });
  url.search = '';
  url.hash = fragmentOf(address.value);
  history.replaceState(null, '', url);
}
