import type { Durations, Interval, SpanCategory, SpanSummary, Spans } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { counted, formatCount } from '../../text/numbers.js';
import { numberColumn, textColumn } from '../../widgets/list-columns.js';
import type { Moment } from '../../worker/time-reader.js';
import { Longest } from './longest.js';
import {
  type Context,
  intervalColumns,
  JumpTable,
  longestOf,
  statisticColumns,
  unfinishedColumn,
} from './parts.js';

const SUMMARY_COLUMNS = [
  textColumn('Span', ({ name }: SpanSummary): string => name),
  {
    ...textColumn('Category', ({ category }: SpanSummary): string => category, '96px'),
    grows: false,
  },
  numberColumn(
    'Count',
    ({ durations }: SpanSummary): number => durations?.count ?? 0,
    formatCount,
    '80px',
  ),
  unfinishedColumn<SpanSummary>(),
  ...statisticColumns(({ durations }: SpanSummary): Durations | undefined => durations),
];

function CategoryCard(props: Context & { spans: Spans; of: SpanCategory }): JSX.Element {
  const { category, slowest, durations, histogram } = props.of;
  const names = props.spans.spans.filter(
    (span: SpanSummary): boolean => span.category === category,
  );
  const series = names.length > 1 ? [{ name: 'All names', durations, histogram }, ...names] : names;
  const hasThreads = slowest.some(({ thread }: Interval): boolean => !!thread);
  const [duration, start, thread] = intervalColumns(props);
  const columns = [
    textColumn('Span', ({ name }: Interval): string => name),
    ...[duration, start],
    hasThreads
      ? thread
      : numberColumn('CPU', ({ cpu }: Interval): number | undefined => cpu, String, '64px'),
  ];
  return (
    <Longest
      {...props}
      title={`Longest ${category} spans`}
      label={`Durations of ${category} spans`}
      noun="span"
      list={{ category }}
      {...{ series, columns }}
      rows={slowest}
    />
  );
}

export function SpanTables(props: Context & { spans: Spans }): JSX.Element {
  const { spans, categories, unmatched } = props.spans;
  return (
    <>
      <JumpTable
        {...props}
        title="Spans"
        columns={SUMMARY_COLUMNS}
        rows={spans}
        momentOf={({ durations }: SpanSummary): Moment | undefined => longestOf('span', durations)}
      >
        {(spans.length > 0 && props.advice) ||
          'Choose a row to see its longest span on the timeline.'}
        {unmatched > 0 && ` ${counted(unmatched, 'end')} had no recorded start.`}
      </JumpTable>
      {categories.map(
        (of: SpanCategory): JSX.Element => (
          <CategoryCard key={of.category} {...props} of={of} />
        ),
      )}
    </>
  );
}
