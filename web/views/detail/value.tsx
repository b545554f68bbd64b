import type { FilterValue } from 'perf-data';
import type { JSX } from 'preact';
import { visible } from '../../text/names.js';
import { filterBy } from '../events/columns.js';

interface Props {
  path: string;
  value: FilterValue;
  text?: string;
}

/** A value that a click filters by. */
export function Value({ path, value, text = String(value) }: Props): JSX.Element {
  function onClick(event: MouseEvent): void {
    // A drag that selects the text ends in a click too. A click from the keyboard has a `detail` of
    // 0.
    const isDrag =
      event.detail > 0 &&
      !event.shiftKey &&
      getSelection()?.type === 'Range' &&
      getSelection()?.containsNode(event.currentTarget as Node, true);
    if (!isDrag) filterBy(path, value, event.shiftKey);
  }
  return (
    <button
      type="button"
      class="link value"
      title="Click to keep the events that have this value. Shift+click removes them."
      onClick={onClick}
    >
      {visible(text) || '""'}
    </button>
  );
}

/** Nothing where the event lacks the attribute. */
export function attributeValue(
  name: string,
  value: FilterValue | undefined,
  text?: string,
): JSX.Element | undefined {
  return value === undefined ? undefined : <Value path={`$${name}`} value={value} text={text} />;
}
