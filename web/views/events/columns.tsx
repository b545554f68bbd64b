import type { FilterValue } from 'perf-data';
import type { ComponentChild, JSX } from 'preact';
import type { Address } from '../../state/address.js';
import { chooseEvent, equals, narrow } from '../../state/filter.js';
import { visible } from '../../text/names.js';
import { clamp } from '../../text/numbers.js';
import { hueOf } from '../../widgets/palette.js';
import type { Column } from '../../widgets/table-head.js';
import type { Row } from '../../worker/row.js';
import { widthOf } from './layout.js';
import { marked } from './marked.js';
import { filterValue, type Source, shownText } from './sources.js';

/** The longest text that each column has shown, so that columns widen but never jump back. */
export type Lengths = Map<string, number>;

const WIDEST = 44;
const NARROWEST_TEXT = 28;
/** A longer number, such as an address or a mask, would crowd its label. It shows on hover. */
const LONGEST_NUMBER = 5;

export function filterBy(path: string, value: FilterValue, isNegated: boolean): void {
  if (path === '$name' && !isNegated) chooseEvent(String(value));
  else narrow(equals(path, value, isNegated));
}

const hues = new Map<string, number>();

function eventName(name: string, find: string): JSX.Element {
  if (!hues.has(name)) hues.set(name, hueOf(hues.size));
  return (
    <span class="swatch" style={{ '--color': `hsl(${hues.get(name)} 60% 55%)` }}>
      {marked(name, find)}
    </span>
  );
}

function eventText({ text, labels }: Row, { find, values }: Address): ComponentChild {
  if (labels.length === 0 || values !== 'labels') return marked(text, find);
  return [<b key="labels">{marked(labels.join(' '), find)} </b>, marked(text, find)];
}

/** A search does not look at times and ids. */
export function isSearched({ path, isNumeric }: Source): boolean {
  return !(isNumeric && path.startsWith('$'));
}

function contentOf(source: Source, row: Row, address: Address): ComponentChild {
  const { path, read } = source;
  const find = isSearched(source) ? address.find : '';
  if (path === '$name') return eventName(row.name, find);
  if (path === '$text') return eventText(row, address);
  const { text = '', label } = read(row) ?? {};
  if (label === undefined) return marked(text, find);
  return (
    <span title={`${visible(label)} (${visible(text)})`}>
      {marked(label, find)}
      {text.length <= LONGEST_NUMBER && <span class="muted"> {visible(text)}</span>}
    </span>
  );
}

/** In characters. It is `undefined` if the row has no such value. */
function lengthOf({ path, read }: Source, row: Row): number | undefined {
  const cell = read(row);
  if (!cell) return undefined;
  const hasNumber = cell.label !== undefined && cell.text.length <= LONGEST_NUMBER;
  const extra = path === '$name' ? 2 : hasNumber ? cell.text.length + 1 : 0;
  return visible(shownText(cell)).length + extra;
}

/** A value of the event's own, such as its CPU, gets no column until a row has had it. */
export function hasColumn({ path }: Source, lengths: Lengths): boolean {
  return lengths.has(path) || path === '$text' || !path.startsWith('$');
}

/** `rows` are those in view. */
export function columnsOf(
  sources: readonly Source[],
  rows: readonly Row[],
  lengths: Lengths,
  address: Address,
): Column<Row>[] {
  function columnOf(source: Source): Column<Row> | [] {
    const { path, title, isNumeric, hasLabels, read } = source;
    const isText = path === '$text';
    for (const row of isText ? [] : rows) {
      const length = lengthOf(source, row);
      if (length !== undefined) lengths.set(path, Math.max(lengths.get(path) ?? 0, length));
    }
    if (!hasColumn(source, lengths)) return [];
    const pixels = widthOf(source);
    const fitted = clamp(lengths.get(path) ?? 0, title.length + 2, WIDEST) + 2.5;
    return {
      ...{ id: path, title, isSortable: !isText, grows: isText },
      isNumeric: isNumeric && !hasLabels,
      width: pixels ? `${pixels}px` : `${isText ? NARROWEST_TEXT : fitted}ch`,
      cell: (row: Row): ComponentChild => contentOf(source, row, address),
      onDoubleClick(row: Row, event: MouseEvent): void {
        const value = filterValue(read(row));
        if (value !== undefined) filterBy(path, value, event.shiftKey);
      },
    };
  }
  return sources.flatMap(columnOf);
}
