// Puts tracks and intervals into words.
import type { Interval, Track } from 'perf-data/analysis';
import type { JSX } from 'preact';
import type { ViewProps } from '../../state/recording.js';
import { threadName, visible } from '../../text/names.js';
import { counted, formatCount, formatDuration } from '../../text/numbers.js';
import { formatTime, onClock } from '../../text/time.js';
import { type Fact, Facts } from '../../widgets/facts.js';
import { Tooltip } from '../../widgets/tooltip.js';
import type { Picture } from './draw-tracks.js';
import { KIND_NAMES, ownerOf } from './layout.js';
import type { Hover } from './use-gestures.js';

type Context = Pick<ViewProps, 'recording' | 'address'>;

export function titleOf(track: Track, interval?: Interval): string {
  if (!interval) return `${ownerOf(track)}: ${KIND_NAMES[track.kind]}`;
  if (interval.kind === 'lost') return `${counted(interval.lost ?? 0, 'event')} lost`;
  return track.kind === 'running' && interval.thread
    ? threadName(interval.thread)
    : visible(interval.name);
}

export function trackFacts({ thread, count, kind }: Track): Fact[] {
  return [
    ['Process', thread?.pid],
    [kind === 'events' ? 'Events' : 'Intervals', formatCount(count)],
  ];
}

export function intervalFacts(interval: Interval, { recording, address }: Context): Fact[] {
  const { start, duration, thread, cpu, result, error, category } = interval;
  return [
    ['Duration', formatDuration(duration)],
    ['Start', formatTime(start, recording, address.clock)],
    ['Thread', thread && threadName(thread)],
    ['CPU', cpu],
    ['Result', error ?? result?.toString()],
    ['Category', category],
  ];
}

/** The events in the pixel of `moment` and its two neighbours, since one is hard to point at. */
function eventsNear({ span, width, content }: Picture, moment: number): string | undefined {
  if (!(content instanceof Uint32Array)) return undefined;
  const perPixel = (span[1] - span[0]) / width;
  const x = Math.floor((moment - span[0]) / perPixel);
  const count = (content[x - 1] ?? 0) + (content[x] ?? 0) + (content[x + 1] ?? 0);
  return count > 0 ? `${formatCount(count)} in ${formatDuration(3 * perPixel)}` : undefined;
}

export function HoverCard(
  props: Context & { hover: Hover; picture?: Picture },
): JSX.Element | null {
  const { recording, address, picture } = props;
  const { event, track, moment, interval } = props.hover;
  const events = picture && moment !== undefined && eventsNear(picture, moment);
  if (moment !== undefined && !interval && !events) return null;

  function facts(): Fact[] {
    if (interval) return intervalFacts(interval, props);
    if (moment === undefined) return trackFacts(track);
    return [
      ['Events', events],
      ['Time', formatTime(onClock(moment, recording), recording, address.clock)],
    ];
  }
  return (
    <Tooltip at={event}>
      <strong>{titleOf(track, interval)}</strong>
      <Facts facts={facts()} />
    </Tooltip>
  );
}
