// The filter that selects the events of one group.
import { fieldPath, filterLiteral } from '../query/filter-text.js';
import type { GroupKey } from './group-types.js';

/** @internal What core/analysis/groups/question.c says of one field. */
export interface GroupColumn {
  readonly isWide: boolean;
  readonly isHex: boolean;
  readonly isAttribute: boolean;
  readonly steps: readonly (readonly [name: string, element?: number])[];
  /** The names of the events in which the field has a label. */
  readonly labelled: readonly string[];
}

/** @internal For a list, `arrayStep` is the step of the path that names the array. */
export type KeyFilter = (key: GroupKey, arrayStep: number) => string;

function valueFilter(path: string, value: GroupKey): string {
  // A comparison is false for an event that lacks the field.
  if (value === null) return `!(${path} != null)`;
  return `${path} == ${filterLiteral(value as Exclude<GroupKey, GroupKey[]>)}`;
}

/** @internal */
export function keyFilterOf({ isAttribute, steps, labelled }: GroupColumn): KeyFilter {
  const pathOf = (...parts: unknown[]): string =>
    (isAttribute ? '$' : '') + fieldPath(...(parts.flat(2) as (string | number)[]));
  const path = pathOf(steps);
  // Where the field has a label, an event with the same number is in the group of that label.
  const unlabelled = labelled
    .map((name: string): string => ` && $name != ${filterLiteral(name)}`)
    .join('');
  const itemPaths: string[][] = [];
  return (key: GroupKey, arrayStep: number): string => {
    if (!Array.isArray(key)) {
      return valueFilter(path, key) + (typeof key === 'string' || key === null ? '' : unlabelled);
    }
    const array = steps.slice(0, arrayStep + 1);
    itemPaths[arrayStep] ??= [];
    const paths = itemPaths[arrayStep];
    const items = key.map((item: GroupKey, index: number): string => {
      paths[index] ??= pathOf(array, index, steps.slice(arrayStep + 1));
      return ` && ${valueFilter(paths[index], item)}`;
    });
    return `${pathOf(array)}.length == ${key.length}${items.join('')}`;
  };
}

/** @internal */
export function stepFilter(time: bigint | null, every: bigint): string {
  if (time === null) return '!($time >= +0) && !($time < +0)';
  const end = time + every;
  return `$time >= ${time < 0n ? 0n : time}${end < 2n ** 64n ? ` && $time < ${end}` : ''}`;
}
