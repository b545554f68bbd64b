// The search for functions. A regular expression can take for ever, so the page runs this in a
// worker of its own, which it can end.

/** A function's short name, and then any longer ones. */
export type Names = readonly string[];

function matcherOf(search: string): (name: string) => boolean {
  const part = search.toLowerCase();
  const hasPart = (name: string): boolean => name.toLowerCase().includes(part);
  try {
    const pattern = new RegExp(search, 'i');
    return (name: string): boolean => hasPart(name) || pattern.test(name);
  } catch {
    return hasPart;
  }
}

/**
 * Gives 1 for each function whose name has the text, or matches it as a regular expression. Types
 * in a full name would match too much, so they count only if the search has a bracket after a name.
 */
export function findFunctions(functions: readonly Names[], search: string): Uint8Array {
  const matches = matcherOf(search);
  const isLong = /\w[(<]|\\\(/.test(search);
  return Uint8Array.from(functions, (names: Names): number =>
    Number((isLong ? names : names.slice(0, 1)).some(matches)),
  );
}
