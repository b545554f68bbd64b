import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { navigate } from '../../state/address.js';
import type { ViewProps } from '../../state/recording.js';
import { clamp, formatCount } from '../../text/numbers.js';
import { Button } from '../../widgets/button.js';
import type { Point } from '../../widgets/pointer.js';
import { Table } from '../../widgets/table.js';
import type { Column, Sorting } from '../../widgets/table-head.js';
import type { Listing } from '../../worker/event-reader.js';
import type { Row } from '../../worker/row.js';
import { type Action, actionsOf, shortcutOf } from './actions.js';
import { columnsOf, hasColumn, isSearched, type Lengths } from './columns.js';
import { GoTo } from './go-to.js';
import { setWidth, shownAmong } from './layout.js';
import { hasText } from './marked.js';
import { Menu } from './menu.js';
import { type Source, shownText } from './sources.js';
import { useCopy } from './use-copy.js';
import type { Rows } from './use-rows.js';
import type { Search } from './use-search.js';
import type { Selection } from './use-selection.js';

interface Props extends Pick<ViewProps, 'recording' | 'address'> {
  listing: Listing;
  length: number;
  rows: Rows;
  /** Every column, shown or not. */
  sources: readonly Source[];
  selection: Selection;
  landing: Search['landing'];
  /** The time step for grouping by time. */
  step: string | undefined;
}

interface OpenMenu {
  readonly at: Point;
  /** A heading's menu is about its column alone. */
  readonly isOfHeading?: boolean;
}

/** The table with the bar below it. Its current cell is what the keys and the menu act on. */
export function EventTable(props: Props): JSX.Element {
  const { recording, address, listing, length, rows, sources, selection } = props;
  const { sort, order, clock, values } = address;
  const { row: selected } = selection;
  const element = useRef<HTMLDivElement>(null);
  const [column, setColumn] = useState<string>();
  const [menu, setMenu] = useState<OpenMenu>();
  const { outcome, copy } = useCopy();
  const lengths = useMemo((): Lengths => new Map(), [listing.query?.name, clock, values]);
  const wanted = shownAmong(sources);
  const shown = (): Source[] => wanted.filter((one: Source): boolean => hasColumn(one, lengths));
  const sourceOf = (id: string | undefined): Source | undefined =>
    wanted.find(({ path }: Source): boolean => path === id);
  const part = (selector: string): HTMLElement | null | undefined =>
    element.current?.querySelector(selector);
  const select = (row: number): void => selection.select(clamp(row, 0, length - 1));

  // The column of a match becomes the current one, which brings it into view.
  const match = props.landing && rows.rowAt(props.landing.row);
  useLayoutEffect((): void => {
    if (!match || props.landing?.row !== selected) return;
    const hasMatch = (one: Source): boolean =>
      isSearched(one) && hasText(shownText(one.read(match)), address.find);
    setColumn(wanted.find(hasMatch)?.path ?? '$text');
  }, [props.landing, match === undefined]);

  const actions = (): Action[] =>
    actionsOf({
      ...{ sources: shown(), source: sourceOf(column), step: props.step, copy },
      row: selected === undefined || menu?.isOfHeading ? undefined : rows.rowAt(selected),
      wholeRow: (): Promise<Row> => recording.events.wholeRow(listing, selected as number),
      width: (): number => part(`[data-column="${CSS.escape(column ?? '')}"]`)?.offsetWidth ?? 0,
    });

  function onSort(sorting: Sorting): void {
    // Labels are aligned as text, but sort by their numbers, and so descend first as numbers do.
    const isNewNumber = sorting.column !== (sort || '$time') && sourceOf(sorting.column)?.isNumeric;
    const order = isNewNumber ? 'descending' : sorting.order;
    const isTimeOrder = sorting.column === '$time' && order === 'ascending';
    navigate({ sort: isTimeOrder ? '' : sorting.column, order });
  }
  function moveSideways(columns: number): void {
    const all = shown();
    const at = all.indexOf(sourceOf(column) as Source);
    setColumn(all[clamp(at + columns, 0, all.length - 1)].path);
  }
  function openBelow(anchor: Element | null | undefined): void {
    if (!sourceOf(column)) moveSideways(0);
    const { left = 0, bottom = 0 } = anchor?.getBoundingClientRect() ?? {};
    setMenu({ at: { x: left, y: bottom } });
  }
  const openAtCell = (): void => openBelow(part('[id$=-cell]') ?? part('.table-head'));

  function onKeyDown(event: KeyboardEvent): void {
    const shortcut = shortcutOf(event);
    const isTextCopy = shortcut === 'Ctrl+C' && getSelection()?.type === 'Range';
    if (!(event.target as Element).matches('.table, [role=menuitem]') || isTextCopy) return;
    const moves: Record<string, (() => void) | undefined> = {
      ArrowLeft: (): void => moveSideways(-1),
      ArrowRight: (): void => moveSideways(1),
      M: openAtCell,
    };
    const action = actions().find((one: Action): boolean => one.shortcut === shortcut);
    const run = action?.run ?? (menu ? undefined : moves[shortcut]);
    if (!run) return;
    event.preventDefault();
    setMenu(undefined);
    run();
  }

  /** Makes the cell or heading under the pointer the current one, and returns it. */
  function point({ target }: MouseEvent): HTMLElement | null {
    const cell = (target as Element).closest<HTMLElement>('[data-column]');
    if (cell) setColumn(cell.dataset.column);
    return cell;
  }
  function onContextMenu(event: MouseEvent): void {
    const cell = point(event);
    if (!cell && !(event.target as Element).matches('.table, [role=menuitem]')) return;
    event.preventDefault();
    if (cell) {
      // The heading is the first row, and rows count from 1.
      const row = Number(cell.parentElement?.ariaRowIndex) - 2;
      if (row >= 0) select(row);
      setMenu({ at: { x: event.clientX, y: event.clientY }, isOfHeading: row < 0 });
    } else if (!menu) openAtCell();
  }

  const position =
    selected === undefined
      ? 'Select a row for its fields. Right-click a value to filter, copy or group by it.'
      : `Row ${formatCount(selected + 1)} of ${formatCount(length)}`;
  return (
    <div
      ref={element}
      class="column events"
      aria-busy={rows.isPending && rows.value?.pages.size !== 0}
      {...{ onKeyDown, onContextMenu }}
      onClick={point}
    >
      <Table
        label="Events"
        takesFocus
        columns={(inView: Row[]): Column<Row>[] => columnsOf(wanted, inView, lengths, address)}
        {...{ length, selected, column, onSort }}
        content={listing}
        rowAt={rows.rowAt}
        onShow={rows.show}
        onSelect={select}
        sorting={sort ? { column: sort, order } : { column: '$time', order: 'ascending' }}
        onResize={(id: string, pixels?: number): void => setWidth(sourceOf(id) as Source, pixels)}
      />
      <div class="selection-bar">
        <span class="muted grow">{position}</span>
        <output id="copied">{outcome}</output>
        {selected !== undefined && (
          <Button
            aria-haspopup="menu"
            onClick={(event: MouseEvent): void => openBelow(event.currentTarget as Element)}
          >
            Actions
          </Button>
        )}
        <GoTo {...{ recording, address }} onRow={select} />
      </div>
      {menu && <Menu at={menu.at} actions={actions()} onClose={(): void => setMenu(undefined)} />}
    </div>
  );
}
