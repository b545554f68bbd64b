import type { ComponentChild, JSX } from 'preact';
import { visible } from '../text/names.js';

export type Fact = readonly [name: string, value: ComponentChild];

/** Names and values. What the recording lacks is left out. */
export function Facts({ facts }: { facts: readonly Fact[] }): JSX.Element {
  function pair([name, value]: Fact): JSX.Element | undefined {
    if (value === undefined || value === '' || value === false) return undefined;
    return (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{typeof value === 'string' ? visible(value) : value}</dd>
      </div>
    );
  }
  return <dl class="facts">{facts.map(pair)}</dl>;
}
