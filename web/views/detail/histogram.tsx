import { type Histogram as Counts, filterLiteral, type HistogramBin, type Query } from 'perf-data';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { exactly, narrow } from '../../state/filter.js';
import type { Recording } from '../../state/recording.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { counted } from '../../text/numbers.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { Histogram } from '../../widgets/histogram.js';
import { Unanswered } from '../../widgets/notice.js';
import type { Scale } from '../../worker/event-reader.js';

const SCALES: readonly Option<Scale>[] = [
  { value: 'linear', title: 'Linear' },
  { value: 'log', title: 'Powers of 2' },
];

interface Props {
  recording: Recording;
  query: Query | undefined;
  event: string;
  path: string;
}

/** A field's values in the filtered events of one name. A bar filters by its range. */
export function FieldHistogram({ recording, query, event, path }: Props): JSX.Element {
  const [scale, setScale] = useState<Scale>('linear');
  const answer = useAnswer(
    (): Promise<Counts> => recording.events.histogram(query, exactly(event), path, scale),
    [query, event, path, scale],
  );
  if (!answer.value) return <Unanswered answer={answer} />;
  const { bins, count, min, max } = answer.value;

  function filter({ from, to }: HistogramBin): void {
    // The last bin of a 64-bit field can end past the largest number that a filter takes.
    const below =
      max !== undefined && to > max ? `<= ${filterLiteral(max)}` : `< ${filterLiteral(to)}`;
    const least = min !== undefined && from < min ? min : from;
    narrow(`${path} >= ${filterLiteral(least)} && ${path} ${below}`, { event });
  }
  return (
    <div class="column" aria-busy={answer.isPending}>
      <Histogram
        label={`Values of ${visible(path)}`}
        bins={bins}
        noun="value"
        format={String}
        summary={`${counted(count, 'value')}${count ? `, from ${min} to ${max}` : ''}`}
        onChoose={filter}
      >
        <Choice label="Bins" options={SCALES} value={scale} onChange={setScale} />
      </Histogram>
    </div>
  );
}
