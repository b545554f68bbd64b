import { type FilterValue, type Frame, fieldPath, type TraceEvent } from 'perf-data';
import { type FieldNode, fieldTree } from './field-tree.js';

export interface Cell {
  readonly text: string;
  readonly value?: FilterValue;
  /** What stands for the value, such as `openat`. */
  readonly label?: string;
}

/** An event, as a line of the table. */
export interface Row
  extends Pick<TraceEvent, 'name' | 'time' | 'cpu' | 'pid' | 'tid' | 'comm' | 'period'> {
  readonly text: string;
  /** By path. */
  readonly cells: Map<string, Cell>;
  /** The labels that neither a cell nor the name or the text shows, such as a system call's. */
  readonly labels: string[];
}

/** No screen shows more on one line. */
const LONGEST_TEXT = 1000;

/**
 * The cells are keyed by path. As in a filter, a member of an array of structs stands for that
 * member of every element.
 */
function cellsOf(node: FieldNode, steps: string[]): [string, Cell][] {
  const { children, isArray, value } = node;
  if (children && !isArray) {
    return children.flatMap((member: FieldNode): [string, Cell][] =>
      cellsOf(member, [...steps, member.name]),
    );
  }
  if (!children?.length) return [[fieldPath(...steps), { text: node.text ?? '[]', value }]];
  const lists = new Map<string, string[]>();
  for (const element of children) {
    for (const [path, { text }] of cellsOf(element, steps)) {
      if (!lists.has(path)) lists.set(path, []);
      lists.get(path)?.push(text);
    }
  }
  return Array.from(lists, ([path, texts]: [string, string[]]): [string, Cell] => [
    path,
    { text: `[${texts.join(', ')}]` },
  ]);
}

const TRACEPOINT = 2;

/** A tracepoint's own address says nothing, and resolving it would warn of missing symbols. */
export function stackOf(event: TraceEvent): TraceEvent['stack'] {
  return event.callchain || event.type?.attr?.type !== TRACEPOINT ? event.stack : undefined;
}

/** A profile's sample has no text of its own, so it is summarized by its stack. */
function summaryOf(event: TraceEvent): string {
  if (event.text) return event.text;
  const names = (stackOf(event) ?? []).map(({ name }: Frame): string => name);
  return names.filter((name: string, i: number): boolean => name !== names[i - 1]).join(' ← ');
}

function unshownLabels({ name, text, labels }: TraceEvent): string[] {
  const shown = `${name} ${text}`;
  return (Object.values(labels) as string[]).filter(
    (label: string): boolean => !shown.includes(label),
  );
}

/** Its texts are cut to `longest` characters. */
export function rowOf(event: TraceEvent, hasFields: boolean, longest: number = LONGEST_TEXT): Row {
  const { name, time, cpu, pid, tid, comm, period } = event;
  const cells = new Map<string, Cell>();
  for (const field of hasFields ? fieldTree(event) : []) {
    for (const [path, { text, value }] of cellsOf(field, [field.name])) {
      cells.set(path, { text: text.slice(0, longest), value, label: field.label });
    }
  }
  return {
    ...{ name, time, cpu, pid, tid, comm, period, cells },
    text: summaryOf(event).slice(0, longest),
    labels: hasFields ? [] : unshownLabels(event),
  };
}
