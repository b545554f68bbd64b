import type { FilterValue, TraceEvent } from 'perf-data';
import { frameName } from '../text/names.js';
import { type FieldNode, fieldTree } from './field-tree.js';

export interface Cell {
  readonly text: string;
  readonly value?: FilterValue;
}

/** An event, as a line of the table. */
export interface Row extends Pick<TraceEvent, 'name' | 'time' | 'cpu' | 'pid' | 'tid' | 'comm'> {
  readonly text: string;
  /** By path. */
  readonly cells: Map<string, Cell>;
}

/** No screen shows more on one line. */
const LONGEST_TEXT = 1000;

function textOf({ text, children = [], isArray }: FieldNode): string {
  if (text !== undefined) return text;
  const members = children.map((child: FieldNode): string =>
    isArray ? textOf(child) : `${child.name}: ${textOf(child)}`,
  );
  return isArray ? `[${members.join(', ')}]` : `{${members.join(', ')}}`;
}

function addCells(cells: Map<string, Cell>, nodes: FieldNode[]): void {
  for (const node of nodes) {
    if (node.children && !node.isArray) addCells(cells, node.children);
    else cells.set(node.path, { text: textOf(node).slice(0, LONGEST_TEXT), value: node.value });
  }
}

const TRACEPOINT = 2;

/** A tracepoint's own address says nothing, and resolving it would warn of missing symbols. */
export function stackOf(event: TraceEvent): TraceEvent['stack'] {
  return event.callchain || event.type?.attr?.type !== TRACEPOINT ? event.stack : undefined;
}

/** A profile's sample has no text of its own: what it says is where the CPU was. */
function summaryOf(event: TraceEvent): string {
  if (event.text) return event.text;
  const names = (stackOf(event) ?? []).map(frameName);
  return names.filter((name: string, i: number): boolean => name !== names[i - 1]).join(' ← ');
}

export function rowOf(event: TraceEvent, hasFields: boolean): Row {
  const { name, time, cpu, pid, tid, comm } = event;
  const cells = new Map<string, Cell>();
  if (hasFields) addCells(cells, fieldTree(event));
  return { name, time, cpu, pid, tid, comm, cells, text: summaryOf(event).slice(0, LONGEST_TEXT) };
}
