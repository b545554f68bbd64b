// Which rows are shown, and where. There may be hundreds of thousands, so the page gets only those
// near its window.
import type { TimeRange, Track } from 'perf-data/analysis';
import type { Address } from '../../state/address.js';
import {
  MATCHING,
  ownerOf,
  type RowFacts,
  type Rows,
  type Section,
  showsRunning,
  threadKey,
  titleOf,
} from './rows.js';

/** The choices that decide the list of rows. */
export interface Outline {
  readonly set: Address['tracks'];
  readonly search: string;
  /** The sections that the user has opened or closed, and the rows that are pinned. */
  readonly open: readonly number[];
  readonly closed: readonly number[];
  readonly pins: readonly number[];
  /** This row is shown even if it is empty, or in a closed section. */
  readonly selected?: number;
  /** If it is given, the rows with nothing in this range are left out. */
  readonly range?: TimeRange;
  readonly hasMatching: boolean;
  /** If it is given, only the threads of that call to `matchThreads()` are shown. */
  readonly threads?: number;
}

/** A row at its place in the list. */
export interface Lane extends RowFacts {
  readonly top: number;
  readonly height: number;
  /** Whether it is the first row of its CPU or thread, and so shows that name. */
  readonly isFirst: boolean;
  readonly isPinned: boolean;
  /** Only a heading has this. */
  readonly isOpen?: boolean;
}

const HEADING_HEIGHT = 24;
const HEIGHTS: Record<Track['kind'], number> = {
  events: 14,
  running: 20,
  states: 18,
  sampled: 20,
  syscalls: 18,
  spans: 16,
  lost: 18,
};
/** The gap above each CPU or thread. */
const GAP = 4;

/** Marks the tracks that are worth a row in this range. */
function markPresent({ line }: Rows, range: TimeRange | undefined): Uint8Array {
  const { tracks } = line;
  const marks = range ? line.active(range) : new Uint8Array(tracks.length).fill(1);
  const hasOneEvent = line.analysis.overview.events.length === 1;
  for (let first = 0, end = 0; first < tracks.length; first = end) {
    const main = tracks[first];
    let isAwake = false;
    for (; tracks[end]?.group === main.group; end++) {
      const { kind } = tracks[end];
      // A sleeping thread is inside the system call that put it to sleep.
      isAwake ||= marks[end] === 1 && !(kind === 'syscalls' && main.kind === 'states');
      // The runs are made of these very samples.
      if (kind === 'events' && main.kind === 'sampled' && hasOneEvent) marks[end] = 0;
    }
    if (main.thread && !isAwake) marks.fill(0, first, end);
    // An idle CPU is worth seeing.
    else if (showsRunning(main) || main.id === 0) marks[first] = 1;
  }
  return marks;
}

/** The position of the first number that is greater than `value`. */
function firstAbove(rising: readonly number[], value: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rising[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Layout {
  readonly ids: number[] = [];
  /** The pinned rows are the first. */
  readonly pinnedCount: number;
  /** How many sections are left out because they are empty in the range. */
  emptyCount = 0;
  readonly #bottoms: number[] = [];
  readonly #rows: Rows;
  readonly #outline: Outline;
  readonly #search: string;
  readonly #threads: ReadonlySet<string> | undefined;
  readonly #present: Uint8Array;

  constructor(rows: Rows, outline: Outline, threads: ReadonlySet<string> | undefined) {
    this.#rows = rows;
    this.#outline = outline;
    this.#search = outline.search.trim().toLowerCase();
    this.#threads = threads;
    this.#present = markPresent(rows, outline.range);
    for (const id of outline.pins) {
      const section = id < 0 && rows.sectionOf(id);
      if (section) this.#addSection(section, true);
      else if (rows.line.tracks[id] || (id === MATCHING && outline.hasMatching)) this.#add(id);
    }
    this.pinnedCount = this.ids.length;
    if (outline.hasMatching && !this.#isPinned(MATCHING)) this.#add(MATCHING);
    this.#addTracks(rows.loose, ({ id }: Track): boolean => this.#present[id] === 1);
    for (const section of rows.sections) {
      if (!this.#isPinned(section.id)) this.#addSection(section, false);
    }
  }

  get height(): number {
    return this.#bottoms.at(-1) ?? 0;
  }

  /** The position of the row that reaches down past `y`. */
  indexAt(y: number): number {
    return firstAbove(this.#bottoms, y);
  }

  laneAt(index: number): Lane {
    const id = this.ids[index];
    const section = id < MATCHING ? this.#rows.sectionOf(id) : undefined;
    const height = this.#heightOf(id);
    return {
      ...(this.#rows.factsOf(id) as RowFacts),
      top: this.#bottoms[index] - height,
      height,
      isFirst: this.#startsGroup(id, index) || index === this.pinnedCount,
      isPinned: index < this.pinnedCount,
      isOpen: section && this.#isOpen(section),
    };
  }

  #isPinned(id: number): boolean {
    return this.#outline.pins.includes(id);
  }

  #isOpen({ id, isOpenAtFirst }: Section): boolean {
    const { open, closed } = this.#outline;
    const isSought = this.#search !== '' || this.#threads !== undefined;
    return !closed.includes(id) && (isOpenAtFirst || isSought || open.includes(id));
  }

  #heightOf(id: number): number {
    return id < MATCHING ? HEADING_HEIGHT : HEIGHTS[this.#rows.line.tracks[id]?.kind ?? 'events'];
  }

  #startsGroup(id: number, index: number): boolean {
    const { tracks } = this.#rows.line;
    const above = index > 0 ? this.ids[index - 1] : MATCHING;
    return id < 0 || above < 0 || tracks[id].group !== tracks[above].group;
  }

  #add(id: number): void {
    const isAfterHeading = id < MATCHING && (this.ids.at(-1) ?? 0) < MATCHING;
    const gap = this.#startsGroup(id, this.ids.length) && !isAfterHeading ? GAP : 0;
    this.#bottoms.push(this.height + gap + this.#heightOf(id));
    this.ids.push(id);
  }

  #addTracks(tracks: readonly Track[], isShown: (track: Track) => boolean): void {
    for (const track of tracks) {
      const isWanted = track.id === this.#outline.selected || isShown(track);
      if (isWanted && !this.#isPinned(track.id)) this.#add(track.id);
    }
  }

  #addSection(section: Section, isPinned: boolean): void {
    const { set, selected } = this.#outline;
    if (!isPinned && set !== 'all' && (set === 'cpus') === (section.type === 'process')) return;
    const search = this.#search;
    const isFound = isPinned || !search || titleOf(section).toLowerCase().includes(search);
    const isChosen = (track: Track): boolean =>
      (isFound || ownerOf(track).toLowerCase().includes(search)) &&
      (isPinned || !track.thread || this.#threads?.has(threadKey(track.thread)) !== false);
    const isShown = (track: Track): boolean => this.#present[track.id] === 1 && isChosen(track);
    const isSelected = selected !== undefined && this.#rows.sectionOf(selected) === section;
    if (!isPinned && !isSelected && !section.tracks.some(isShown)) {
      if (section.tracks.some(isChosen)) this.emptyCount++;
      return;
    }
    this.#add(section.id);
    if (this.#isOpen(section)) this.#addTracks(section.tracks, isShown);
    else if (isSelected) this.#addTracks(section.tracks, (): boolean => false);
  }
}
