import type {
  Interval,
  Overview,
  Scheduling,
  SpanSummary,
  Spans,
  SyscallSummary,
  Syscalls,
  ThreadSchedule,
  ThreadState,
  Totals,
  WakeUp,
} from '../../analysis/results.js';
import { inert } from '../../base/inert.js';
import { grouped, seconds } from '../text.js';
import {
  amount,
  type Column,
  counted,
  duration,
  durationColumns,
  percent,
  table,
  threadName,
  unlessZero,
} from './cells.js';

type Counted = { count: number };
type Process = Overview['processes'][number];
type Subject = Totals['subjects'][number];

const STATES: readonly ThreadState[] = ['running', 'runnable', 'sleeping', 'blocked', 'unknown'];

const INTERRUPTS = {
  hardirq: 'interrupt',
  softirq: 'soft interrupt',
  nmi: 'non-maskable interrupt',
} as const;

const nameColumn = (heading: string): Column<{ name: string }> => [
  heading,
  ({ name }: { name: string }): string => name,
  'text',
];

const cpuColumn: Column<{ cpu?: number }> = [
  'CPU',
  ({ cpu }: { cpu?: number }): string => `${cpu ?? ''}`,
];

const kindColumn: Column<{ category?: string }> = [
  'Kind',
  ({ category }: { category?: string }): string => category ?? '',
  'text',
];

function intervalColumns(heading: string): Column<Interval>[] {
  return [
    [heading, (interval: Interval): string => duration(interval.duration)],
    ['At', ({ start }: Interval): string => seconds(start)],
    cpuColumn,
    ['Thread', ({ thread }: Interval): string => threadName(thread), 'text'],
  ];
}

export function overviewLines(overview: Overview, top: number): string[] {
  const { count, lost, events, processes, threads, cpus } = overview;
  const counts: Column<Counted>[] = [
    ['Samples', (row: Counted): string => grouped(row.count)],
    ['Share', (row: Counted): string => percent(row.count, count)],
  ];
  const byProcess: Column<Process>[] = [
    ['PID', ({ pid }: Process): string => `${pid}`],
    ['Threads', (process: Process): string => grouped(process.threads)],
    [
      'Process',
      ({ pid, comm }: Process): string => comm ?? (pid === -1 ? '(exiting or unknown)' : ''),
      'text',
    ],
  ];
  const span = overview.start === undefined ? '' : ` in ${duration(overview.duration)}`;
  return [
    `Overview: ${counted(count, 'sample')}${span}${lost ? `, and ${grouped(lost)} lost` : ''}`,
    '',
    ...table<Overview['events'][number]>(events, [...counts, nameColumn('Event')], top),
    ...(processes.length
      ? table(processes, [...counts, ...byProcess], top)
      : table<Overview['threads'][number]>(
          threads,
          [...counts, ['Thread', threadName, 'text']],
          top,
        )),
    ...table<Overview['cpus'][number]>(cpus, [...counts, cpuColumn], top),
  ];
}

function errnoList({ errnos }: SyscallSummary): string {
  return errnos
    .map(({ name, count }: SyscallSummary['errnos'][number]): string => `${name} ${grouped(count)}`)
    .join(', ');
}

export function syscallLines({ calls, slowest }: Syscalls, top: number, allTop: number): string[] {
  const sum = (key: 'count' | 'errors'): number =>
    calls.reduce((total: number, call: SyscallSummary): number => total + call[key], 0);
  const summary: Column<SyscallSummary>[] = [
    nameColumn('Call'),
    ['Returned', ({ count }: SyscallSummary): string => grouped(count)],
    ['Unfinished', ({ unfinished }: SyscallSummary): string => unlessZero(unfinished)],
    ...durationColumns<SyscallSummary>(),
    ['Errors', errnoList, 'text'],
  ];
  const result: Column<Interval> = [
    'Result',
    (call: Interval): string => call.error ?? `${call.result}`,
  ];
  return [
    `System calls: ${grouped(sum('count'))} returned, ${grouped(sum('errors'))} with an error`,
    '',
    ...table(calls, summary, allTop),
    ...table(slowest, [...intervalColumns('Slowest'), nameColumn('Call'), result], top),
  ];
}

function delayLines({ delays, worstDelays }: Scheduling, top: number): string[] {
  if (!delays) {
    return [
      'No wake-up delay could be measured. That needs sched:sched_switch and sched:sched_waking, ' +
        'recorded with -a.',
      '',
    ];
  }
  const instead = ({ ranInstead }: WakeUp): string =>
    ranInstead ? `${threadName(ranInstead)} for ${duration(ranInstead.duration)}` : '';
  const waker = ({ waker, interrupt }: WakeUp): string =>
    interrupt ? INTERRUPTS[interrupt] : threadName(waker);
  return [
    `Wake-up delays: ${grouped(delays.count)}, with p50 ${duration(delays.p50)}, ` +
      `p90 ${duration(delays.p90)} and p99 ${duration(delays.p99)}`,
    '',
    ...table<WakeUp>(
      worstDelays,
      [...intervalColumns('Worst'), ['Woken by', waker, 'text'], ['Ran instead', instead, 'text']],
      top,
    ),
  ];
}

export function schedulingLines(scheduling: Scheduling, top: number): string[] {
  const columns: Column<ThreadSchedule>[] = [
    ['Thread', threadName, 'text'],
    ...STATES.map(
      (state: ThreadState): Column<ThreadSchedule> => [
        state[0].toUpperCase() + state.slice(1),
        (thread: ThreadSchedule): string => duration(thread[state] || undefined),
      ],
    ),
    ['Switches', ({ switches }: ThreadSchedule): string => grouped(switches)],
    ['Wake-ups', ({ delays }: ThreadSchedule): string => unlessZero(delays?.count ?? 0)],
    ['p50 delay', ({ delays }: ThreadSchedule): string => duration(delays?.p50)],
    ['Max delay', ({ delays }: ThreadSchedule): string => duration(delays?.max)],
  ];
  const scope = scheduling.systemWide ? '' : ', from a recording of chosen processes';
  return [
    `Scheduling: ${counted(scheduling.threads.length, 'thread')}${scope}`,
    '',
    ...table(scheduling.threads, columns, top),
    ...delayLines(scheduling, top),
  ];
}

export function spanLines({ spans, slowest, unmatched }: Spans, top: number): string[] {
  const count = ({ durations }: SpanSummary): number => durations?.count ?? 0;
  const total = spans.reduce((sum: number, span: SpanSummary): number => sum + count(span), 0);
  const columns: Column<SpanSummary>[] = [
    ['Count', (span: SpanSummary): string => grouped(count(span))],
    ['Unfinished', ({ unfinished }: SpanSummary): string => unlessZero(unfinished)],
    ...durationColumns<SpanSummary>(),
    kindColumn,
    nameColumn('Span'),
  ];
  const strays = unmatched ? `, and ${counted(unmatched, 'end')} with no beginning` : '';
  const isPartial = spans.some(
    (span: SpanSummary): boolean => span.category === 'block' && span.unfinished > count(span) / 4,
  );
  const advice = [
    'Many block requests have no recorded completion, so these times may not be typical. A request',
    'completes in whichever thread is running: record with -a, and with block:block_rq_*.',
    '',
  ];
  return [
    `Spans: ${grouped(total)}${strays}`,
    '',
    ...table(spans, columns, top),
    ...(isPartial ? advice : []),
    ...table(slowest, [...intervalColumns('Slowest'), kindColumn, nameColumn('Span')], top),
  ];
}

export function totalLines({ event, field, unit, subjects }: Totals, top: number): string[] {
  const whole = subjects.reduce((sum: number, { total }: Subject): number => sum + total, 0);
  const columns: Column<Subject>[] = [
    ['Count', ({ count }: Subject): string => grouped(count)],
    [
      unit === 'bytes' ? 'Bytes' : 'Total',
      ({ total }: Subject): string => (unit ? amount(total, unit) : ''),
    ],
    ['Share', ({ total }: Subject): string => percent(total, whole)],
    nameColumn(field[0].toUpperCase() + field.slice(1)),
  ];
  return [`Totals: ${inert(event)} by ${field}`, '', ...table(subjects, columns, top)];
}
