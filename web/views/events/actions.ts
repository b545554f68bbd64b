// What can be done with a cell of the table. The keys and the menu both come from this list.
import { pasteable, pasteableRow } from '../../text/pasting.js';
import type { Cell, Row } from '../../worker/row.js';
import { filterBy } from './columns.js';
import { addPath, setStep } from './grouping.js';
import { setShown, setWidth } from './layout.js';
import { filterValue, type Source, shownText } from './sources.js';
import type { Copier } from './use-copy.js';

export interface Action {
  readonly title: string;
  /** As the menu shows it, and as `shortcutOf` gives it. */
  readonly shortcut?: string;
  run(): void;
}

export interface Target {
  /** The columns that are shown. */
  readonly sources: readonly Source[];
  /** The current one of them. */
  readonly source?: Source;
  readonly row?: Row;
  /** The time step for grouping by time, if the recording has times. */
  readonly step?: string;
  /** The row with none of its texts cut short. */
  wholeRow(): Promise<Row>;
  /** Of the current column, in pixels. */
  width(): number;
  copy: Copier['copy'];
}

const WIDTH_STEP = 32;

export function shortcutOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const isLetter = /^[a-z]$/i.test(key);
  const modifiers = [
    (ctrlKey || metaKey) && 'Ctrl+',
    altKey && 'Alt+',
    shiftKey && isLetter && 'Shift+',
  ];
  return modifiers.filter(Boolean).join('') + (isLetter ? key.toUpperCase() : key);
}

function cellActions({ wholeRow, copy }: Target, source: Source, cell: Cell): (Action | false)[] {
  const value = filterValue(cell);
  const copyOf = (textOf: (whole?: Cell) => string): unknown =>
    copy(
      'value',
      wholeRow().then((row: Row): string => pasteable(textOf(source.read(row)))),
    );
  return [
    value !== undefined && {
      title: 'Keep the events with this value',
      shortcut: 'F',
      run: (): void => filterBy(source.path, value, false),
    },
    value !== undefined && {
      title: 'Remove the events with this value',
      shortcut: 'Shift+F',
      run: (): void => filterBy(source.path, value, true),
    },
    { title: 'Copy the value', shortcut: 'C', run: (): unknown => copyOf(shownText) },
    cell.label !== undefined && {
      title: 'Copy its number',
      shortcut: 'Shift+C',
      run: (): unknown => copyOf((whole?: Cell): string => whole?.text ?? ''),
    },
  ];
}

function rowAction({ sources, wholeRow, copy }: Target): Action {
  const textOf = (row: Row): string =>
    pasteableRow(sources.map(({ read }: Source): string => shownText(read(row))));
  return {
    title: 'Copy the row',
    shortcut: 'Ctrl+C',
    run: (): unknown => copy('row', wholeRow().then(textOf)),
  };
}

function columnActions({ sources, step = '', width }: Target, source: Source): (Action | false)[] {
  const { path, title } = source;
  const isTime = path === '$time';
  return [
    (!isTime || step !== '') && {
      title: `Group by ${title}`,
      shortcut: 'G',
      run: (): void => (isTime ? setStep(step) : addPath('group', path)),
    },
    { title: 'Widen', shortcut: '+', run: (): void => setWidth(source, width() + WIDTH_STEP) },
    { title: 'Narrow', shortcut: '-', run: (): void => setWidth(source, width() - WIDTH_STEP) },
    { title: 'Fit to the contents', shortcut: '=', run: (): void => setWidth(source) },
    sources.length > 1 && {
      title: `Hide ${title}`,
      shortcut: 'H',
      run: (): void => setShown(source, false),
    },
  ];
}

export function actionsOf(target: Target): Action[] {
  const { source, row } = target;
  const cell = row && source?.read(row);
  return [
    ...(source && cell ? cellActions(target, source, cell) : []),
    ...(row ? [rowAction(target)] : []),
    ...(source ? columnActions(target, source) : []),
  ].filter((action: Action | false): action is Action => action !== false);
}
