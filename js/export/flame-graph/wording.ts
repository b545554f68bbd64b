// What the boxes and captions of both kinds of flame graph say.

import { formatAmount } from '../../base/amounts.js';
import { baseName } from '../../base/naming.js';

/** With its unit, which for a count is `noun`. */
export function weightText(weight: number, unit: string | undefined, noun: string): string {
  const text = formatAmount(weight, unit);
  return unit === 'nanoseconds' || unit === 'bytes' ? text : `${text} ${unit ?? noun}`;
}

/** The line of a box's title that says where its code is; or nothing. */
export function placeLine(binary: string | undefined, isInline: boolean): string {
  const words = [isInline && 'inlined', binary && `in ${baseName(binary)}`].filter(Boolean);
  return words.length ? `\n${words.join(' ')}` : '';
}
