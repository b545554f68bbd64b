// Text for the clipboard, which may be pasted into a spreadsheet or a terminal.
import { visible } from './names.js';

const NUMBER = /^-?\d+(\.\d+)?(e[+-]\d+)?$/;
const WORD = /^[\p{L}\p{N}_/][\p{L}\p{N}_/@%+:.-]*$/u;

/**
 * Anything but a number or a plain word goes in single quotes. A shell then takes it as one literal
 * argument, and a spreadsheet as text and not as a formula.
 */
export function pasteable(text: string): string {
  const line = visible(text).replace(/[\u2028\u2029]/g, ' ');
  if (line === '' || NUMBER.test(line) || WORD.test(line)) return line;
  // In fish, a backslash between quotes can escape a quote or another backslash.
  return `'${line.replace(/'|\\(?=['\\]|$)/g, "'\\$&'")}'`;
}

/** Cells with tabs between them, which a spreadsheet puts in columns. */
export function pasteableRow(cells: readonly string[]): string {
  return cells.map(pasteable).join('\t');
}
