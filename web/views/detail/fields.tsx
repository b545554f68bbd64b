import type { JSX } from 'preact';
import { visible } from '../../text/names.js';
import { counted } from '../../text/numbers.js';
import { Button } from '../../widgets/button.js';
import { Fold } from '../../widgets/fold.js';
import type { FieldNode } from '../../worker/field-tree.js';
import { Value } from './value.js';

interface Props {
  nodes: readonly FieldNode[];
  /** The path whose histogram is shown. */
  charted: string | undefined;
  onChart(path: string | undefined): void;
  chart: JSX.Element | undefined;
}

const MOST_UNFOLDED = 8;

/** An event's fields, with its structs and arrays as nested lists. */
export function Fields(props: Props): JSX.Element {
  const { nodes, charted, onChart, chart } = props;

  function field({ name, path, type, text, value, children, isArray }: FieldNode): JSX.Element {
    const head = <span class="field-name">{visible(name)}</span>;
    const typeName = <span class="field-type muted">{visible(type)}</span>;
    if (children) {
      const size = isArray && <span class="muted">{counted(children.length, 'element')}</span>;
      return (
        <li key={path}>
          <Fold
            title={[head, size, typeName]}
            isOpen={!isArray || children.length <= MOST_UNFOLDED}
          >
            <Fields {...props} nodes={children} />
          </Fold>
        </li>
      );
    }
    const isCharted = path === charted;
    return (
      <li key={path}>
        <div class="field-line">
          {head}
          <Value path={path} value={value ?? null} text={text} />
          {typeName}
          {(typeof value === 'number' || typeof value === 'bigint') && (
            <Button
              class="chart-button"
              title="Histogram"
              aria-label={`Histogram of ${visible(path)}`}
              aria-expanded={isCharted}
              onClick={(): void => onChart(isCharted ? undefined : path)}
            />
          )}
        </div>
        {isCharted && chart}
      </li>
    );
  }
  return <ul class="fields">{nodes.map(field)}</ul>;
}
