import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { address, navigate } from '../state/address.js';
import { useStore } from '../state/store.js';
import { HEAD_HEIGHT, ROW_HEIGHT, Table } from './table.js';
import type { Column, Sorting } from './table-head.js';

export type SortKey = string | number | bigint | undefined;

export interface ListColumn<Row> extends Column<Row> {
  key(row: Row): SortKey;
}

interface Props<Row> {
  label: string;
  takesFocus?: boolean;
  columns: readonly ListColumn<Row>[];
  rows: readonly Row[];
  /** Makes the table as tall as its rows, up to this many. Without it, it fills its parent. */
  mostRows?: number;
  onActivate?(row: Row): void;
}

/** Rows that lack the key come last, whichever the order. */
function sorted<Row>(rows: readonly Row[], key: (row: Row) => SortKey, sign: number): Row[] {
  return rows.toSorted((first: Row, second: Row): number => {
    const [a, b] = [key(first), key(second)];
    if (a === undefined || b === undefined)
      return Number(a === undefined) - Number(b === undefined);
    return a === b ? 0 : a < b ? -sign : sign;
  });
}

/** The address has each sorted table's label and column, with a minus before one that descends. */
function useSorting(label: string): [Sorting | undefined, (sorting: Sorting) => void] {
  const tables = new URLSearchParams(useStore(address).tables);
  const given = tables.get(label);
  function setSorting({ column, order }: Sorting): void {
    tables.set(label, order === 'descending' ? `-${column}` : column);
    navigate({ tables: tables.toString() });
  }
  const order = given?.startsWith('-') ? 'descending' : 'ascending';
  return [given ? { column: given.replace(/^-/, ''), order } : undefined, setSorting];
}

/** A table of rows that the page holds, sortable by every column. */
export function ListTable<Row>(props: Props<Row>): JSX.Element {
  const { label, columns, rows, mostRows, onActivate } = props;
  const [sorting, setSorting] = useSorting(label);
  const [chosen, setChosen] = useState<Row>();
  const list = useMemo((): readonly Row[] => {
    const column = columns.find(({ id }: Column<Row>): boolean => id === sorting?.column);
    return column ? sorted(rows, column.key, sorting?.order === 'ascending' ? 1 : -1) : rows;
  }, [rows, sorting?.column, sorting?.order]);
  const selected = list.indexOf(chosen as Row);
  // Half a row shows that there are more, where scroll bars are hidden.
  const height = mostRows && HEAD_HEIGHT + ROW_HEIGHT * Math.min(mostRows + 0.5, rows.length);
  return (
    <div class="list-table" style={{ height: height && `${height}px` }}>
      <Table
        label={label}
        takesFocus={props.takesFocus}
        columns={columns}
        length={list.length}
        content={list}
        rowAt={(index: number): Row => list[index]}
        selected={selected < 0 ? undefined : selected}
        onSelect={(index: number): void => setChosen(list[index])}
        onActivate={onActivate}
        sorting={sorting}
        onSort={setSorting}
      />
    </div>
  );
}
