// Parquet stores a nested column as its leaves. Each entry of a leaf has a repetition level, which
// says in which list it continues, and a definition level, which says how much of its path exists.
import type { Cells, Named } from './sheet.js';

interface Levels {
  /** The number of entries: one for each value, and one for each null or empty list. */
  readonly length: number;
  /** The number of lists that hold the leaf, which is its greatest repetition level. */
  readonly depth: number;
  /** Both are absent at depth 0, where all levels are zero. */
  readonly repetition?: Uint8Array;
  readonly definition?: Uint8Array;
}

/** One leaf of one sheet. Its `cells` have a value, or a null, for each entry defined to `depth`. */
export interface Leaf extends Levels {
  readonly path: readonly string[];
  readonly cells: Exclude<Cells, { kind: 'list' | 'struct' }>;
  readonly cellCount: number;
}

/** Gives each list's entry way to an entry for each of its items. An empty list keeps its entry. */
function intoLists(outer: Levels, offsets: Int32Array, itemCount: number): Levels {
  const { depth } = outer;
  const repetition = new Uint8Array(outer.length + itemCount).fill(depth + 1);
  const definition = repetition.slice();
  let length = 0;
  for (let entry = 0, list = 0; entry < outer.length; entry++) {
    const defined = outer.definition?.[entry] ?? 0;
    const items = defined === depth ? offsets[list + 1] - offsets[list++] : 0;
    repetition[length] = outer.repetition?.[entry] ?? 0;
    if (items === 0) definition[length] = defined;
    length += items || 1;
  }
  return {
    length,
    depth: depth + 1,
    repetition: repetition.subarray(0, length),
    definition: definition.subarray(0, length),
  };
}

function leavesAt(path: string[], cells: Cells, cellCount: number, levels: Levels): Leaf[] {
  if (cells.kind === 'struct') {
    return cells.members.flatMap((member: Named): Leaf[] =>
      leavesAt([...path, member.name], member.cells, cellCount, levels),
    );
  }
  if (cells.kind !== 'list') return [{ ...levels, path, cells, cellCount }];
  const itemCount = cells.offsets[cellCount];
  const inner = intoLists(levels, cells.offsets, itemCount);
  return leavesAt([...path, 'list', 'element'], cells.items, itemCount, inner);
}

export function leavesOf(columns: readonly Named[], rows: number): Leaf[] {
  return leavesAt([], { kind: 'struct', members: columns }, rows, { length: rows, depth: 0 });
}
