// The rows that the timeline can show: the library's tracks, and a heading for each section of them.
import type { Thread, Timeline, TimelineProcess, Track } from 'perf-data/analysis';
import { EXITING, threadName, visible } from '../../text/names.js';
import { counted } from '../../text/numbers.js';

/**
 * A track's row has that track's id. This one shows the events that match the filter, and the ids
 * of headings count down from the one below it.
 */
export const MATCHING = -1;

/** The CPUs, a disk or a process: tracks that fold into one row. */
export interface Section {
  readonly id: number;
  readonly type: 'cpus' | 'named' | 'process';
  readonly tracks: readonly Track[];
  readonly process?: TimelineProcess;
  readonly isOpenAtFirst: boolean;
}

/** What the page knows of a row. */
export interface RowFacts extends Partial<Pick<Track, 'thread' | 'cpu' | 'count'>> {
  readonly id: number;
  readonly kind: Track['kind'] | Section['type'];
  readonly owner: string;
  /** The id of its section's heading. */
  readonly section?: number;
  readonly process?: Omit<TimelineProcess, 'tracks'>;
  /** How much a heading stands for. */
  readonly note?: string;
}

const MOST_OPEN_CPUS = 8;
const MOST_OPEN_SPAN_ROWS = 8;

export function ownerOf({ thread, cpu, name }: Track): string {
  if (thread) return threadName(thread);
  if (name !== undefined) return visible(name);
  return cpu === undefined ? 'All' : `CPU ${cpu}`;
}

export function titleOf({ type, tracks, process }: Section): string {
  if (type === 'cpus') return 'CPUs';
  if (process?.pid === undefined || process.pid === EXITING) return ownerOf(tracks[0]);
  return `${visible(process.comm || 'process')} ${process.pid}`;
}

/** Tells apart the threads that had one id. */
export function threadKey({ pid, tid, from }: Thread): string {
  return `${pid} ${tid} ${from}`;
}

export function idsOf(tracks: readonly Track[]): number[] {
  return tracks.map(({ id }: Track): number => id);
}

/** The number of CPUs or threads that these tracks belong to. */
function ownersIn(tracks: readonly Track[]): number {
  let count = 0;
  for (const [i, { group, thread }] of tracks.entries()) {
    if (group !== tracks[i - 1]?.group && thread?.tid !== EXITING) count++;
  }
  return count;
}

/** Whether a track says when something ran. */
export function showsRunning({ kind }: Pick<RowFacts, 'kind'>): boolean {
  return kind === 'running' || kind === 'states' || kind === 'sampled';
}

export class Rows {
  readonly line: Timeline;
  /** The whole recording's tracks, which are in no section. */
  readonly loose: Track[] = [];
  readonly sections: Section[] = [];
  readonly cpuTracks: Track[] = [];
  /** For each track, the id of its section, or 0. */
  readonly #sectionIds: Int32Array;
  readonly #sizes = new Map<Section, number>();

  constructor(line: Timeline) {
    this.line = line;
    this.#sectionIds = new Int32Array(line.tracks.length);
    const named = new Map<number, Track[]>();
    for (const track of line.tracks) {
      if (track.thread) break;
      if (track.name === undefined) {
        (track.cpu === undefined ? this.loose : this.cpuTracks).push(track);
      } else if (!named.get(track.group)?.push(track)) {
        named.set(track.group, [track]);
      }
    }
    this.#add('cpus', this.cpuTracks, ownersIn(this.cpuTracks) <= MOST_OPEN_CPUS);
    // What ran on the CPUs and in the processes should be on the first screen.
    const hasRoom = !this.cpuTracks.some(showsRunning);
    for (const tracks of named.values()) {
      this.#add('named', tracks, hasRoom && tracks.length <= MOST_OPEN_SPAN_ROWS);
    }
    for (const process of line.processes) {
      this.#add('process', process.tracks, line.processes.length === 1, process);
    }
  }

  #add(
    type: Section['type'],
    tracks: readonly Track[],
    isOpenAtFirst: boolean,
    process?: TimelineProcess,
  ): void {
    const id = MATCHING - 1 - this.sections.length;
    this.sections.push({ id, type, tracks, isOpenAtFirst, process });
    for (const track of tracks) this.#sectionIds[track.id] = id;
  }

  /** The section that a heading stands for, or that a track is in. */
  sectionOf(id: number): Section | undefined {
    return this.sections[MATCHING - 1 - (id < 0 ? id : this.#sectionIds[id])];
  }

  /** The number of a section's CPUs or threads. */
  sizeOf(section: Section): number {
    const size = this.#sizes.get(section) ?? ownersIn(section.tracks);
    this.#sizes.set(section, size);
    return size;
  }

  #noteOn(section: Section): string | undefined {
    if (section.type === 'named') return `${section.tracks.length} at once`;
    const size = this.sizeOf(section);
    if (section.type === 'cpus') return String(size);
    return size > 1 ? counted(size, 'thread') : undefined;
  }

  factsOf(id: number): RowFacts | undefined {
    if (id === MATCHING) return { id, kind: 'events', owner: 'Matching the filter' };
    const section = this.sectionOf(id);
    const track: Track | undefined = this.line.tracks[id];
    if (track) {
      const { kind, thread, cpu, count } = track;
      return { id, kind, thread, cpu, count, owner: ownerOf(track), section: section?.id };
    }
    if (!section) return undefined;
    const facts = { id, kind: section.type, owner: titleOf(section), note: this.#noteOn(section) };
    if (!section.process) return facts;
    const { tracks, ...process } = section.process;
    return {
      ...facts,
      ...(process.pid === undefined ? { thread: tracks[0].thread } : { process }),
    };
  }

  /** The first of a thread's tracks that is of one of these kinds. */
  trackOf(thread: Thread, ...kinds: Track['kind'][]): Track | undefined {
    const key = threadKey(thread);
    return this.line.tracks.find(
      (track: Track): boolean =>
        track.thread?.tid === thread.tid &&
        kinds.includes(track.kind) &&
        threadKey(track.thread) === key,
    );
  }

  tracksOfCpu(cpu: number | undefined, kind: Track['kind']): Track[] {
    return this.cpuTracks.filter(
      (track: Track): boolean => track.cpu === cpu && track.kind === kind,
    );
  }
}
