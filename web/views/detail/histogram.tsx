import { type Histogram as Counts, filterLiteral, type HistogramBin, type Query } from 'perf-data';
import type { JSX } from 'preact';
import { type Address, navigate } from '../../state/address.js';
import { equals, exactly, narrow } from '../../state/filter.js';
import type { ViewProps } from '../../state/recording.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { counted, formatCount } from '../../text/numbers.js';
import { formatValue } from '../../text/values.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { Histogram } from '../../widgets/histogram.js';
import { Unanswered } from '../../widgets/notice.js';
import { LabelCounts } from './label-counts.js';

const BY_LABEL: Option<Address['bins']> = { value: 'labels', title: 'Labels' };
const BY_NUMBER: readonly Option<Address['bins']>[] = [
  { value: 'linear', title: 'Linear' },
  { value: 'log', title: 'Powers of 2' },
];

interface Props extends Pick<ViewProps, 'recording' | 'address'> {
  query: Query | undefined;
  event: string;
  path: string;
  isHex: boolean;
}

const LEAST_POWER = 2 ** 17;

function formatPower(edge: number | bigint): string {
  const size = Math.abs(Number(edge));
  return size < LEAST_POWER
    ? String(edge)
    : `${edge < 0 ? '-' : ''}2^${Math.round(Math.log2(size))}`;
}

/** The filter for the values of a bin. */
function inBin(path: string, { from, to }: HistogramBin, { min, max }: Counts): string {
  // The last bin of a 64-bit field can end past the largest number that a filter takes.
  const below =
    max !== undefined && to > max ? `<= ${filterLiteral(max)}` : `< ${filterLiteral(to)}`;
  const least = min !== undefined && from < min ? min : from;
  return `${path} >= ${filterLiteral(least)} && ${path} ${below}`;
}

/** A field's values in the filtered events of one name. A bar filters by its label or its range. */
export function FieldHistogram(props: Props): JSX.Element {
  const { recording, address, query, event, path, isHex } = props;
  const scale = address.bins === 'log' ? 'log' : 'linear';
  const answer = useAnswer(
    async (): Promise<Counts & { isLog: boolean }> => ({
      ...(await recording.events.histogram(query, exactly(event), path, scale)),
      isLog: scale === 'log',
    }),
    [query, event, path, scale, useStore(recording.symbolsVersion)],
  );
  if (!answer.value) return <Unanswered answer={answer} />;
  const counts = answer.value;
  const { bins, count, min, max, labels, labelCount = 0 } = counts;
  const format = (value: number | bigint): string => formatValue(value, isHex);
  const byLabel = labels && (address.bins === 'labels' || count === 0);
  const choice = count > 0 && (
    <Choice
      label="Bins"
      options={labels ? [BY_LABEL, ...BY_NUMBER] : BY_NUMBER}
      value={byLabel ? 'labels' : scale}
      onChange={(chosen: Address['bins']): void => navigate({ bins: chosen })}
    />
  );
  const span = min !== undefined && max !== undefined && `from ${format(min)} to ${format(max)}`;
  const filterByLabel = (label: string, { shiftKey }: MouseEvent): void =>
    narrow(equals(path, label, shiftKey), { event });

  return (
    <div class="column" aria-busy={answer.isPending}>
      {byLabel ? (
        <figure class="histogram">
          <LabelCounts labels={labels} format={format} onChoose={filterByLabel} />
          <figcaption>
            <span class="muted grow">
              {labels.length < labelCount && `The commonest ${formatCount(labels.length)} of `}
              {counted(labelCount, 'label')}
            </span>
            {choice}
          </figcaption>
        </figure>
      ) : (
        <Histogram
          label={`Values of ${visible(path)}`}
          {...{ bins, format }}
          formatTick={counts.isLog ? formatPower : format}
          noun="value"
          summary={counted(count, 'value') + (span ? `, ${span}` : '')}
          onChoose={(bin: HistogramBin): void => narrow(inBin(path, bin, counts), { event })}
        >
          {choice}
        </Histogram>
      )}
    </div>
  );
}
