// Links from one view to a place in another.
import { onClock, sinceOrigin } from '../text/time.js';
import type { Row } from '../worker/row.js';
import type { Moment } from '../worker/time-reader.js';
import type { Placed } from '../worker/timeline/selection.js';
import { type Address, address, navigate } from './address.js';
import { withId } from './id-lists.js';
import type { Recording, Span } from './recording.js';

/**
 * The part of the address that makes the timeline show this span, or the whole recording if there
 * is none.
 */
export function zoomTo(
  span: Span | undefined,
  recording: Recording,
): Pick<Address, 'start' | 'end'> {
  return { start: span && onClock(span[0], recording), end: span && onClock(span[1], recording) };
}

/** The interval, with a margin of its own length on each side. */
export function around(recording: Recording, start: bigint, duration: number): Span {
  const margin = Math.max(duration, 1000);
  const from = sinceOrigin(start, recording);
  return [from - margin, from + duration + margin];
}

/** The part of the address that selects a place on the timeline, among its usual neighbours. */
export function selecting(place: Placed | undefined): Partial<Address> {
  const { track, at, section } = place ?? {};
  return {
    ...{ view: 'timeline', tracks: 'all', thread: '', track, at },
    open: withId(address.value.open, section, true),
    closed: withId(address.value.closed, section, false),
  };
}

export async function showOnTimeline(recording: Recording, moment: Moment): Promise<void> {
  const place = await recording.time.locate(moment);
  const span = around(recording, moment.start, moment.duration);
  navigate({ ...selecting(place), ...zoomTo(span, recording) });
}

/** Selects the first event at or after `time`. */
export async function showInEvents(
  recording: Recording,
  time: bigint,
  change?: Partial<Address>,
): Promise<void> {
  navigate({ ...change, view: 'events', selected: await recording.events.idAfter(time) });
}

const AROUND_AN_EVENT = 500_000;

export async function showEventOnTimeline(
  recording: Recording,
  at: bigint,
  { pid, tid, cpu }: Row,
): Promise<void> {
  const place = await recording.time.eventsTrack(at, { pid, tid, cpu });
  const moment = sinceOrigin(at, recording);
  const span: Span = [moment - AROUND_AN_EVENT, moment + AROUND_AN_EVENT];
  navigate({ ...selecting(place), ...zoomTo(span, recording) });
}
