import type { JSX } from 'preact';

interface Props {
  label: string;
  value: string;
  onChange(value: string): void;
}

export function SearchBox({ label, value, onChange }: Props): JSX.Element {
  return (
    <input
      type="search"
      class="field"
      aria-label={label}
      placeholder={label}
      spellcheck={false}
      value={value}
      onInput={(event: Event): void => onChange((event.target as HTMLInputElement).value)}
    />
  );
}
