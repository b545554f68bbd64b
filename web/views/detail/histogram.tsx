import { filterLiteral, type Histogram, type HistogramBin, type Query } from 'perf-data';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { exactly, narrow } from '../../state/filter.js';
import type { Recording } from '../../state/recording.js';
import { useAnswer } from '../../state/use-answer.js';
import { counted } from '../../text/numbers.js';
import { Choice, type Option } from '../../widgets/choice.js';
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

function describe({ from, to, count }: HistogramBin): string {
  return `${from} to under ${to}: ${counted(count, 'value')}`;
}

/** A field's values in the filtered events of one name. A bar filters by its range. */
export function FieldHistogram({ recording, query, event, path }: Props): JSX.Element {
  const [scale, setScale] = useState<Scale>('linear');
  const [pointed, setPointed] = useState<HistogramBin>();
  const answer = useAnswer(
    (): Promise<Histogram> => recording.events.histogram(query, exactly(event), path, scale),
    [query, event, path, scale],
  );
  if (!answer.value) return <Unanswered answer={answer} />;
  const { bins, count, min, max } = answer.value;
  const most = Math.max(...bins.map((bin: HistogramBin): number => bin.count));

  function filter({ from, to }: HistogramBin): void {
    // The last bin of a 64-bit field can end past the largest number that a filter takes.
    const below =
      max !== undefined && to > max ? `<= ${filterLiteral(max)}` : `< ${filterLiteral(to)}`;
    const least = min !== undefined && from < min ? min : from;
    narrow(`${path} >= ${filterLiteral(least)} && ${path} ${below}`, { event });
  }
  const bar = (bin: HistogramBin): JSX.Element => (
    <button
      type="button"
      key={bin.from}
      aria-label={describe(bin)}
      disabled={bin.count === 0}
      style={{ '--share': `${(100 * bin.count) / most}%` }}
      onPointerEnter={(): void => setPointed(bin)}
      onFocus={(): void => setPointed(bin)}
      onClick={(): void => filter(bin)}
    />
  );
  return (
    <figure class="histogram" aria-busy={answer.isPending}>
      <div class="bars" onPointerLeave={(): void => setPointed(undefined)}>
        {bins.map(bar)}
      </div>
      <figcaption>
        <span class="muted grow">
          {pointed && bins.includes(pointed)
            ? describe(pointed)
            : `${counted(count, 'value')}${count ? `, from ${min} to ${max}` : ''}`}
        </span>
        <Choice label="Bins" options={SCALES} value={scale} onChange={setScale} />
      </figcaption>
    </figure>
  );
}
