import type { Query } from 'perf-data';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { oneAtATime } from '../../state/one-at-a-time.js';
import type { Recording } from '../../state/recording.js';
import { useVirtualScroll, type VirtualScroll } from '../../widgets/use-virtual-scroll.js';
import { keyOf } from '../../worker/slot.js';
import type { Lane, Outline } from '../../worker/timeline/layout.js';
import { MATCHING } from '../../worker/timeline/rows.js';
import type { Sheet, Window } from '../../worker/timeline/sheet.js';
import { type Scale, viewportOf } from './spans.js';

export interface SheetQuestion {
  readonly recording: Recording;
  readonly query: Query | undefined;
  readonly outline: Outline;
  readonly scale: Scale;
  /** The height of the window that the rows scroll through. */
  readonly room: number;
  readonly related: number[];
  /** The row under the pointer. */
  readonly pointed: RefObject<number | undefined>;
}

/** Scrolling asks for more rows after this many pixels. */
const SCROLL_STEP = 80;

/** The rows in the window, with the ones that should keep their places first. */
function anchorsIn(
  sheet: Sheet,
  top: number,
  { outline, room, pointed }: SheetQuestion,
): Window['anchors'] {
  const rank = ({ id }: Lane): number =>
    2 * Number(id === pointed.current) + Number(id === outline.selected);
  return sheet.lanes
    .filter((lane: Lane): boolean => lane.top >= top + sheet.fixedHeight && lane.top < top + room)
    .sort((a: Lane, b: Lane): number => rank(b) - rank(a))
    .map((lane: Lane): Window['anchors'][number] => ({ id: lane.id, y: lane.top - top }));
}

/** The worker's latest drawing of the rows near the window, and the scrolling that moves it. */
export function useSheet(
  element: RefObject<HTMLElement | null>,
  question: SheetQuestion,
): { sheet?: Sheet; scroll: VirtualScroll; isPending: boolean } {
  const { recording, query, outline, scale, room, related } = question;
  const [answer, setAnswer] = useState<{ sheet: Sheet; outline: string }>();
  const scroll = useVirtualScroll(element, answer?.sheet.height ?? 0, room);
  const ask = useMemo(oneAtATime, []);
  const outlineKey = keyOf(outline);
  // These change between a question and its answer, and before the next render.
  const now = useRef<{ top: number; sheet?: Sheet; list?: string; reveal?: string }>({
    top: 0,
  }).current;
  useLayoutEffect((): void => {
    now.top = scroll.top;
  }, [scroll.top]);

  async function paint(): Promise<void> {
    const list = keyOf([outline.set, outline.search, outline.threads]);
    const reveal = keyOf([list, outline.selected, room]);
    const asked = now.top;
    const top = list === now.list ? asked : 0;
    const window: Window = {
      top,
      height: room,
      anchors: now.sheet && top > 0 ? anchorsIn(now.sheet, top, question) : [],
      reveal: reveal === now.reveal ? undefined : outline.selected,
    };
    const viewport = viewportOf(scale.span, scale.width, recording);
    const [drawn, matching] = await Promise.all([
      recording.time.sheet(outline, window, viewport, related),
      // A filter that has just changed cancels the question.
      outline.hasMatching && recording.events.density(query, viewport).catch((): false => false),
    ]);
    const pictures = new Map(drawn.pictures);
    if (matching) pictures.set(MATCHING, { unit: 'events', values: matching, full: 2 });
    const sheet = { ...drawn, pictures };
    Object.assign(now, { sheet, list, reveal, top: now.top + sheet.top - asked });
    setAnswer({ sheet, outline: outlineKey });
    if (sheet.top !== asked) scroll.scrollTo(now.top);
  }

  useLayoutEffect((): void => {
    if (room > 0) ask(paint);
  }, [
    outlineKey,
    related.join(),
    ...scale.span,
    scale.width,
    query,
    room,
    Math.floor(scroll.top / SCROLL_STEP),
  ]);
  return { sheet: answer?.sheet, scroll, isPending: answer?.outline !== outlineKey };
}
