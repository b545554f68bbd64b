// The user's choices for the columns. The address has them as a query string of `PATH=CHOICE`,
// where a choice is `hide`, `show` or a width in pixels.
import { address, adjust, navigate } from '../../state/address.js';
import { clamp } from '../../text/numbers.js';
import type { Source } from './sources.js';

const NARROWEST = 32;
const WIDEST = 4000;

function choiceOf(path: string): string | null {
  return new URLSearchParams(address.value.columns).get(path);
}

function withChoice(path: string, choice: string | undefined): { columns: string } {
  const choices = new URLSearchParams(address.value.columns);
  if (choice === undefined) choices.delete(path);
  else choices.set(path, choice);
  return { columns: choices.toString() };
}

export function isShown({ path, isExtra }: Source): boolean {
  const choice = choiceOf(path);
  return choice === null ? !isExtra : choice !== 'hide';
}

/** Never empty, since a table needs a column. */
export function shownAmong(sources: readonly Source[]): Source[] {
  const shown = sources.filter(isShown);
  return shown.length > 0 ? shown : sources.slice(-1);
}

/** `undefined` for a column that fits its contents. */
export function widthOf({ path }: Source): number | undefined {
  const pixels = Number(choiceOf(path));
  return pixels ? clamp(pixels, NARROWEST, WIDEST) : undefined;
}

export function setShown({ path, isExtra }: Source, isWanted: boolean): void {
  const [shown, hidden] = isExtra ? ['show', undefined] : [undefined, 'hide'];
  navigate(withChoice(path, isWanted ? shown : hidden));
}

/** Without `pixels`, the column fits its contents again. */
export function setWidth(source: Source, pixels?: number): void {
  if (pixels === undefined) setShown(source, true);
  else {
    const width = String(Math.round(clamp(pixels, NARROWEST, WIDEST)));
    adjust(`width of ${source.path}`, withChoice(source.path, width));
  }
}
