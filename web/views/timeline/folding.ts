// The parts of the address that say which sections are open and which rows are pinned.
import { type Address, address, navigate } from '../../state/address.js';
import { idsIn, withId } from '../../state/id-lists.js';
import type { Outline } from '../../worker/timeline/layout.js';

export function foldingOf({
  open,
  closed,
  pins,
  track,
}: Address): Pick<Outline, 'open' | 'closed' | 'pins' | 'selected'> {
  return { open: idsIn(open), closed: idsIn(closed), pins: idsIn(pins), selected: track };
}

export function setOpen(section: number, isOpen: boolean, change: Partial<Address> = {}): void {
  const { open, closed } = address.value;
  navigate({
    ...change,
    open: withId(open, section, isOpen),
    closed: withId(closed, section, !isOpen),
  });
}

export function isPinned({ pins }: Address, id: number): boolean {
  return idsIn(pins).includes(id);
}

export function togglePin(id: number): void {
  navigate({ pins: withId(address.value.pins, id, !isPinned(address.value, id)) });
}
