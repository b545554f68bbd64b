import type { FieldSummary, FilterValue } from 'perf-data';
import type { JSX } from 'preact';
import type { Address } from '../../state/address.js';
import { chooseEvent, equals, narrow } from '../../state/filter.js';
import { visible } from '../../text/names.js';
import { clamp } from '../../text/numbers.js';
import { formatTime, type TimeBase } from '../../text/time.js';
import { hueOf } from '../../widgets/palette.js';
import type { Column } from '../../widgets/table-head.js';
import type { Cell, Row } from '../../worker/row.js';

/** The longest text that each column has shown, so that columns widen but never jump back. */
export type Widths = Map<string, number>;

interface Source {
  /** As filters and sorting name it. */
  readonly path: string;
  readonly title: string;
  readonly isNumeric?: boolean;
  read(row: Row): Cell | undefined;
}

const WIDEST = 44;

function attribute(key: 'cpu' | 'tid' | 'comm' | 'name', title: string): Source {
  const read = ({ [key]: value }: Row): Cell | undefined =>
    value === undefined ? undefined : { text: String(value), value };
  return { path: `$${key}`, title, isNumeric: key === 'cpu' || key === 'tid', read };
}

function fieldSource({ path, kind, isArray }: FieldSummary): Source {
  const read = ({ cells }: Row): Cell | undefined => cells.get(path);
  return { path, title: visible(path), isNumeric: kind === 'number' && !isArray, read };
}

export function filterBy(path: string, value: FilterValue, event: MouseEvent): void {
  if (path === '$name' && !event.shiftKey) chooseEvent(String(value));
  else narrow(equals(path, value, event.shiftKey));
}

const hues = new Map<string, number>();

function EventName({ name }: { name: string }): JSX.Element {
  if (!hues.has(name)) hues.set(name, hueOf(hues.size));
  return (
    <span class="swatch" style={{ '--color': `hsl(${hues.get(name)} 60% 55%)` }}>
      {visible(name)}
    </span>
  );
}

const TEXT_COLUMN: Column<Row> = {
  id: 'text',
  title: 'Text',
  width: '28ch',
  grows: true,
  cell: ({ text }: Row): string => visible(text),
};

/** `fields` are those of the one event type that is chosen, and `rows` are those in view. */
export function columnsOf(
  fields: readonly FieldSummary[] | undefined,
  rows: readonly Row[],
  widths: Widths,
  base: TimeBase,
  clock: Address['clock'],
): Column<Row>[] {
  const readTime = ({ time }: Row): Cell | undefined =>
    time === undefined ? undefined : { text: formatTime(time, base, clock) };
  const attributes = [
    {
      path: '$time',
      title: clock === 'wall' ? 'Time (UTC)' : 'Time (s)',
      isNumeric: true,
      read: readTime,
    },
    attribute('cpu', 'CPU'),
    attribute('comm', 'Thread'),
    attribute('tid', 'TID'),
    ...(fields ? [] : [attribute('name', 'Event')]),
  ];

  function columnOf({ path, title, isNumeric, read }: Source): Column<Row> | [] {
    const text = (row: Row): string => visible(read(row)?.text ?? '');
    for (const row of rows) {
      if (read(row)) widths.set(path, Math.max(widths.get(path) ?? 0, text(row).length));
    }
    if (!widths.has(path) && path.startsWith('$')) return [];
    const longest = (widths.get(path) ?? 0) + (path === '$name' ? 2 : 0);
    return {
      ...{ id: path, title, isNumeric, isSortable: true },
      width: `${clamp(longest, title.length + 2, WIDEST) + 2.5}ch`,
      cell: path === '$name' ? ({ name }: Row): JSX.Element => <EventName name={name} /> : text,
      onDoubleClick(row: Row, event: MouseEvent): void {
        const value = read(row)?.value;
        if (value !== undefined) filterBy(path, value, event);
      },
    };
  }
  return [...[...attributes, ...(fields ?? []).map(fieldSource)].flatMap(columnOf), TEXT_COLUMN];
}
