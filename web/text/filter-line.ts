// The line in the filter box: a filter, a text to search for, or both with `&&` between them.
import { filterLiteral } from 'perf-data';

export interface FilterLine {
  readonly where: string;
  readonly find: string;
}

const QUOTED = /\be"(?:\\.|[^"\\])*"|"[^"]*"|'[^']*'|`(?:\\.|[^`\\])*`/g;
/** Every comparison has an operator, so words with none cannot be part of a filter. */
const WORDS = /^[^=<>~&"`$!(][^=<>~&"`]*$/;
const LITERAL = /^(?:e"(?:\\.|[^"\\])*"|"[^"]*"|'[^']*')$/;

function unquoted(literal: string): string | undefined {
  try {
    return literal.startsWith('e') ? JSON.parse(literal.slice(1)) : literal.slice(1, -1);
  } catch {
    // The filter's parser explains what is wrong with the escape.
    return undefined;
  }
}

export function parseLine(text: string): FilterLine {
  const line = text.trim();
  const masked = line.replace(QUOTED, (quoted: string): string => '_'.repeat(quoted.length));
  const joint = masked.lastIndexOf('&&');
  const head = masked.slice(0, Math.max(0, joint));
  const tail = joint < 0 ? line : line.slice(joint + 2).trim();
  const isWhole = head.split('(').length === head.split(')').length && !/["'`]/.test(head);
  const isWords = WORDS.test(tail) && !tail.includes('||');
  const find = LITERAL.test(tail) ? unquoted(tail) : isWords && tail;
  return isWhole && find
    ? { where: line.slice(0, head.length).trim(), find }
    : { where: line, find: '' };
}

export function formatLine({ where, find }: FilterLine): string {
  if (!find) return where;
  const isBare = !/\p{Cc}/u.test(find) && parseLine(find).find === find;
  return (where && `${where} && `) + (isBare ? find : filterLiteral(find));
}
