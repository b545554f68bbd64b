import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { clamp } from '../text/numbers.js';
import { handleKey } from './keys.js';
import { claimSecondClick } from './pointer.js';
import { type Column, type HeadProps, TableHead } from './table-head.js';
import { useFocus } from './use-focus.js';
import { useSize } from './use-size.js';
import { useVirtualScroll } from './use-virtual-scroll.js';

/** table.css has the same heights. */
export const ROW_HEIGHT = 24;
export const HEAD_HEIGHT = 28;

export interface TableProps<Row> extends HeadProps {
  label: string;
  takesFocus?: boolean;
  /** A function is given the rows in view, so that it can fit the columns to them. */
  columns: readonly Column<Row>[] | ((inView: Row[]) => readonly Column<Row>[]);
  length: number;
  /**
   * A change of this value means that the rows are different, and the table scrolls back to its
   * top.
   */
  content?: unknown;
  /** `undefined` while the row is on its way. */
  rowAt(index: number): Row | undefined;
  /** Is kept in view when it changes. */
  selected?: number;
  /** The id of the column whose cell is current in the selected row. It is kept in view too. */
  column?: string;
  onSelect(index: number): void;
  /** A click, or Enter. */
  onActivate?(row: Row): void;
  /** Says which rows are in view. */
  onShow?(start: number, end: number): void;
}

/** A table of any length, of which only the rows in view exist. */
export function Table<Row>(props: TableProps<Row>): JSX.Element {
  const { length, rowAt, selected, onSelect, onActivate, onShow } = props;
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const { height } = useSize(element);
  useFocus(element, props.takesFocus === true);
  const room = Math.max(0, height - HEAD_HEIGHT);
  const scroll = useVirtualScroll(element, length * ROW_HEIGHT, room);
  const start = Math.floor(scroll.top / ROW_HEIGHT);
  const end = Math.min(length, Math.ceil((scroll.top + room) / ROW_HEIGHT));
  const inView = Array.from({ length: end - start }, (_: unknown, i: number): Row | undefined =>
    rowAt(start + i),
  );
  const columns =
    typeof props.columns === 'function'
      ? props.columns(inView.filter(Boolean) as Row[])
      : props.columns;
  const isSelectedShown = selected !== undefined && selected >= start && selected < end;
  const current = columns.find((column: Column<Row>): boolean => column.id === props.column);

  useLayoutEffect((): void => onShow?.(start, end), [onShow, start, end]);
  useLayoutEffect((): void => scroll.scrollTo(0), [props.content]);
  useLayoutEffect((): void => {
    if (selected === undefined || room === 0) return;
    const top = selected * ROW_HEIGHT;
    if (selected < start - 1 || selected > end)
      scroll.scrollTo(ROW_HEIGHT * Math.round((top - room / 2) / ROW_HEIGHT));
    else scroll.reveal(top, top + ROW_HEIGHT);
  }, [selected, room, props.content]);

  useLayoutEffect((): void => {
    const heading =
      element.current?.querySelector('.table-head')?.children[
        columns.indexOf(current as Column<Row>)
      ];
    heading?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [current?.id]);

  function activate(index: number): void {
    const row = rowAt(index);
    onSelect(index);
    if (row) onActivate?.(row);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== element.current || length === 0) return;
    const go = (index: number): void => onSelect(clamp(index, 0, length - 1));
    const move = (rows: number): void => go(isSelectedShown ? selected + rows : start);
    const page = Math.floor(room / ROW_HEIGHT) - 1;
    handleKey(event, {
      ArrowDown: (): void => move(1),
      ArrowUp: (): void => move(-1),
      PageDown: (): void => move(page),
      PageUp: (): void => move(-page),
      Home: (): void => go(0),
      End: (): void => go(length),
      Enter: (): void => activate(selected ?? start),
    });
  }

  function line(row: Row | undefined, offset: number): JSX.Element {
    const index = start + offset;
    return (
      <div
        key={offset}
        id={`${id}-${index}`}
        role="row"
        aria-rowindex={index + 2}
        aria-selected={index === selected}
        aria-busy={!row}
        onClick={(): void => activate(index)}
      >
        {columns.map(
          (column: Column<Row>): JSX.Element =>
            cell(column, row, index === selected && column === current ? `${id}-cell` : undefined),
        )}
      </div>
    );
  }

  const widths = columns.map(({ width, grows }: Column<Row>): string =>
    grows ? `minmax(${width}, 1fr)` : width,
  );
  const leastWidth = columns.map(({ width }: Column<Row>): string => width).join(' + ');
  return (
    <div
      ref={element}
      class={onActivate ? 'table has-links' : 'table'}
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={length + 1}
      aria-activedescendant={isSelectedShown ? `${id}-${current ? 'cell' : selected}` : undefined}
      style={{ '--columns': widths.join(' ') }}
      onScroll={scroll.onScroll}
      onWheel={scroll.onWheel}
      onKeyDown={onKeyDown}
    >
      <div class="table-window" style={{ height: `${height}px`, minWidth: `calc(${leastWidth})` }}>
        <TableHead {...props} columns={columns} />
        <div
          role="rowgroup"
          style={{ marginTop: `${Math.round(start * ROW_HEIGHT - scroll.top)}px` }}
        >
          {inView.map(line)}
        </div>
      </div>
      <div style={{ height: `${scroll.spacer}px` }} />
    </div>
  );
}

/** Only the current cell has an `id`. */
function cell<Row>(column: Column<Row>, row: Row | undefined, id?: string): JSX.Element {
  const onDoubleClick = (event: MouseEvent): void => row && column.onDoubleClick?.(row, event);
  return (
    <div
      id={id}
      role="gridcell"
      data-column={column.id}
      class={column.isNumeric ? 'numeric' : undefined}
      onPointerEnter={explainIfCut}
      onClick={(event: MouseEvent): void => claimSecondClick(event, onDoubleClick)}
    >
      {row && column.cell(row)}
    </div>
  );
}

function explainIfCut(event: PointerEvent): void {
  const target = event.currentTarget as HTMLElement;
  target.title = target.scrollWidth > target.clientWidth ? target.textContent : '';
}
