// The columns of the table of groups: its keys, its count, and the figures of each measure.
import type { FieldSummary } from 'perf-data';
import type { Group, GroupKey } from 'perf-data/analysis';
import type { Address } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { clamp, formatCount, formatShare } from '../../text/numbers.js';
import { formatTime, type TimeBase } from '../../text/time.js';
import { formatValue, isHexPath } from '../../text/values.js';
import { shareColumn } from '../../widgets/list-columns.js';
import type { ListColumn, SortKey } from '../../widgets/list-table.js';
import type { Grouping } from '../../worker/group-reader.js';
import { titleOf } from './sources.js';

export interface GroupColumn extends ListColumn<Group> {
  /** What is copied, which for a figure is all its digits and no commas. */
  text(group: Group): string;
}

export interface Context {
  readonly groups: readonly Group[];
  readonly grouping: Grouping;
  /** The number of events in the query. */
  readonly total: number;
  readonly fields: readonly FieldSummary[];
  readonly base: TimeBase;
  readonly clock: Address['clock'];
}

type Figure = number | bigint | null | undefined;

const PERCENTILES = { min: 'Least', p50: 'Median', p90: 'p90', p99: 'p99', max: 'Most' } as const;
/** No path has brackets like these, so this id is not a key's too. */
export const COUNT_ID = 'count()';
const WIDEST = 56;

function keyText(key: GroupKey, path: string, isHex: boolean): string {
  if (key === null) return '(none)';
  if (!Array.isArray(key)) return formatValue(key, isHex);
  const items = key.map((item: GroupKey): string => keyText(item, path, isHex));
  return path === '$stack' ? items.join(' ← ') : `[${items.join(', ')}]`;
}

function fitted(column: Omit<GroupColumn, 'width'>, { groups }: Context): GroupColumn {
  const longest = groups.reduce(
    (most: number, group: Group): number => Math.max(most, String(column.cell(group)).length),
    0,
  );
  const width = `${clamp(longest, column.title.length + 2, WIDEST) + 2.5}ch`;
  return { ...column, width, isSortable: true };
}

function keyColumn(path: string, context: Context): GroupColumn {
  const isHex = isHexPath(path, context.fields);
  const text = ({ by }: Group): string => keyText(by[path], path, isHex);
  const isNumber = (key: GroupKey): boolean => typeof key === 'number' || typeof key === 'bigint';
  // Numbers and labels have no order between them, so a column with both is sorted as text.
  const isNumeric = context.groups.every(
    ({ by }: Group): boolean => by[path] === null || isNumber(by[path]),
  );
  function key(group: Group): SortKey {
    if (group.by[path] === null) return undefined;
    return isNumeric ? (group.by[path] as SortKey) : text(group);
  }
  const cell = (group: Group): string => visible(text(group));
  return fitted({ id: path, title: titleOf(path), isNumeric, key, text, cell }, context);
}

function stepColumn(context: Context): GroupColumn {
  const { base, clock } = context;
  const key = ({ time }: Group): bigint | undefined => time ?? undefined;
  const text = ({ time }: Group): string =>
    typeof time === 'bigint' ? formatTime(time, base, clock) : '(none)';
  const title = clock === 'wall' ? 'From (UTC)' : 'From (s)';
  return fitted({ id: 'every()', title, isNumeric: true, key, text, cell: text }, context);
}

function figureColumn(
  [id, title]: [id: string, title: string],
  read: (group: Group) => Figure,
  context: Context,
): GroupColumn {
  const key = (group: Group): number | bigint | undefined => read(group) ?? undefined;
  function cell(group: Group): string {
    const figure = key(group);
    if (figure === undefined) return '';
    const isWhole = typeof figure === 'bigint' || Number.isSafeInteger(figure);
    return isWhole ? formatCount(figure) : String(Number(figure.toPrecision(7)));
  }
  const text = (group: Group): string => String(key(group) ?? '');
  return fitted({ id, title, isNumeric: true, key, text, cell }, context);
}

function measureColumns(path: string, context: Context): GroupColumn[] {
  const name = titleOf(path);
  const suffix = context.grouping.measures.length > 1 ? ` ${name}` : '';
  return [
    figureColumn(
      [`sum(${path})`, `Sum of ${name}`],
      ({ sum }: Group): Figure => sum[path],
      context,
    ),
    ...Object.entries(PERCENTILES).map(
      ([key, title]: [string, string]): GroupColumn =>
        figureColumn(
          [`${key}(${path})`, title + suffix],
          ({ stats }: Group): Figure => stats[path]?.[key as keyof typeof PERCENTILES],
          context,
        ),
    ),
  ];
}

export function groupColumns(context: Context): GroupColumn[] {
  const { grouping, total } = context;
  const countOf = ({ count }: Group): number => count;
  const share = {
    ...shareColumn('Of events', countOf, total),
    ...{ id: 'share()', width: '120px' },
    text: ({ count }: Group): string => formatShare(count, total),
  };
  return [
    ...(grouping.every ? [stepColumn(context)] : []),
    ...grouping.by.map(
      (path: string): GroupColumn => ({
        ...keyColumn(path, context),
        grows: path === '$stack' || path === '$text',
      }),
    ),
    figureColumn([COUNT_ID, 'Count'], countOf, context),
    share,
    ...grouping.measures.flatMap((path: string): GroupColumn[] => measureColumns(path, context)),
  ];
}
