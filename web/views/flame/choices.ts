// The threads, transforms and function that the address has chosen.
import { type Address, address, navigate } from '../../state/address.js';
import type { KeyMap } from '../../widgets/keys.js';
import type { Change } from '../../worker/stacks/question.js';

export const UNZOOMED = { zoom: '', frame: '' } as const;

export interface Action {
  readonly kind: Change[0];
  readonly title: string;
  readonly key: string;
  readonly about: string;
}

export const ACTIONS: readonly Action[] = [
  { kind: 'focus', title: 'Focus', key: 'f', about: 'Keep its stacks, and start them at it' },
  { kind: 'merge', title: 'Merge', key: 'm', about: 'Count its own code for its callers' },
  { kind: 'drop', title: 'Drop', key: 'x', about: 'Leave out the stacks that have it' },
  { kind: 'collapse', title: 'Collapse', key: 'c', about: 'Make one call of its recursion' },
];

export function actionOf(kind: string): Action | undefined {
  return ACTIONS.find((action: Action): boolean => action.kind === kind);
}

export function changesOf({ transforms }: Address): Change[] {
  const given = [...new URLSearchParams(transforms)];
  return given.filter(([kind]: string[]): unknown => actionOf(kind)) as unknown as Change[];
}

export function setChanges(changes: readonly Change[], more?: Partial<Address>): void {
  const transforms = String(new URLSearchParams(changes as unknown as string[][]));
  navigate({ transforms, ...more });
}

export function transform(kind: Change[0], key: string): void {
  const others = changesOf(address.value).filter(
    (change: Change): boolean => change[0] !== kind || change[1] !== key,
  );
  setChanges([...others, [kind, key]], { function: '', ...(kind === 'focus' && UNZOOMED) });
}

/** The keys that transform the function with this key. */
export function actionKeys(subject: string | undefined): KeyMap {
  if (!subject) return {};
  return Object.fromEntries(
    ACTIONS.map(({ key, kind }: Action): unknown[] => [key, (): void => transform(kind, subject)]),
  );
}

export function tidsOf({ tids }: Address): number[] {
  return (tids.match(/-?\d{1,15}/g) ?? []).map(Number);
}

export function toggleThread(tid: number): void {
  const tids = new Set(tidsOf(address.value));
  if (!tids.delete(tid)) tids.add(tid);
  navigate({ tids: [...tids].join(','), about: 'threads' });
}

export function toggleFunction(key: string): void {
  navigate({ function: key === address.value.function ? '' : key });
}
