// What the threads, system calls and spans add up to in the filter's range of time.
import type { NameTotal, ThreadTotal } from 'perf-data/analysis';
import type { JSX } from 'preact';
import type { Span, ViewProps } from '../../state/recording.js';
import { useAnswer } from '../../state/use-answer.js';
import { threadName } from '../../text/names.js';
import { counted, formatCount, formatDuration } from '../../text/numbers.js';
import { onClock } from '../../text/time.js';
import { durationColumn, numberColumn, textColumn } from '../../widgets/list-columns.js';
import { type ListColumn, ListTable } from '../../widgets/list-table.js';
import { Unanswered } from '../../widgets/notice.js';
import type { RowFacts } from '../../worker/timeline/rows.js';
import type { Totals } from '../../worker/timeline/totals.js';

interface Props extends Pick<ViewProps, 'recording'> {
  brush: Span;
  /** The selected row. */
  row: RowFacts | undefined;
}

const TIMES = {
  running: 'Running',
  sampled: 'Sampled',
  runnable: 'Runnable',
  blocked: 'Blocked',
  sleeping: 'Sleeping',
  unknown: 'Unknown',
} as const;

/** A column that would be all zeros is left out. */
function threadColumns(threads: readonly ThreadTotal[]): ListColumn<ThreadTotal>[] {
  const columns = [
    ...Object.entries(TIMES).map(
      ([key, title]: [string, string]): ListColumn<ThreadTotal> =>
        durationColumn(
          title,
          (thread: ThreadTotal): number | undefined =>
            thread[key as keyof typeof TIMES] || undefined,
        ),
    ),
    numberColumn('Events', ({ events }: ThreadTotal): number | undefined => events || undefined),
  ];
  const isUsed = ({ key }: ListColumn<ThreadTotal>): boolean => threads.some(key);
  return [textColumn<ThreadTotal>('Thread', threadName), ...columns.filter(isUsed)];
}

function nameTable(title: string, label: string, rows: readonly NameTotal[]): JSX.Element | false {
  const columns = [
    textColumn(title, ({ name, category }: NameTotal): string =>
      category ? `${name} (${category})` : name,
    ),
    numberColumn('Count', ({ count }: NameTotal): number => count, formatCount, '72px'),
    durationColumn('Time', ({ duration }: NameTotal): number => duration),
  ];
  return (
    rows.length > 0 && (
      <div class="names">
        <ListTable label={label} columns={columns} rows={rows} />
      </div>
    )
  );
}

export function RangeTotals({ recording, brush, row }: Props): JSX.Element {
  const [from, to] = brush;
  const answer = useAnswer(
    (): Promise<Totals> =>
      recording.time.totals(row?.id, onClock(from, recording), onClock(to, recording)),
    [from, to, row?.id],
  );
  if (!answer.value) return <Unanswered answer={answer} />;
  const { isOfRow, events, lost, threads, threadCount, syscalls, spans } = answer.value;
  const remarks = [
    (events > 0 || !isOfRow) && `${counted(events, 'event')}.`,
    threadCount > threads.length &&
      `The busiest ${formatCount(threads.length)} of ${counted(threadCount, 'thread')}.`,
    lost > 0 && `Up to ${counted(lost, 'event')} were lost here, so the totals may be too low.`,
  ];
  return (
    <section class="totals column" aria-label="Totals of the range" aria-busy={answer.isPending}>
      <header>
        <h2>
          {isOfRow ? row?.owner : 'Everything'} in these {formatDuration(to - from)}
        </h2>
        <span class="muted grow">{remarks.filter(Boolean).join(' ')}</span>
      </header>
      <div class="timeline-details">
        {threads.length > 0 && (
          <div class="threads">
            <ListTable
              label="Threads in the range"
              columns={threadColumns(threads)}
              rows={threads}
            />
          </div>
        )}
        {nameTable('System call', 'System calls in the range', syscalls)}
        {nameTable('Span', 'Spans in the range', spans)}
      </div>
    </section>
  );
}
