import type { LabelCount } from 'perf-data';
import type { JSX } from 'preact';
import { visible } from '../../text/names.js';
import { formatCount } from '../../text/numbers.js';

interface Props {
  /** The commonest first. */
  labels: readonly LabelCount[];
  format(value: number | bigint): string;
  onChoose(label: string, event: MouseEvent): void;
}

/** A bar for each label, with its number before it and its count after it. */
export function LabelCounts({ labels, format, onChoose }: Props): JSX.Element {
  function line({ label, value, count }: LabelCount): JSX.Element {
    const number = value === undefined || String(value) === label ? '' : format(value);
    return (
      <button
        key={label}
        type="button"
        title={number ? `${visible(label)} (${number})` : visible(label)}
        onClick={(event: MouseEvent): void => onChoose(label, event)}
      >
        <span class="one-line">
          {visible(label) || '""'} <span class="muted">{number}</span>
        </span>{' '}
        <span class="label-bar" style={{ '--share': `${(100 * count) / labels[0].count}%` }} />
        <span>{formatCount(count)}</span>
      </button>
    );
  }
  return <div class="label-counts">{labels.map(line)}</div>;
}
