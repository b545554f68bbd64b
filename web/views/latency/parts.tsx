// What the latency tables share.
import type { Durations, Interval } from 'perf-data/analysis';
import type { ComponentChildren, JSX } from 'preact';
import { showOnTimeline } from '../../state/jump.js';
import type { ViewProps } from '../../state/recording.js';
import { threadName } from '../../text/names.js';
import { formatCount, formatDuration } from '../../text/numbers.js';
import { formatTime } from '../../text/time.js';
import { durationColumn, numberColumn, textColumn } from '../../widgets/list-columns.js';
import { type ListColumn, ListTable } from '../../widgets/list-table.js';
import type { Moment } from '../../worker/time-reader.js';

export interface Context extends Pick<ViewProps, 'recording' | 'address' | 'query'> {
  /** Says what to record, when nothing of this kind can be timed in the whole recording. */
  advice?: ComponentChildren;
}

const STATISTICS = {
  total: 'Total',
  p50: 'Median',
  p90: 'p90',
  p99: 'p99',
  max: 'Longest',
} as const;

export function statisticColumns<Row>(of: (row: Row) => Durations | undefined): ListColumn<Row>[] {
  return Object.entries(STATISTICS).map(
    ([key, title]: [string, string]): ListColumn<Row> =>
      numberColumn(
        title,
        (row: Row): number | undefined => of(row)?.[key as keyof typeof STATISTICS],
        formatDuration,
        '76px',
      ),
  );
}

export function intervalColumns({ recording, address }: Context): ListColumn<Interval>[] {
  const format = (time: bigint): string => formatTime(time, recording, address.clock);
  return [
    durationColumn('Duration', ({ duration }: Interval): number => duration),
    numberColumn(
      'Start',
      ({ start }: Interval): bigint => start,
      format,
      address.clock === 'wall' ? '240px' : '150px',
    ),
    textColumn(
      'Thread',
      ({ thread }: Interval): string | undefined => thread && threadName(thread),
    ),
  ];
}

export function unfinishedColumn<Row extends { unfinished: number }>(): ListColumn<Row> {
  return numberColumn(
    'Unfinished',
    ({ unfinished }: Row): number => unfinished,
    formatCount,
    '104px',
  );
}

export function longestOf(kind: Interval['kind'], durations?: Durations): Moment | undefined {
  return durations && { kind, start: durations.maxStart, duration: durations.max };
}

interface Props<Row> extends Context {
  title: string;
  columns: readonly ListColumn<Row>[];
  rows: readonly Row[];
  momentOf(row: Row): Moment | undefined;
  /** A histogram to put beside the table. */
  chart?: ComponentChildren;
  /** Takes the table's place while its rows are not known. */
  instead?: ComponentChildren;
  /** A remark beside the title. */
  children?: ComponentChildren;
}

/** A table whose rows jump to the timeline. */
export function JumpTable<Row>(props: Props<Row>): JSX.Element {
  const { recording, title, columns, rows, momentOf, chart } = props;
  function jump(row: Row): void {
    const moment = momentOf(row);
    if (moment) showOnTimeline(recording, moment);
  }
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <span class="muted">{props.children}</span>
      </header>
      {rows.length > 0 ? (
        <div class={chart ? 'distribution' : undefined}>
          {chart}
          {props.instead || (
            <ListTable label={title} columns={columns} rows={rows} mostRows={8} onActivate={jump} />
          )}
        </div>
      ) : (
        <p class="muted">{props.advice || 'Nothing here matches the filter.'}</p>
      )}
    </section>
  );
}
