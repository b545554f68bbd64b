import type { Thread, Track } from 'perf-data/analysis';
import type { Address } from '../../state/address.js';
import { threadName, visible } from '../../text/names.js';

/** The width of the tracks' names, and the height of the ruler. */
export const GUTTER = 210;
export const RULER = 24;

/** The events that match the filter. The index draws it, since the other tracks show everything. */
export const MATCHING = { id: -1, group: -1, kind: 'events' } as const;

export type TrackSet = Address['tracks'];

/** A track's place in the list. */
export interface Lane {
  readonly track: Track;
  readonly top: number;
  readonly height: number;
  /** Whether it is the first track of its CPU or thread, and so shows that name. */
  readonly isFirst: boolean;
  /** Whether it is the first of the CPUs or of a process. */
  readonly startsSection: boolean;
}

const HEIGHTS: Record<Track['kind'], number> = {
  events: 20,
  running: 22,
  states: 18,
  syscalls: 18,
  spans: 20,
  lost: 18,
};

export const KIND_NAMES: Record<Track['kind'], string> = {
  events: 'events',
  running: 'running',
  states: 'state',
  syscalls: 'syscalls',
  spans: 'spans',
  lost: 'lost',
};

export function ownerOf({ id, thread, cpu, name }: Track): string {
  if (id === MATCHING.id) return 'Matching the filter';
  if (thread) return threadName(thread);
  if (name !== undefined) return visible(name);
  return cpu === undefined ? 'All' : `CPU ${cpu}`;
}

function sectionOf({ thread, cpu, name }: Track): string {
  if (name !== undefined) return 'named';
  return thread ? `process ${thread.pid}` : cpu === undefined ? 'all' : 'cpus';
}

function isWanted(track: Track, set: TrackSet, search: string): boolean {
  if (sectionOf(track) === 'all') return true;
  if (set !== 'all' && (set !== 'cpus') !== Boolean(track.thread)) return false;
  return ownerOf(track).toLowerCase().includes(search) || String(track.thread?.pid) === search;
}

/** Tells apart the threads that had one id. */
export function threadKey({ pid, tid, from }: Thread): string {
  return `${pid} ${tid} ${from}`;
}

/** If `threads` is given, the threads whose keys are not in it are left out. */
export function layOut(
  tracks: readonly Track[],
  set: TrackSet,
  search: string,
  threads?: ReadonlySet<string>,
): Lane[] {
  const lanes: Lane[] = [];
  let top = 0;
  for (const track of tracks) {
    if (!isWanted(track, set, search.trim().toLowerCase())) continue;
    if (track.thread && threads?.has(threadKey(track.thread)) === false) continue;
    const previous = lanes.at(-1)?.track;
    const isFirst = previous?.group !== track.group;
    const startsSection = previous !== undefined && sectionOf(previous) !== sectionOf(track);
    if (isFirst) top += 5;
    lanes.push({ track, top, height: HEIGHTS[track.kind], isFirst, startsSection });
    top += HEIGHTS[track.kind];
  }
  return lanes;
}

export function lanesBetween(lanes: readonly Lane[], start: number, end: number): Lane[] {
  return lanes.filter(({ top, height }: Lane): boolean => top + height > start && top <= end);
}
