// Links from one view to a place in another.
import { sinceOrigin } from '../text/time.js';
import type { Row } from '../worker/row.js';
import type { Moment } from '../worker/time-reader.js';
import { type Address, navigate } from './address.js';
import type { Recording, Span } from './recording.js';

/** With as much again on each side. */
export function around(recording: Recording, start: bigint, duration: number): Span {
  const margin = Math.max(duration, 1000);
  const from = sinceOrigin(start, recording);
  return [from - margin, from + duration + margin];
}

export async function showOnTimeline(recording: Recording, moment: Moment): Promise<void> {
  const selected = await recording.time.locate(moment);
  recording.timelinePlace.set({ zoom: around(recording, moment.start, moment.duration), selected });
  navigate({ view: 'timeline' });
}

export function showInEvents(recording: Recording, time: bigint, change?: Partial<Address>): void {
  navigate({ ...change, view: 'events', sort: '' });
  recording.eventsPlace.set({ time });
}

const AROUND_AN_EVENT = 500_000;

export async function showEventOnTimeline(
  recording: Recording,
  time: bigint,
  { tid, cpu }: Row,
): Promise<void> {
  const track = await recording.time.eventsTrack(tid, cpu);
  const moment = sinceOrigin(time, recording);
  const zoom: Span = [moment - AROUND_AN_EVENT, moment + AROUND_AN_EVENT];
  recording.timelinePlace.set({
    zoom,
    selected: track === undefined ? undefined : { track, time },
  });
  navigate({ view: 'timeline' });
}
