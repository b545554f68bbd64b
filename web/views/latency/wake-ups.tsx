import type { Durations, Scheduling, Thread, ThreadSchedule, WakeUp } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { INTERRUPTS, threadName } from '../../text/names.js';
import { counted, formatDuration } from '../../text/numbers.js';
import { durationColumn, numberColumn, textColumn } from '../../widgets/list-columns.js';
import type { ListColumn } from '../../widgets/list-table.js';
import type { Moment } from '../../worker/time-reader.js';
import { Longest } from './longest.js';
import { type Context, intervalColumns, JumpTable, longestOf, statisticColumns } from './parts.js';

const THREAD_COLUMNS = [
  textColumn<ThreadSchedule>('Thread', threadName),
  durationColumn('Running', ({ running }: ThreadSchedule): number => running),
  numberColumn('Switches', ({ switches }: ThreadSchedule): number => switches),
  numberColumn('Wake-ups', ({ delays }: ThreadSchedule): number | undefined => delays?.count),
  ...statisticColumns(({ delays }: ThreadSchedule): Durations | undefined => delays),
];

function nameOf(thread: Thread | undefined): string | undefined {
  return thread && (thread.tid === 0 ? 'idle' : threadName(thread));
}

function wakerOf({ interrupt, waker }: WakeUp): string | undefined {
  return interrupt ? INTERRUPTS[interrupt] : nameOf(waker);
}

function worstOf(thread: ThreadSchedule): Moment | undefined {
  const longest = longestOf('runnable', thread.delays);
  return longest && { ...longest, thread: { tid: thread.tid } };
}

function summaryOf({ delays, systemWide }: Scheduling): string {
  const scope = systemWide
    ? ''
    : ' Only chosen processes were recorded; perf record -a shows every wait.';
  if (!delays) return scope;
  const spread = `median ${formatDuration(delays.p50)}, p99 ${formatDuration(delays.p99)}`;
  return `From being woken to getting a CPU: ${counted(delays.count, 'wake-up')}, ${spread}.${scope}`;
}

export function WakeUpTables(props: Context & { scheduling: Scheduling }): JSX.Element {
  const { scheduling } = props;
  const threads = useMemo((): ThreadSchedule[] => {
    const longest = ({ delays }: ThreadSchedule): number => delays?.max ?? -1;
    return scheduling.threads.toSorted(
      (a: ThreadSchedule, b: ThreadSchedule): number => longest(b) - longest(a),
    );
  }, [scheduling]);
  const columns: ListColumn<WakeUp>[] = [
    ...intervalColumns(props),
    numberColumn('CPU', ({ cpu }: WakeUp): number | undefined => cpu, String, '64px'),
    textColumn('Woken by', wakerOf),
    textColumn('Ran instead', ({ ranInstead }: WakeUp): string | undefined => nameOf(ranInstead)),
  ];
  return (
    <>
      <JumpTable
        {...props}
        title="Wake-up delays by thread"
        columns={THREAD_COLUMNS}
        rows={threads}
        momentOf={worstOf}
      >
        {summaryOf(scheduling)}
      </JumpTable>
      <Longest
        {...props}
        title="Longest delays"
        label="Wake-up delays"
        noun="wake-up"
        list="delays"
        series={[
          { name: 'All threads', durations: scheduling.delays, histogram: scheduling.histogram },
        ]}
        columns={columns}
        rows={scheduling.worstDelays}
      />
    </>
  );
}
