// Puts rows and intervals into words.
import type { Interval } from 'perf-data/analysis';
import type { JSX } from 'preact';
import type { ViewProps } from '../../state/recording.js';
import { threadName, visible } from '../../text/names.js';
import { counted, formatCount, formatDuration, formatShare } from '../../text/numbers.js';
import { formatTime, onClock } from '../../text/time.js';
import { type Fact, Facts } from '../../widgets/facts.js';
import { Tooltip } from '../../widgets/tooltip.js';
import type { Graph, Picture } from '../../worker/timeline/pictures.js';
import type { RowFacts } from '../../worker/timeline/rows.js';
import type { Drawn } from './draw-tracks.js';
import type { Hover } from './use-gestures.js';

type Context = Pick<ViewProps, 'recording' | 'address'>;

/** A heading has no such name. */
export const KIND_NAMES: Partial<Record<RowFacts['kind'], string>> = {
  events: 'events',
  running: 'running',
  states: 'state',
  sampled: 'sampled',
  syscalls: 'syscalls',
  spans: 'spans',
  lost: 'lost',
};

export function titleOf(row: RowFacts, interval?: Interval): string {
  if (!interval) return KIND_NAMES[row.kind] ? `${row.owner}: ${KIND_NAMES[row.kind]}` : row.owner;
  if (interval.kind === 'lost') return `${counted(interval.lost ?? 0, 'event')} lost`;
  const isRun = row.kind === 'running' || row.kind === 'sampled';
  return isRun && interval.thread ? threadName(interval.thread) : visible(interval.name);
}

const NOTE_NAMES: Partial<Record<RowFacts['kind'], string>> = {
  cpus: 'Count',
  named: 'Most',
  process: 'Has',
};

export function rowFacts({ thread, count, kind, note }: RowFacts): Fact[] {
  return [
    ['Process', thread?.pid],
    [kind === 'events' ? 'Events' : 'Intervals', count !== undefined && formatCount(count)],
    [NOTE_NAMES[kind] ?? '', note],
  ];
}

export function intervalFacts(interval: Interval, { recording, address }: Context): Fact[] {
  const { start, duration, thread, cpu, result, error, category, samples } = interval;
  return [
    ['Duration', `${samples ? 'about ' : ''}${formatDuration(duration)}`],
    ['Samples', samples && formatCount(samples)],
    ['Start', formatTime(start, recording, address.clock)],
    ['Thread', thread && threadName(thread)],
    ['CPU', cpu],
    ['Result', error ?? result?.toString()],
    ['Category', category],
  ];
}

/** What the column at `moment` says. Thin ones are hard to point at, so their neighbours count too. */
function graphFact(
  { unit, values, isSampled }: Graph,
  { span, width }: Drawn,
  moment: number,
): Fact | undefined {
  const step = (span[1] - span[0]) / values.length;
  const x = Math.floor((moment - span[0]) / step);
  const reach = Number(values.length > width / 3);
  const near = [...values.subarray(Math.max(0, x - reach), Math.max(0, x + reach + 1))];
  const sum = near.reduce((total: number, value: number): number => total + value, 0);
  if (sum === 0) return undefined;
  const time = formatDuration(near.length * step);
  if (unit === 'events') return ['Events', `${formatCount(sum)} in ${time}`];
  if (unit === 'spans')
    return ['At once', `${(sum / near.length).toFixed(2)} on average over ${time}`];
  return [
    isSampled ? 'Sampled' : 'Running',
    `${formatShare(sum, near.length)} of a CPU over ${time}`,
  ];
}

export function HoverCard(
  props: Context & { hover: Hover; drawn: Drawn; picture?: Picture },
): JSX.Element | null {
  const { recording, address, drawn, picture } = props;
  const { event, lane, moment, interval } = props.hover;
  const column =
    moment !== undefined && picture && 'values' in picture && graphFact(picture, drawn, moment);
  if (moment !== undefined && !interval && !column) return null;

  function facts(): Fact[] {
    if (interval) return [...intervalFacts(interval, props), ...(column ? [column] : [])];
    if (moment === undefined || !column) return rowFacts(lane);
    return [column, ['Time', formatTime(onClock(moment, recording), recording, address.clock)]];
  }
  return (
    <Tooltip at={event}>
      <strong>{titleOf(lane, interval)}</strong>
      <Facts facts={facts()} />
    </Tooltip>
  );
}
