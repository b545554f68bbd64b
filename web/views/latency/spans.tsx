import type { Durations, Interval, SpanSummary, Spans } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { numberColumn, textColumn } from '../../widgets/list-columns.js';
import type { Moment } from '../../worker/time-reader.js';
import {
  type Context,
  intervalColumns,
  JumpTable,
  longestOf,
  statisticColumns,
  unfinishedColumn,
} from './parts.js';

const SUMMARY_COLUMNS = [
  textColumn('Span', ({ name }: SpanSummary): string => name, '200px'),
  { ...textColumn('Category', ({ category }: SpanSummary): string => category), grows: false },
  numberColumn('Count', ({ durations }: SpanSummary): number => durations?.count ?? 0),
  unfinishedColumn<SpanSummary>(),
  ...statisticColumns(({ durations }: SpanSummary): Durations | undefined => durations),
];

export function SpanTables(props: Context & { spans: Spans }): JSX.Element {
  const columns = [
    textColumn('Span', ({ name }: Interval): string => name),
    { ...textColumn('Category', ({ category }: Interval): string => category ?? ''), grows: false },
    ...intervalColumns(props),
  ];
  return (
    <>
      <JumpTable
        {...props}
        title="Spans"
        columns={SUMMARY_COLUMNS}
        rows={props.spans.spans}
        momentOf={({ durations }: SpanSummary): Moment | undefined => longestOf('span', durations)}
      >
        Choose a row to see its longest span on the timeline.
      </JumpTable>
      <JumpTable
        {...props}
        title="Longest spans"
        columns={columns}
        rows={props.spans.slowest}
        momentOf={(row: Interval): Moment => row}
      />
    </>
  );
}
