// What the table of events can have a column for.
import type { FieldSummary, FilterValue } from 'perf-data';
import type { Address } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { formatTime, type TimeBase } from '../../text/time.js';
import type { Cell, Row } from '../../worker/row.js';

export interface Source {
  /** As filters, sorting and grouping name it. */
  readonly path: string;
  readonly title: string;
  readonly isNumeric?: boolean;
  readonly hasLabels?: boolean;
  /** Whether it is hidden until the user asks for it. */
  readonly isExtra?: boolean;
  read(row: Row): Cell | undefined;
}

/** The event's own values, in the order of the columns and then of the keys to group by. */
export const ATTRIBUTE_TITLES: ReadonlyMap<string, string> = new Map([
  ['$cpu', 'CPU'],
  ['$comm', 'Thread'],
  ['$pid', 'PID'],
  ['$tid', 'TID'],
  ['$name', 'Event'],
  ['$period', 'Period'],
  ['$text', 'Text'],
  ['$function', 'Function'],
  ['$binary', 'Binary'],
  ['$stack', 'Stack'],
]);

export function titleOf(path: string): string {
  return ATTRIBUTE_TITLES.get(path) ?? visible(path);
}

function attribute(key: 'cpu' | 'pid' | 'tid' | 'comm' | 'name' | 'period'): Source {
  const path = `$${key}`;
  return {
    path,
    title: titleOf(path),
    isNumeric: key !== 'comm' && key !== 'name',
    isExtra: key === 'pid' || key === 'period',
    read: ({ [key]: value }: Row): Cell | undefined =>
      value === undefined ? undefined : { text: String(value), value },
  };
}

function fieldSource(
  { path, kind, isArray, hasLabels }: FieldSummary,
  withLabels: boolean,
): Source {
  function read({ cells }: Row): Cell | undefined {
    const cell = cells.get(path);
    return cell && !withLabels ? { ...cell, label: undefined } : cell;
  }
  const isNumeric = kind === 'number' && !isArray;
  return { path, title: titleOf(path), isNumeric, hasLabels: hasLabels && withLabels, read };
}

/** `fields` are those of the one event type that is chosen. */
export function sourcesOf(
  fields: readonly FieldSummary[] | undefined,
  base: TimeBase,
  { clock, values }: Address,
): Source[] {
  const time: Source = {
    path: '$time',
    title: clock === 'wall' ? 'Time (UTC)' : 'Time (s)',
    isNumeric: true,
    read: ({ time }: Row): Cell | undefined =>
      time === undefined ? undefined : { text: formatTime(time, base, clock) },
  };
  return [
    time,
    ...(['cpu', 'comm', 'pid', 'tid'] as const).map(attribute),
    ...(fields ? [] : [attribute('name')]),
    attribute('period'),
    ...(fields ?? []).map((field: FieldSummary): Source => fieldSource(field, values === 'labels')),
    { path: '$text', title: titleOf('$text'), read: ({ text }: Row): Cell => ({ text }) },
  ];
}

export function shownText(cell: Cell | undefined): string {
  return cell?.label ?? cell?.text ?? '';
}

/** What a filter compares the column with to find this cell. A label reads better than a number. */
export function filterValue(cell: Cell | undefined): FilterValue | undefined {
  return cell?.label ?? cell?.value;
}
