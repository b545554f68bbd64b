import type { Durations, PowerBin } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { type Address, navigate } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { counted, formatDuration } from '../../text/numbers.js';
import type { Option } from '../../widgets/choice.js';
import { Histogram } from '../../widgets/histogram.js';
import { Select } from '../../widgets/select.js';

/** Durations that can be charted. */
export interface Series {
  readonly name: string;
  readonly durations?: Durations;
  readonly histogram?: PowerBin[];
}

interface Props {
  address: Address;
  /** Its name, which is also its key in the address. */
  label: string;
  noun: string;
  /** The first is shown until the user chooses another. */
  series: readonly Series[];
}

/** A list of more names than this is of no use, and slows the page. */
const MOST_NAMES = 500;

/** A histogram of durations, and a choice of whose they are. */
export function Distribution({ address, label, noun, series }: Props): JSX.Element | null {
  const choices = new URLSearchParams(address.histograms);
  const timed = series.filter(({ histogram }: Series): boolean => !!histogram).slice(0, MOST_NAMES);
  const shown = timed.find(({ name }: Series): boolean => name === choices.get(label)) ?? timed[0];
  if (!shown?.durations || !shown.histogram) return null;
  const { count, p50, p99 } = shown.durations;
  function choose(name: string): void {
    choices.set(label, name);
    navigate({ histograms: choices.toString() });
  }
  return (
    <Histogram
      label={label}
      bins={shown.histogram}
      noun={noun}
      format={formatDuration}
      summary={`${counted(count, noun)}, median ${formatDuration(p50)}, p99 ${formatDuration(p99)}`}
    >
      {timed.length > 1 ? (
        <Select
          label={`${label}: of which`}
          options={timed.map(({ name }: Series): Option<string> => ({ value: name, title: name }))}
          value={shown.name}
          onChange={choose}
        />
      ) : (
        <span>{visible(shown.name)}</span>
      )}
    </Histogram>
  );
}
