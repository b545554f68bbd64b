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

function pathOf({ isAttribute }: GroupColumn, steps: readonly unknown[]): string {
  return (isAttribute ? '$' : '') + fieldPath(...(steps.flat() as (string | number)[]));
}

function testsOfValue(path: string, value: GroupKey): string {
  // A comparison is false for an event that lacks the field.
  if (value === null) return `!(${path} != null)`;
  return `${path} == ${filterLiteral(value as Exclude<GroupKey, GroupKey[]>)}`;
}

/** @internal For a list, `arrayStep` is the step of the path that names the array. */
export function testsOfKey(column: GroupColumn, key: GroupKey, arrayStep: number): string[] {
  const { steps, labelled } = column;
  if (Array.isArray(key)) {
    const [array, rest] = [steps.slice(0, arrayStep + 1), steps.slice(arrayStep + 1)];
    const items = key.map((item: GroupKey, index: number): string =>
      testsOfValue(pathOf(column, [...array, index, ...rest]), item),
    );
    return [`${pathOf(column, array)}.length == ${key.length}`, ...items];
  }
  // Where the field has a label, an event with this number is in the group of that label.
  const others = typeof key === 'string' || key === null ? [] : labelled;
  return [
    testsOfValue(pathOf(column, steps), key),
    ...others.map((name: string): string => `$name != ${filterLiteral(name)}`),
  ];
}

/** @internal */
export function testsOfStep(time: bigint | null, every: bigint): string[] {
  if (time === null) return ['!($time >= +0)', '!($time < +0)'];
  const end = time + every;
  return [`$time >= ${time < 0n ? 0n : time}`, ...(end < 2n ** 64n ? [`$time < ${end}`] : [])];
}
