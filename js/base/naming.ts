// Short ways to name things in a message or a table.

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

const MOST_LISTED = 6;

/** The first few names, and a count of the rest. */
export function listed(names: readonly string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.slice(0, MOST_LISTED).join(', ') + more;
}
