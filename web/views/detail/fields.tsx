import type { JSX } from 'preact';
import { navigate } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { counted } from '../../text/numbers.js';
import { Button } from '../../widgets/button.js';
import { Fold } from '../../widgets/fold.js';
import type { FieldNode } from '../../worker/field-tree.js';
import { CopyButton } from './copy-button.js';
import { Value } from './value.js';

/** Lets each number and label show its histogram. */
export interface Charts {
  /** The path whose histogram is shown. */
  readonly path: string;
  draw(node: FieldNode): JSX.Element;
}

interface Props {
  nodes: readonly FieldNode[];
  charts?: Charts;
}

const MOST_UNFOLDED = 8;

/** An event's fields, with its structs and arrays as nested lists. */
export function Fields({ nodes, charts }: Props): JSX.Element {
  function field(node: FieldNode): JSX.Element {
    const { name, path, type, text, value, label, children, isArray } = node;
    const head = <span class="field-name">{visible(name)}</span>;
    const typeName = <span class="field-type muted">{visible(type)}</span>;
    const size = children && isArray && (
      <span class="muted">{counted(children.length, 'element')}</span>
    );
    const list = children && <Fields nodes={children} charts={charts} />;
    if (children && label === undefined) {
      const isOpen = !isArray || children.length <= MOST_UNFOLDED;
      return (
        <li key={path}>
          <Fold title={[head, size, typeName]} isOpen={isOpen}>
            {list}
          </Fold>
        </li>
      );
    }
    const isCharted = path === charts?.path;
    const isCountable =
      typeof value === 'number' || typeof value === 'bigint' || label !== undefined;
    return (
      <li key={path}>
        <div class="field-line">
          {head}
          {label !== undefined && <Value path={path} value={label} />}
          {!children && <Value path={path} value={value ?? null} text={text} />}
          {typeName}
          <CopyButton name={visible(path)} text={label ?? text ?? ''} />
          {charts && isCountable && (
            <Button
              class="chart-button"
              title="Histogram"
              aria-label={`Histogram of ${visible(path)}`}
              aria-expanded={isCharted}
              onClick={(): void => navigate({ chart: isCharted ? '' : path })}
            />
          )}
        </div>
        {isCharted && isCountable && charts.draw(node)}
        {children && <Fold title={size}>{list}</Fold>}
      </li>
    );
  }
  return <ul class="fields">{nodes.map(field)}</ul>;
}
