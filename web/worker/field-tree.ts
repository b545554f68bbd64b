import {
  type FilterValue,
  type FormatField,
  fieldPath,
  type Item,
  type TraceEvent,
} from 'perf-data';

/** A field, a struct's member or an array's element. */
export interface FieldNode {
  readonly name: string;
  /** As a filter names it. */
  readonly path: string;
  readonly type: string;
  /** A value has both of these; a struct or an array has `children`. */
  readonly text?: string;
  readonly value?: FilterValue;
  /** What stands for the whole of an event's own field, such as `openat`. */
  readonly label?: string;
  readonly children?: FieldNode[];
  readonly isArray?: boolean;
}

interface Level {
  readonly steps: (string | number)[];
  readonly children: FieldNode[];
  readonly isArray: boolean;
}

/** As a tracepoint declares it, or else in EventHeader's words. */
function typeOf(item: Item, declared: readonly FormatField[] | undefined): string {
  if (item.index !== undefined || item.encoding === 'Struct') return '';
  const field = declared?.find(({ name }: FormatField): boolean => name === item.name);
  const format = item.format === 'Default' ? '' : ` ${item.format}`;
  return field?.type ?? `${item.encoding}${format}${item.type === 'arrayBegin' ? '[]' : ''}`;
}

function labelled(node: FieldNode, label: string | undefined): FieldNode {
  // Without kallsyms, the label of a kernel function is only its address again.
  if (label === undefined || label.toLowerCase() === node.text?.toLowerCase()) return node;
  // The text of an errno has its name already, as in `ENOENT(2)`.
  return { ...node, label, text: node.text?.startsWith(`${label}(`) ? `${node.value}` : node.text };
}

export function fieldTree(event: TraceEvent): FieldNode[] {
  const root: Level = { steps: [], children: [], isArray: false };
  const levels = [root];
  const declared = event.header ? undefined : event.type?.format?.fields;
  for (const item of event.items()) {
    if (item.type === 'arrayEnd' || item.type === 'structEnd') {
      levels.pop();
      continue;
    }
    const parent = levels[levels.length - 1];
    const step = parent.isArray ? parent.children.length : item.key;
    const steps = [...parent.steps, step];
    const node = { name: String(step), path: fieldPath(...steps), type: typeOf(item, declared) };
    if (item.type === 'value') {
      parent.children.push({ ...node, text: item.text, value: item.value as FilterValue });
    } else {
      const level = { steps, children: [], isArray: item.type === 'arrayBegin' };
      parent.children.push({ ...node, children: level.children, isArray: level.isArray });
      levels.push(level);
    }
  }
  const labels = new Map(Object.entries(event.labels));
  return root.children.map((node: FieldNode): FieldNode => labelled(node, labels.get(node.name)));
}
