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
  return (
    <button
      type="button"
      class="link value"
      title="Keep the events that have this value; with Shift, the others"
      onClick={(event: MouseEvent): void => filterBy(path, value, event)}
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
