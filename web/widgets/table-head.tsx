import type { ComponentChild, JSX } from 'preact';
import { followDrag } from './pointer.js';

export interface Column<Row> {
  readonly id: string;
  readonly title: string;
  /** A CSS length. */
  readonly width: string;
  /** Whether it takes the room that is left. */
  readonly grows?: boolean;
  readonly isNumeric?: boolean;
  readonly isSortable?: boolean;
  cell(row: Row): ComponentChild;
  onDoubleClick?(row: Row, event: MouseEvent): void;
}

export interface Sorting {
  readonly column: string;
  readonly order: 'ascending' | 'descending';
}

export interface HeadProps {
  sorting?: Sorting;
  onSort?(sorting: Sorting): void;
  /** Gives each heading an edge to drag. A double click there gives no width. */
  onResize?(column: string, pixels?: number): void;
}

interface Props<Row> extends HeadProps {
  columns: readonly Column<Row>[];
}

function Edge({ onResize }: { onResize(pixels?: number): void }): JSX.Element {
  function drag(press: PointerEvent): void {
    const { offsetWidth } = (press.currentTarget as HTMLElement).parentElement as HTMLElement;
    followDrag(press, {
      move: ({ clientX }: PointerEvent): void => onResize(offsetWidth + clientX - press.clientX),
    });
  }
  return (
    <span
      class="column-edge"
      aria-hidden="true"
      title="Drag to resize. Double-click to fit."
      onPointerDown={drag}
      onDblClick={(): void => onResize()}
    />
  );
}

export function TableHead<Row>({ columns, sorting, onSort, onResize }: Props<Row>): JSX.Element {
  function heading({ id, title, isNumeric, isSortable }: Column<Row>): JSX.Element {
    const order = sorting?.column === id ? sorting.order : undefined;
    // A numeric column descends first, since users most often look for the largest.
    const descends = order ? order === 'ascending' : isNumeric;
    const sort = (): void => onSort?.({ column: id, order: descends ? 'descending' : 'ascending' });
    return (
      <div
        key={id}
        role="columnheader"
        data-column={id}
        aria-sort={order}
        class={isNumeric ? 'numeric' : undefined}
      >
        {isSortable ? (
          <button type="button" title={`Sort by ${title}`} onClick={sort}>
            {title}
          </button>
        ) : (
          title
        )}
        {onResize && <Edge onResize={(pixels?: number): void => onResize(id, pixels)} />}
      </div>
    );
  }
  return (
    <div role="row" aria-rowindex={1} class="table-head">
      {columns.map(heading)}
    </div>
  );
}
