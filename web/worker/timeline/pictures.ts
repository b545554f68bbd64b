import type { Slices, Track, Viewport } from 'perf-data/analysis';
import { idsOf, type Rows, showsRunning } from './rows.js';

/** Columns of equal width across the view. */
export interface Graph {
  /** What the values count: events, or the CPUs or spans that are busy on average. */
  readonly unit: 'events' | 'cpus' | 'spans';
  readonly values: Uint32Array | Float32Array;
  /** The value that fills the row, unless another is greater. */
  readonly full: number;
  /** Whether the CPUs are estimated from samples. */
  readonly isSampled?: boolean;
}

/** Rectangles, with the text of each label that they use. */
export interface Boxes extends Slices {
  readonly names: ReadonlyMap<number, string>;
  /** The `fill` that is drawn at the row's whole height. */
  readonly full: number;
}

export type Picture = Graph | Boxes;

export function buffersOf(picture: Picture): ArrayBufferLike[] {
  return Object.values(picture).flatMap((part: unknown): ArrayBufferLike | [] =>
    ArrayBuffer.isView(part) ? part.buffer : [],
  );
}

/** A column of a profile spans this many of its periods, so that steady work looks steady. */
const PERIODS_A_COLUMN = 4;
/** Closer up than this, in pixels, the samples themselves are drawn. */
const WIDEST_COLUMN = 32;

/** Runs that are estimated from samples are drawn in columns of this many pixels, to even them out. */
const SAMPLED_COLUMN = 5;

/** Draws rows for one view. */
export class Painter {
  readonly #rows: Rows;
  readonly #viewport: Viewport;
  readonly #coarse: Viewport;
  readonly #rate: number;
  /**
   * The highest load that samples show on any CPU. It is well under 1 where the kernel or a
   * hypervisor held samples back, and a profile's rows would then be too low to read.
   */
  readonly #sampledPeak: number;

  /** `rate` is the samples of a busy CPU in a second, if the recording is a profile at one rate. */
  constructor(rows: Rows, viewport: Viewport, rate: number = 0) {
    this.#rows = rows;
    this.#viewport = viewport;
    this.#coarse = { ...viewport, width: Math.ceil(viewport.width / SAMPLED_COLUMN) };
    this.#rate = rate;
    let peak = 0;
    for (const { id, kind } of rows.cpuTracks) {
      if (kind === 'sampled') peak = Math.max(peak, ...rows.line.load(id, this.#coarse));
    }
    this.#sampledPeak = peak || 1;
  }

  pictureOf(id: number): Picture {
    const { line } = this.#rows;
    const section = id < 0 ? this.#rows.sectionOf(id) : undefined;
    const tracks = section?.tracks ?? [line.tracks[id]];
    const [{ kind, thread }] = tracks;
    if (section?.type === 'named') {
      return { unit: 'spans', values: line.load(idsOf(tracks), this.#viewport), full: 1 };
    }
    const running = section || (kind === 'sampled' && thread) ? tracks.filter(showsRunning) : [];
    if (running.length > 0) {
      return this.#running(running, section?.type === 'cpus' ? this.#rows.sizeOf(section) : 1);
    }
    if (section || kind === 'events') {
      return this.#density(tracks.filter((track: Track): boolean => track.kind === 'events'));
    }
    const slices = line.slices(id, this.#viewport);
    const names = new Map<number, string>();
    for (const label of slices.label) names.set(label, line.labels[label]);
    return { ...slices, names, full: kind === 'sampled' ? this.#sampledPeak : 1 };
  }

  #running(tracks: readonly Track[], cpus: number): Graph {
    const isSampled = tracks[0].kind === 'sampled';
    const values = this.#rows.line.load(idsOf(tracks), isSampled ? this.#coarse : this.#viewport);
    return { unit: 'cpus', values, isSampled, full: isSampled ? cpus * this.#sampledPeak : cpus };
  }

  #density(tracks: readonly Track[]): Graph {
    const { from, to, width: pixels } = this.#viewport;
    const periods = (Number(to - from) * this.#rate) / 1e9;
    const columns = Math.min(pixels, Math.floor(periods / PERIODS_A_COLUMN));
    const isEvened = columns * WIDEST_COLUMN >= pixels;
    const width = isEvened ? columns : pixels;
    const values = this.#rows.line.density(idsOf(tracks), { from, to, width });
    return { unit: 'events', values, full: isEvened ? (periods / width) * this.#sampledPeak : 2 };
  }
}
