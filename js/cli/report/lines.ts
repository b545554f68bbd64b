// The section of the hottest source lines.
import type { CallTree, ProfileLine } from '../../analysis/call-tree-types.js';
import { inert } from '../../base/inert.js';
import { grouped } from '../text.js';
import { type Column, percent, table } from './cells.js';
import { heading, selfOf, totalOf, wholeOf } from './profile.js';
import type { ProfileView } from './profile-flags.js';
import type { SourceText } from './source-text.js';

/** The lines in which a stack ends. The others only hold calls. */
function ranLines({ lines }: CallTree): ProfileLine[] {
  return lines.filter(({ selfSamples }: ProfileLine): boolean => selfSamples > 0);
}

export const hasLines = (tree: CallTree): boolean => ranLines(tree).length > 0;

/** Names each file by the fewest last parts of its path that no other of `paths` ends with. */
function fileNamer(paths: readonly string[]): (path: string) => string {
  const ending = (path: string, count: number): string => path.split('/').slice(-count).join('/');
  const byBaseName = new Map<string, Set<string>>();
  for (const path of paths) {
    const name = ending(path, 1);
    byBaseName.set(name, (byBaseName.get(name) ?? new Set<string>()).add(path));
  }
  return (path: string): string => {
    const alike = [...(byBaseName.get(ending(path, 1)) ?? [])];
    for (let count = 1; ; count++) {
      const name = ending(path, count);
      const isShared = (other: string): boolean => other !== path && ending(other, count) === name;
      if (name === path || !alike.some(isShared)) return name;
    }
  };
}

export function sourceLines(tree: CallTree, view: ProfileView, source?: SourceText): string[] {
  const { top, weight } = view;
  const [self, total] = [selfOf(weight), totalOf(weight)];
  const rows = ranLines(tree).sort(
    (a: ProfileLine, b: ProfileLine): number => self(b) - self(a) || total(b) - total(a),
  );
  const files = rows.slice(0, top).map(({ file }: ProfileLine): string => file);
  const nameOf = fileNamer(files);
  const share = (part: number): string => percent(part, wholeOf(tree, view));
  const columns: Column<ProfileLine>[] = [
    ['Self', (row: ProfileLine): string => share(self(row))],
    ['Samples', (row: ProfileLine): string => grouped(row.selfSamples)],
    [
      'Total',
      (row: ProfileLine): string => (tree.hasStacks && view.showsTotals ? share(total(row)) : ''),
    ],
    ['Line', ({ file, line }: ProfileLine): string => `${nameOf(file)}:${line}`, 'text'],
    ['Function', (row: ProfileLine): string => row.function, 'text'],
    ['Source', (row: ProfileLine): string => source?.of(row) ?? '', 'text'],
  ];
  const lines = [...heading('Top lines', tree, view), ...table(rows, columns, top)];
  const rest = rows.reduce(
    (left: number, row: ProfileLine): number => left - self(row),
    tree[weight],
  );
  if (rest > 0) lines.push(`  ${share(rest)} is in code without line information.`, '');
  const changed = [...new Set(files)].filter((file: string): unknown => source?.changed.has(file));
  if (changed.length > 0) {
    const list = inert(changed.map(nameOf).join(', '));
    lines.push(`  No text is shown from files that changed after the build: ${list}.`, '');
  }
  return lines;
}

export function sourceLineData(tree: CallTree, source?: SourceText): unknown {
  return ranLines(tree).map((row: ProfileLine): unknown => ({
    ...row,
    text: source?.of(row),
  }));
}
