import type { JSX } from 'preact';
import { useId } from 'preact/hooks';

export interface Option<Value> {
  readonly value: Value;
  readonly title: string;
  /** Why it cannot be chosen. */
  readonly obstacle?: string;
}

export interface ChoiceProps<Value> {
  label: string;
  options: readonly Option<Value>[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** Radio buttons that look like one bar. */
export function Choice<Value extends string>(props: ChoiceProps<Value>): JSX.Element {
  const name = useId();
  function button({ value, title, obstacle }: Option<Value>): JSX.Element {
    return (
      <label key={value} title={obstacle}>
        <input
          type="radio"
          name={name}
          checked={value === props.value}
          disabled={obstacle !== undefined}
          onChange={(): void => props.onChange(value)}
        />
        {title}
      </label>
    );
  }
  return (
    <fieldset class="choice" aria-label={props.label}>
      {props.options.map(button)}
    </fieldset>
  );
}
