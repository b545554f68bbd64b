import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { adjust } from '../../state/address.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { counted } from '../../text/numbers.js';
import { handleKey } from '../../widgets/keys.js';
import { shareColumn } from '../../widgets/list-columns.js';
import { Table } from '../../widgets/table.js';
import type { Column } from '../../widgets/table-head.js';
import type { TreeRow } from '../../worker/stacks/boxes.js';
import type { Code, NodeChange } from '../../worker/stacks/flame.js';
import { joinSteps } from '../../worker/stacks/paths.js';
import { SelectionBar } from './box-facts.js';
import { actionKeys } from './choices.js';
import { binaryColumn, changeColumns, sideColumns, weightColumn } from './columns.js';
import type { Measure } from './function-text.js';
import { zoomKeys } from './graph.js';
import { placeOf, type Stage } from './stage.js';

/** Deeper rows are indented less, so that their names stay in sight. */
const FULLY_INDENTED = 24;

function pathsOf(rows: readonly TreeRow[]): string[] {
  const paths: string[] = [];
  for (const { parent, step } of rows) paths.push(joinSteps([paths[parent] ?? '', step]));
  return paths;
}

function weightColumns({ shown }: Stage, first: TreeRow | undefined): Column<TreeRow>[] {
  if (first?.change) {
    const change = (row: TreeRow): NodeChange => row.change as NodeChange;
    const measure = (): Measure => shown;
    return [...changeColumns(['Change', '±%'], change, measure), ...sideColumns(change, measure)];
  }
  const total = (row: TreeRow): number => row.total;
  return [
    shareColumn(first?.step ? '% of zoom' : '% of all', total, first?.total ?? 0),
    weightColumn('Total', total, shown),
    ...(shown.inverted
      ? []
      : [weightColumn('Self', (row: TreeRow): number | undefined => row.self || undefined, shown)]),
  ];
}

/** The flame graph's tree as a table, from the zoomed box down. */
export function CallTreeTable({ stage }: { stage: Stage }): JSX.Element {
  const { recording, address, shown, place } = stage;
  const [toggles, setToggles] = useState(0);
  const answer = useAnswer(
    (): Promise<TreeRow[]> => recording.stacks.boxes.rows(placeOf(address)),
    [shown, address.zoom, address.frame, toggles],
  );
  const rows = answer.value ?? [];
  const paths = useMemo((): string[] => pathsOf(rows), [answer.value]);
  // The path is known at once, so that keys in quick succession each move by a row.
  const byPath = paths.indexOf(address.frame || address.zoom);
  const node = place.value?.selected.node;
  const selected =
    byPath >= 0 ? byPath : rows.findIndex((row: TreeRow): boolean => row.node === node);
  const current: TreeRow | undefined = rows[selected];

  const select = (index: number): void => adjust('frame', { frame: paths[index], function: '' });
  function setOpen(row: TreeRow, isOpen: boolean): void {
    recording.stacks.boxes.setOpen(shown.flame, row.node, isOpen);
    setToggles(toggles + 1);
  }
  const keys = {
    ...zoomKeys(stage),
    ...actionKeys(stage.subject),
    ArrowRight(): void {
      if (current?.isOpen) select(selected + 1);
      else if (current?.isOpen === false) setOpen(current, true);
    },
    ArrowLeft(): void {
      if (current?.isOpen) setOpen(current, false);
      else if (current && current.parent >= 0) select(current.parent);
    },
  };

  function nameCell(row: TreeRow): JSX.Element {
    const depth = row.row - rows[0].row;
    const indent = 9 * Math.min(depth, FULLY_INDENTED) + 3 * depth;
    return (
      <span class={row.isMarked ? 'call is-marked' : 'call'} style={{ paddingLeft: `${indent}px` }}>
        {row.isOpen !== undefined && (
          <button
            type="button"
            tabIndex={-1}
            aria-label="Its calls"
            aria-expanded={row.isOpen}
            onMouseDown={(event: MouseEvent): void => event.preventDefault()}
            onClick={(): void => setOpen(row, !row.isOpen)}
          />
        )}
        <span title={visible(row.code?.fullName ?? '')}>{visible(row.name)}</span>
        {row.unlisted > 0 && (
          <span class="muted"> ({counted(row.unlisted, 'lighter call')} not listed)</span>
        )}
      </span>
    );
  }
  const columns = [
    ...weightColumns(stage, rows[0]),
    { id: 'Function', title: 'Function', width: '220px', grows: true, cell: nameCell },
    binaryColumn((row: TreeRow): Code | undefined => row.code),
  ].map((column: Column<TreeRow>): Column<TreeRow> => ({ ...column, isSortable: false }));
  return (
    <div class="column" aria-busy={answer.isPending}>
      <div
        class="list-table"
        onKeyDownCapture={(event: KeyboardEvent): void => handleKey(event, keys)}
      >
        <Table
          label="Call tree"
          takesFocus
          columns={columns}
          length={rows.length}
          content={`${shown.flame} ${paths[0]}`}
          rowAt={(index: number): TreeRow => rows[index]}
          selected={selected < 0 ? undefined : selected}
          onSelect={select}
        />
      </div>
      <SelectionBar stage={stage} />
    </div>
  );
}
