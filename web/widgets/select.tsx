import type { JSX } from 'preact';
import { visible } from '../text/names.js';
import type { ChoiceProps, Option } from './choice.js';

/** A `Choice` among many. */
export function Select<Value extends string>(props: ChoiceProps<Value>): JSX.Element {
  const option = ({ value, title, obstacle }: Option<Value>): JSX.Element => (
    <option key={value} value={value} disabled={obstacle !== undefined}>
      {visible(obstacle ? `${title} (${obstacle})` : title)}
    </option>
  );
  const onChange = (event: Event): void =>
    props.onChange((event.target as HTMLSelectElement).value as Value);
  return (
    <select class="field" aria-label={props.label} value={props.value} onChange={onChange}>
      {props.options.map(option)}
    </select>
  );
}
