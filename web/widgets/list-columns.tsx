// The kinds of column that tables of results are made of.
import type { JSX } from 'preact';
import { visible } from '../text/names.js';
import { formatCount, formatDuration, formatShare } from '../text/numbers.js';
import type { ListColumn } from './list-table.js';

export function textColumn<Row>(
  title: string,
  key: (row: Row) => string | undefined,
  width: string = '110px',
): ListColumn<Row> {
  const cell = (row: Row): string => visible(key(row) ?? '');
  return { id: title, title, width, grows: true, isSortable: true, key, cell };
}

export function numberColumn<Row, Value extends number | bigint = number>(
  title: string,
  key: (row: Row) => Value | undefined,
  format: (value: Value) => string = formatCount,
  width: string = '88px',
): ListColumn<Row> {
  function cell(row: Row): string {
    const value = key(row);
    return value === undefined ? '' : format(value);
  }
  return { id: title, title, width, isNumeric: true, isSortable: true, key, cell };
}

export function durationColumn<Row>(
  title: string,
  key: (row: Row) => number | undefined,
): ListColumn<Row> {
  return numberColumn(title, key, formatDuration);
}

export function shareColumn<Row>(
  title: string,
  key: (row: Row) => number,
  whole: number,
): ListColumn<Row> {
  function cell(row: Row): JSX.Element {
    const share = formatShare(key(row), whole);
    return (
      <span class="share" style={{ '--share': share }}>
        {share}
      </span>
    );
  }
  return { ...numberColumn(title, key), cell };
}
