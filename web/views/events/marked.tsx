import type { ComponentChild } from 'preact';
import { visible } from '../../text/names.js';

/** As in the library's search, only ASCII letters have two cases. */
function folded(text: string): string {
  return text.replace(/[A-Z]+/g, (letters: string): string => letters.toLowerCase());
}

export function hasText(text: string, find: string): boolean {
  return folded(text).includes(folded(find));
}

/** Text from a file, with a mark on each place where it has `find`. */
export function marked(text: string, find: string): ComponentChild {
  if (!find) return visible(text);
  const parts: ComponentChild[] = [];
  let at = 0;
  for (const { length } of folded(text).split(folded(find))) {
    const end = at + length;
    parts.push(visible(text.slice(at, end)));
    at = end + find.length;
    if (end < text.length) parts.push(<mark>{visible(text.slice(end, at))}</mark>);
  }
  return parts;
}
