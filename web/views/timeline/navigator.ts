import type { Interval } from 'perf-data/analysis';
import { type Address, address, adjust, navigate } from '../../state/address.js';
import { NO_RANGE } from '../../state/filter.js';
import { around, selecting, zoomTo } from '../../state/jump.js';
import type { Recording, Span } from '../../state/recording.js';
import { middleOf, onClock, sinceOrigin } from '../../text/time.js';
import type { KeyMap } from '../../widgets/keys.js';
import type { Lane, Outline } from '../../worker/timeline/layout.js';
import type { Placed } from '../../worker/timeline/selection.js';
import { foldingOf, setOpen, togglePin } from './folding.js';
import { brushOf, panned, rangeOf, within, zoomed } from './spans.js';

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.15;
const PAGE_ROWS = 15;

function focusTracks(): void {
  document.querySelector<HTMLElement>('.tracks')?.focus();
}

/** Every way to move about the timeline, for the keys, the pointer and the buttons. */
export class Navigator {
  readonly #recording: Recording;
  readonly whole: Span;
  /** How far along the view the pointer is. The keys zoom towards that point. */
  pivot = 0.5;
  /** The rows that are shown, which the view keeps up to date. */
  outline!: Outline;
  #lastAction: Promise<unknown> = Promise.resolve();

  constructor(recording: Recording, whole: Span) {
    this.#recording = recording;
    this.whole = whole;
  }

  get span(): Span {
    const { start: from, end: to } = address.value;
    return within(brushOf({ from, to }, this.whole, this.#recording) ?? this.whole, this.whole);
  }

  /** Some actions wait for a worker, and the next must start from where they lead. */
  inTurn(action: () => unknown): void {
    this.#lastAction = this.#lastAction.then(action).catch(reportError);
  }

  async selectedInterval(): Promise<Interval | undefined> {
    const { track, at } = address.value;
    return track === undefined || at === undefined ? undefined : this.#recording.time.at(track, at);
  }

  /** Goes to a span in one step of the history, or without one to all of the recording. */
  show(span: Span | undefined): void {
    navigate(zoomTo(span && within(span, this.whole), this.#recording));
  }

  /** Moves the view as part of a gesture, all of which is one step of the history. */
  move(span: Span): void {
    adjust('view', zoomTo(within(span, this.whole), this.#recording));
  }

  /** `steps` above 0 zoom out. */
  zoom(steps: number): void {
    this.move(zoomed(this.span, ZOOM_STEP ** steps, this.pivot));
  }

  pan(share: number): void {
    this.move(panned(this.span, share));
  }

  select(place: Placed | undefined): void {
    adjust('track', { track: place?.track, at: place?.at });
  }

  /** The button that was pressed goes away with the details, so the keys go back to the tracks. */
  deselect(): void {
    this.select(undefined);
    focusTracks();
  }

  /** Selects a place on another row in one step of the history, and brings it into view. */
  follow(place: Placed): void {
    const moment = sinceOrigin(place.at ?? 0n, this.#recording);
    navigate({ ...selecting(place), ...this.#including([moment, moment]) });
    focusTracks();
  }

  /** Zooms to the selected interval, or else to the brushed range. */
  async fit(brush: Span | undefined): Promise<void> {
    const interval = await this.selectedInterval();
    this.show(interval ? around(this.#recording, interval.start, interval.duration) : brush);
  }

  /** Filters by the selected interval, or else by what is in view. */
  async mark(): Promise<void> {
    const interval = await this.selectedInterval();
    navigate(rangeOf(interval ? this.spanOf(interval) : this.span, this.#recording));
  }

  spanOf({ start, duration }: Interval): Span {
    const from = sinceOrigin(start, this.#recording);
    return [from, from + duration];
  }

  keys(brush: Span | undefined, isOnTracks: boolean): KeyMap {
    const zoomIn = (): void => this.zoom(-1);
    const zoomOut = (): void => this.zoom(1);
    const actions = {
      ...{ w: zoomIn, '+': zoomIn, '=': zoomIn, s: zoomOut, '-': zoomOut },
      a: (): void => this.pan(-PAN_STEP),
      d: (): void => this.pan(PAN_STEP),
      f: (): Promise<void> => this.fit(brush),
      m: (): Promise<void> => this.mark(),
      '0': (): void => this.show(undefined),
      p: (): void => this.#withRow(togglePin),
      Escape: (): void =>
        address.value.track === undefined ? navigate(NO_RANGE) : this.deselect(),
      ...(isOnTracks && {
        ArrowUp: (): Promise<void> => this.#stepRow(-1),
        ArrowDown: (): Promise<void> => this.#stepRow(1),
        PageUp: (): Promise<void> => this.#stepRow(-PAGE_ROWS),
        PageDown: (): Promise<void> => this.#stepRow(PAGE_ROWS),
        Home: (): Promise<void> => this.#stepRow(-Infinity),
        End: (): Promise<void> => this.#stepRow(Infinity),
        ArrowLeft: (): Promise<void> => this.#stepInterval('previous'),
        ArrowRight: (): Promise<void> => this.#stepInterval('next'),
        Enter: (): Promise<void> => this.#toggle(),
      }),
    };
    const keys: Record<string, () => void> = {};
    for (const [key, action] of Object.entries(actions))
      keys[key] = (): void => this.inTurn(action);
    return keys;
  }

  #withRow(action: (id: number) => void): void {
    if (address.value.track !== undefined) action(address.value.track);
  }

  /** An earlier key may have changed the address since the view was last drawn. */
  #latestOutline(): Outline {
    return { ...this.outline, ...foldingOf(address.value) };
  }

  async #selectedLane(): Promise<Lane | undefined> {
    const { track } = address.value;
    return track === undefined
      ? undefined
      : this.#recording.time.lane(this.#latestOutline(), track);
  }

  async #stepRow(step: number): Promise<void> {
    const track = await this.#recording.time.rowBeside(this.#latestOutline(), step);
    this.select(track === undefined ? undefined : { track });
  }

  /** Opens or closes the selected heading, or closes the section of the selected track. */
  async #toggle(): Promise<void> {
    const lane = await this.#selectedLane();
    if (lane?.isOpen !== undefined) setOpen(lane.id, !lane.isOpen);
    else if (lane?.section !== undefined)
      setOpen(lane.section, false, { track: lane.section, at: undefined });
  }

  /** The change of view, if any, that puts a span's start in the middle where it is out of sight. */
  #including([start, end]: Span): Partial<Address> {
    const [from, to] = this.span;
    const centred = within([start - (to - from) / 2, start + (to - from) / 2], this.whole);
    return end < from || start > to ? zoomTo(centred, this.#recording) : {};
  }

  async #stepInterval(way: 'previous' | 'next'): Promise<void> {
    const lane = await this.#selectedLane();
    if (lane?.isOpen !== undefined) return setOpen(lane.id, way === 'next');
    if (!lane || lane.kind === 'events') return this.pan(way === 'next' ? PAN_STEP : -PAN_STEP);
    const [from, to] = this.span;
    const edge = onClock(way === 'next' ? from - 1 : to, this.#recording);
    const selected = await this.selectedInterval();
    const interval = await this.#recording.time[way](lane.id, selected?.start ?? edge);
    if (interval)
      adjust('track', { at: middleOf(interval), ...this.#including(this.spanOf(interval)) });
  }
}
