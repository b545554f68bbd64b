import type { Slices, Track, Viewport } from 'perf-data/analysis';
import { idsOf, type Rows, showsRunning } from './rows.js';

/** Columns of equal width across the view. */
export interface Graph {
  /** What the values count: events, or the CPUs or spans that are busy on average. */
  readonly unit: 'events' | 'cpus' | 'spans';
  readonly values: Uint32Array | Float32Array;
  /** The value that fills the row, unless another is greater. */
  readonly full: number;
}

/** Rectangles, with the text of each label that they use. */
export interface Boxes extends Slices {
  readonly names: ReadonlyMap<number, string>;
}

export type Picture = Graph | Boxes;

/** A column of a profile spans this many of its periods, so that steady work looks steady. */
const PERIODS_A_COLUMN = 4;
/** Closer up than this, in pixels, the samples themselves are drawn. */
const WIDEST_COLUMN = 32;

/** `rate` is the samples of a busy CPU in a second, if the recording is a profile at one rate. */
function density({ line }: Rows, tracks: number[], viewport: Viewport, rate?: number): Graph {
  const periods = (Number(viewport.to - viewport.from) * (rate ?? 0)) / 1e9;
  const width = Math.min(viewport.width, Math.floor(periods / PERIODS_A_COLUMN));
  if (width * WIDEST_COLUMN < viewport.width) {
    return { unit: 'events', values: line.density(tracks, viewport), full: 2 };
  }
  const values = line.density(tracks, { ...viewport, width });
  return { unit: 'events', values, full: periods / width };
}

export function pictureOf(rows: Rows, id: number, viewport: Viewport, rate?: number): Picture {
  const { line } = rows;
  const section = id < 0 ? rows.sectionOf(id) : undefined;
  const tracks = section?.tracks ?? [line.tracks[id]];
  const [{ kind, thread }] = tracks;
  if (section?.type === 'named') {
    return { unit: 'spans', values: line.load(idsOf(tracks), viewport), full: 1 };
  }
  const running = section || (kind === 'sampled' && thread) ? tracks.filter(showsRunning) : [];
  if (running.length > 0) {
    const full = section?.type === 'cpus' ? rows.sizeOf(section) : 1;
    return { unit: 'cpus', values: line.load(idsOf(running), viewport), full };
  }
  if (section || kind === 'events') {
    const events = tracks.filter((track: Track): boolean => track.kind === 'events');
    return density(rows, idsOf(events), viewport, rate);
  }
  const slices = line.slices(id, viewport);
  const names = new Map<number, string>();
  for (const label of slices.label) names.set(label, line.labels[label]);
  return { ...slices, names };
}
