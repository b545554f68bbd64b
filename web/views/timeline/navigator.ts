import type { Interval } from 'perf-data/analysis';
import { navigate } from '../../state/address.js';
import { NO_RANGE } from '../../state/filter.js';
import { around } from '../../state/jump.js';
import type { Recording, Span } from '../../state/recording.js';
import { clamp } from '../../text/numbers.js';
import { onClock, sinceOrigin } from '../../text/time.js';
import type { KeyMap } from '../../widgets/keys.js';
import type { Placed } from '../../worker/time-reader.js';
import type { Lane } from './layout.js';
import { panned, rangeOf, within, zoomed } from './spans.js';

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.15;

/** Every way to move about the timeline, for the keys, the pointer and the buttons. */
export class Navigator {
  readonly #recording: Recording;
  readonly whole: Span;
  /** How far along the view the pointer is, which the keys zoom towards. */
  pivot = 0.5;

  constructor(recording: Recording, whole: Span) {
    this.#recording = recording;
    this.whole = whole;
  }

  get span(): Span {
    return within(this.#recording.timelinePlace.value.zoom ?? this.whole, this.whole);
  }

  get selected(): Placed | undefined {
    return this.#recording.timelinePlace.value.selected;
  }

  show(zoom: Span | undefined): void {
    this.#recording.timelinePlace.update({ zoom: zoom && within(zoom, this.whole) });
  }

  /** `steps` above 0 zoom out. */
  zoom(steps: number): void {
    this.show(zoomed(this.span, ZOOM_STEP ** steps, this.pivot));
  }

  pan(share: number): void {
    this.show(panned(this.span, share));
  }

  select(selected: Placed | undefined): void {
    this.#recording.timelinePlace.update({ selected });
  }

  /** To the selected interval, or else to the brushed range. */
  fit(brush: Span | undefined): void {
    const interval = this.selected?.interval;
    this.show(interval ? around(this.#recording, interval.start, interval.duration) : brush);
  }

  /** Filters by the selected interval, or else by what is in view. */
  mark(): void {
    const interval = this.selected?.interval;
    navigate(rangeOf(interval ? this.spanOf(interval) : this.span, this.#recording));
  }

  spanOf({ start, duration }: Interval): Span {
    const from = sinceOrigin(start, this.#recording);
    return [from, from + duration];
  }

  keys(lanes: readonly Lane[], brush: Span | undefined): KeyMap {
    const zoomIn = (): void => this.zoom(-1);
    const zoomOut = (): void => this.zoom(1);
    return {
      ...{ w: zoomIn, '+': zoomIn, '=': zoomIn, s: zoomOut, '-': zoomOut },
      a: (): void => this.pan(-PAN_STEP),
      d: (): void => this.pan(PAN_STEP),
      f: (): void => this.fit(brush),
      m: (): void => this.mark(),
      '0': (): void => this.show(undefined),
      ArrowUp: (): void => this.#stepLane(lanes, -1),
      ArrowDown: (): void => this.#stepLane(lanes, 1),
      ArrowLeft: (): void => void this.#stepInterval(lanes, 'previous'),
      ArrowRight: (): void => void this.#stepInterval(lanes, 'next'),
      Escape: (): void => (this.selected ? this.select(undefined) : navigate(NO_RANGE)),
    };
  }

  #selectedIn(lanes: readonly Lane[]): number {
    return lanes.findIndex(({ track }: Lane): boolean => track.id === this.selected?.track);
  }

  #stepLane(lanes: readonly Lane[], step: number): void {
    const lane = lanes[clamp(this.#selectedIn(lanes) + step, 0, lanes.length - 1)];
    this.select(lane && { track: lane.track.id });
  }

  async #stepInterval(lanes: readonly Lane[], way: 'previous' | 'next'): Promise<void> {
    const track = lanes[this.#selectedIn(lanes)]?.track;
    if (!track || track.kind === 'events') return this.pan(way === 'next' ? PAN_STEP : -PAN_STEP);
    const [from, to] = this.span;
    const edge = onClock(way === 'next' ? from - 1 : to, this.#recording);
    const interval = await this.#recording.time[way](
      track.id,
      this.selected?.interval?.start ?? edge,
    );
    if (!interval) return;
    this.select({ track: track.id, interval });
    const [start, end] = this.spanOf(interval);
    if (end < from || start > to) this.pan((start - (from + to) / 2) / (to - from));
  }
}
