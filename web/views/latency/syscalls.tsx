import type { Durations, Interval, SyscallSummary, Syscalls } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { formatCount } from '../../text/numbers.js';
import { numberColumn, textColumn } from '../../widgets/list-columns.js';
import type { Moment } from '../../worker/time-reader.js';
import { Longest, summed } from './longest.js';
import {
  type Context,
  intervalColumns,
  JumpTable,
  longestOf,
  statisticColumns,
  unfinishedColumn,
} from './parts.js';

function errorsOf({ errnos }: SyscallSummary): string {
  return errnos
    .map(
      ({ name, count }: SyscallSummary['errnos'][number]): string =>
        `${name} ${formatCount(count)}`,
    )
    .join(', ');
}

const SUMMARY_COLUMNS = [
  textColumn('System call', ({ name }: SyscallSummary): string => name),
  numberColumn('Calls', ({ count, unfinished }: SyscallSummary): number => count + unfinished),
  unfinishedColumn<SyscallSummary>(),
  ...statisticColumns(({ durations }: SyscallSummary): Durations | undefined => durations),
  { ...textColumn('Errors', errorsOf), key: ({ errors }: SyscallSummary): number => errors },
];

export function SyscallTables(props: Context & { syscalls: Syscalls }): JSX.Element {
  const { calls, slowest } = props.syscalls;
  const columns = [
    textColumn('System call', ({ name }: Interval): string => name),
    ...intervalColumns(props),
    textColumn(
      'Result',
      ({ error, result }: Interval): string | undefined => error ?? result?.toString(),
    ),
  ];
  return (
    <>
      <JumpTable
        {...props}
        title="System calls"
        columns={SUMMARY_COLUMNS}
        rows={calls}
        momentOf={({ durations }: SyscallSummary): Moment | undefined =>
          longestOf('syscall', durations)
        }
      >
        Choose a row to see its longest call on the timeline.
      </JumpTable>
      <Longest
        {...props}
        title="Slowest calls"
        label="Durations of system calls"
        noun="call"
        list="syscalls"
        series={[{ name: 'All calls', histogram: summed(calls) }, ...calls]}
        columns={columns}
        rows={slowest}
      />
    </>
  );
}
