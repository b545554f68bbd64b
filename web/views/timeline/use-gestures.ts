import type { Interval } from 'perf-data/analysis';
import type { RefObject } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { navigate } from '../../state/address.js';
import { oneAtATime } from '../../state/one-at-a-time.js';
import type { Recording, Span } from '../../state/recording.js';
import { clamp } from '../../text/numbers.js';
import { middleOf, onClock } from '../../text/time.js';
import { claimSecondClick, followDrag, pointIn, wheelPixels } from '../../widgets/pointer.js';
import type { Lane } from '../../worker/timeline/layout.js';
import { setOpen, togglePin } from './folding.js';
import type { Navigator } from './navigator.js';
import { between, panned, rangeOf, type Scale } from './spans.js';
import { GUTTER, PIN, type Stage } from './stage.js';

export interface Hover {
  readonly event: MouseEvent;
  readonly lane: Lane;
  /** Absent over the track's name. */
  readonly moment?: number;
  readonly interval?: Interval;
}

interface Gestures {
  readonly hover?: Hover;
  /** The range that is being brushed. */
  readonly draft?: Span;
  readonly handlers: {
    onPointerDown(event: PointerEvent): void;
    onPointerMove(event: PointerEvent): void;
    onPointerLeave(): void;
    onClick(event: MouseEvent): void;
    onWheel(event: WheelEvent): void;
  };
}

const NEAR_PIXELS = 3;
const WHEEL_PIXELS_A_STEP = 100;

interface Surface {
  readonly element: RefObject<HTMLElement | null>;
  readonly recording: Recording;
  readonly navigator: Navigator;
  readonly scale: Scale;
  readonly stage: Stage | undefined;
  /** Is kept at the id of the row under the pointer. */
  readonly pointed: RefObject<number | undefined>;
}

/** Hovering, clicking, brushing, panning and zooming with a pointer. */
export function useGestures({
  element,
  recording,
  navigator,
  scale,
  stage,
  pointed,
}: Surface): Gestures {
  const [hover, setHover] = useState<Hover>();
  const [draft, setDraft] = useState<Span>();
  const ask = useMemo(oneAtATime, []);
  const isHovering = useRef(false);
  const momentOf = (event: MouseEvent): number => scale.moment(pointIn(element, event).x);

  async function find(event: MouseEvent): Promise<Hover | undefined> {
    const { x, y } = pointIn(element, event);
    const lane = stage?.laneAt(y);
    if (!lane || x < GUTTER) return lane && { event, lane };
    const moment = scale.moment(x);
    if (lane.kind === 'events' || lane.isOpen !== undefined) return { event, lane, moment };
    const near = Math.ceil(NEAR_PIXELS * scale.perPixel);
    const interval = await recording.time.at(lane.id, onClock(moment, recording), near);
    return { event, lane, moment, interval };
  }

  function endHover(): void {
    isHovering.current = false;
    setHover(undefined);
  }

  async function click(event: MouseEvent): Promise<void> {
    const found = await find(event);
    if (!found) return navigator.select(undefined);
    const { lane, moment, interval } = found;
    if (moment === undefined && pointIn(element, event).x >= GUTTER - PIN)
      return togglePin(lane.id);
    if (lane.isOpen !== undefined)
      return setOpen(lane.id, !lane.isOpen, { track: lane.id, at: undefined });
    if (moment !== undefined && lane.kind !== 'events' && !interval)
      return navigator.select(undefined);
    const time = moment === undefined ? undefined : onClock(moment, recording);
    navigator.select({ track: lane.id, at: interval ? middleOf(interval) : time });
  }

  /** The first click of two opens the details, which may move the slice from under the second. */
  function onClick(event: MouseEvent): void {
    const zoomToSlice = async (): Promise<void> => {
      if (await navigator.selectedInterval()) await navigator.fit(undefined);
    };
    claimSecondClick(event, (): void => navigator.inTurn(zoomToSlice));
  }

  function onPointerDown(press: PointerEvent): void {
    endHover();
    const brushed = (event: MouseEvent): Span => between(momentOf(press), momentOf(event));
    const pan = ({ clientX }: MouseEvent): void =>
      navigator.move(panned(scale.span, (press.clientX - clientX) / scale.width));
    const brush = {
      move: (event: MouseEvent): void => setDraft(brushed(event)),
      end(event: MouseEvent): void {
        const [from, to] = brushed(event);
        setDraft(undefined);
        if (to > from) navigate({ ...rangeOf([from, to], recording), at: undefined });
      },
    };
    followDrag(press, {
      ...(press.shiftKey ? { move: pan } : brush),
      click: (event: MouseEvent): void => navigator.inTurn((): Promise<void> => click(event)),
    });
  }

  function onPointerMove(event: PointerEvent): void {
    if (event.buttons !== 0) return;
    navigator.pivot = scale.share(pointIn(element, event).x);
    pointed.current = stage?.laneAt(pointIn(element, event).y)?.id;
    isHovering.current = true;
    ask(async (): Promise<void> => {
      const found = isHovering.current ? await find(event) : undefined;
      if (isHovering.current) setHover(found);
    });
  }

  function onPointerLeave(): void {
    navigator.pivot = 0.5;
    pointed.current = undefined;
    endHover();
  }

  /** A pinch arrives as a wheel with Ctrl. */
  function onWheel(event: WheelEvent): void {
    const { x, y } = wheelPixels(event);
    endHover();
    navigator.pivot = scale.share(pointIn(element, event).x);
    if (event.ctrlKey || event.metaKey) navigator.zoom(clamp((4 * y) / WHEEL_PIXELS_A_STEP, -1, 1));
    else if (event.shiftKey || Math.abs(x) > Math.abs(y)) navigator.pan((x || y) / scale.width);
    else return;
    event.preventDefault();
  }

  return {
    hover,
    draft,
    handlers: { onPointerDown, onPointerMove, onPointerLeave, onClick, onWheel },
  };
}
