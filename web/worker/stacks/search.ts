// The search for functions. A regular expression can take for ever, so the page runs this in a
// worker of its own, which it can end.
import type { Code } from './flame.js';

/** No name has it. */
const SEPARATOR = '\0';

/**
 * The names to search in, as one text for each kind of name, which is quick to pass on. Types in a
 * full name would match too much, so they count only if the search has a bracket after a word.
 */
export function namesFor(functions: readonly Code[], search: string): string[] {
  const kinds = /\w[(<]|\\\(/.test(search)
    ? (['name', 'distinctName', 'fullName'] as const)
    : (['name'] as const);
  return kinds.map((kind: (typeof kinds)[number]): string =>
    functions.map((code: Code): string => code[kind] ?? code.name).join(SEPARATOR),
  );
}

export function patternOf(search: string): RegExp | undefined {
  try {
    return new RegExp(search, 'i');
  } catch {
    return undefined;
  }
}

/** Gives 1 for each function with a name that has the text, or that matches `pattern`. */
export function findFunctions(
  names: readonly string[],
  text: string,
  pattern?: RegExp,
): Uint8Array {
  const part = text.toLowerCase();
  const lists = names.map((list: string): string[] => list.split(SEPARATOR));
  const matches = (name: string): boolean =>
    name.toLowerCase().includes(part) || pattern?.test(name) === true;
  return Uint8Array.from(lists[0], (_: string, index: number): number =>
    Number(lists.some((list: string[]): boolean => matches(list[index]))),
  );
}
