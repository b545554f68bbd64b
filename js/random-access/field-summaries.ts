import { fieldPath } from '../query/filter-text.js';
import { Kind, Style } from '../wasm/constants.js';
import type { FieldLayout } from '../wasm/values.js';

/** A field that `where`, `sort()` and `histogram()` can name. */
export interface FieldSummary {
  /** Such as `order.id`, with odd names quoted. */
  readonly path: string;
  /** `'any'` where each event decides. UUIDs and addresses are `'text'`. */
  readonly kind: 'number' | 'boolean' | 'text' | 'bytes' | 'any';
  /** Whether one event can have several values at this path. */
  readonly isArray: boolean;
  /** Whether its numbers are written in hex, as a pointer's are. */
  readonly isHex: boolean;
  /** Whether `event.labels` may have it. */
  readonly hasLabels: boolean;
}

/** The events of one name. */
export interface EventSummary {
  readonly name: string;
  readonly count: number;
  /** A struct is listed by its members. */
  readonly fields: readonly FieldSummary[];
}

/** @internal What `pd_index_describe_shapes()` writes of one shape. */
export interface ShapeDocument {
  readonly name: string;
  readonly count: number;
  readonly fields: readonly FieldLayout[];
  /** The names of the fields that have labels. */
  readonly labelled: readonly string[];
}

type Leaf = Omit<FieldSummary, 'hasLabels'>;

interface Pool {
  count: number;
  readonly byPath: Map<string, FieldSummary>;
}

function kindName(kind: number): FieldSummary['kind'] {
  if (kind === Kind.bool) return 'boolean';
  if (kind === Kind.bytes) return 'bytes';
  if (kind === Kind.variant) return 'any';
  return kind < Kind.text ? 'number' : 'text';
}

function leaves(fields: readonly FieldLayout[], above: string[], inArray: boolean): Leaf[] {
  return fields.flatMap(({ name, kind, style, isArray, members }: FieldLayout): Leaf[] =>
    kind === Kind.struct
      ? leaves(members, [...above, name], inArray || isArray)
      : [
          {
            path: fieldPath(...above, name),
            kind: kindName(kind),
            isArray: inArray || isArray,
            isHex: style === Style.hex,
          },
        ],
  );
}

/** @internal Events of one name may have several shapes, whose fields are then pooled. */
export function summarize(shapes: readonly ShapeDocument[]): EventSummary[] {
  const byName = new Map<string, Pool>();
  for (const { name, count, fields, labelled } of shapes) {
    const pooled = byName.get(name) ?? { count: 0, byPath: new Map() };
    byName.set(name, pooled);
    pooled.count += count;
    const withLabels = new Set(labelled.map((field: string): string => fieldPath(field)));
    for (const leaf of leaves(fields, [], false)) {
      pooled.byPath.set(leaf.path, { ...leaf, hasLabels: withLabels.has(leaf.path) });
    }
  }
  return Array.from(
    byName,
    ([name, { count, byPath }]: [string, Pool]): EventSummary => ({
      name,
      count,
      fields: [...byPath.values()],
    }),
  );
}
