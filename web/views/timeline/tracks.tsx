import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Span, ViewProps } from '../../state/recording.js';
import { Canvas, fillBox, type Pen } from '../../widgets/canvas.js';
import { useFocus } from '../../widgets/use-focus.js';
import { useSize } from '../../widgets/use-size.js';
import type { Outline } from '../../worker/timeline/layout.js';
import type { Selection } from '../../worker/timeline/selection.js';
import { HoverCard } from './describe.js';
import { drawBrush, drawTicks } from './draw-axis.js';
import { drawArrow, drawSelected, drawWait } from './draw-selection.js';
import { type Drawn, drawLane, drawLaneName } from './draw-tracks.js';
import type { Navigator } from './navigator.js';
import { RowList } from './row-list.js';
import { Scale, spanOf } from './spans.js';
import { type Band, dockHeight, GUTTER, RULER, Stage } from './stage.js';
import { useGestures } from './use-gestures.js';
import { useSheet } from './use-sheet.js';

interface Props extends Pick<ViewProps, 'recording' | 'address' | 'query'> {
  outline: Outline;
  navigator: Navigator;
  brush: Span | undefined;
  selection: Selection | undefined;
  /** Says how many sections are hidden for being empty. */
  onEmpty(count: number): void;
}

const HELP =
  'Timeline. W and S zoom, A and D pan, the arrows select, Enter opens or closes a process, P pins, and M filters by time.';

export function Tracks(props: Props): JSX.Element {
  const { recording, address, query, outline, navigator, brush, selection } = props;
  const element = useRef<HTMLDivElement>(null);
  const pointed = useRef<number | undefined>(undefined);
  const size = useSize(element);
  useFocus(element);
  const related = selection?.related ?? [];
  const room = size.height - RULER - dockHeight(related.length);
  const scale = new Scale(navigator.span, GUTTER, size.width - GUTTER);
  const question = { recording, query, outline, scale, room, related, pointed };
  const { sheet, scroll, isPending } = useSheet(element, question);
  const stage = sheet && new Stage(sheet, scroll.top, size.height);
  const drawn: Drawn | undefined = sheet && {
    span: spanOf(sheet.viewport, recording),
    width: sheet.viewport.width,
  };
  const { hover, draft, handlers } = useGestures({
    element,
    recording,
    navigator,
    scale,
    stage,
    pointed,
  });
  useLayoutEffect((): void => props.onEmpty(sheet?.emptyCount ?? 0), [sheet?.emptyCount]);

  function drawBand(pen: Pen, band: Band): void {
    const { context, palette, width } = pen;
    const isRelated = band === stage?.related;
    context.save();
    context.beginPath();
    context.rect(0, band.top, width, band.bottom - band.top);
    context.clip();
    function drawLanes(namesLeft: number): void {
      for (const placing of band.placings) {
        const picture = sheet?.pictures.get(placing.lane.id);
        if (picture && drawn) drawLane(pen, scale, placing, drawn, picture, namesLeft);
      }
    }
    drawLanes(scale.left);
    if (isRelated && selection?.wait)
      drawWait(pen, scale, recording, band, selection.wait, drawLanes);
    if (selection) drawSelected(pen, scale, recording, band, selection);
    fillBox(pen, palette.raised, 0, band.top, GUTTER, band.bottom - band.top);
    for (const [i, placing] of band.placings.entries()) {
      const { id, isPinned, isFirst, kind } = placing.lane;
      drawLaneName(pen, placing, {
        isSelected: id === address.track,
        isPointed: id === hover?.lane.id && hover.moment === undefined,
        isLikeLast: !isFirst && band.placings[i - 1]?.lane.kind === kind,
        isInList: !isRelated && !isPinned,
      });
    }
    context.restore();
  }

  function draw(pen: Pen): void {
    const { palette, width, height } = pen;
    const range = draft ?? brush;
    fillBox(pen, palette.raised, 0, 0, width, RULER);
    drawTicks(pen, scale, RULER / 2, recording, address.clock);
    fillBox(pen, palette.raised, 0, 0, GUTTER, height);
    if (stage) {
      for (const band of stage.bands) drawBand(pen, band);
      if (stage.pinned.placings.length)
        fillBox(pen, palette.rule, 0, stage.pinned.bottom, width, 2);
      if (stage.related.placings.length)
        fillBox(pen, palette.rule, 0, stage.related.top + 2, width, 2);
      if (selection) drawArrow(pen, scale, recording, stage, selection);
    }
    if (range) drawBrush(pen, scale, range);
    fillBox(pen, palette.rule, 0, RULER - 1, width, 1);
  }

  const isOnLink = hover && (hover.moment === undefined || hover.lane.isOpen !== undefined);
  return (
    <div
      ref={element}
      class="canvas-scroller tracks"
      role="application"
      tabIndex={0}
      aria-label={HELP}
      aria-busy={isPending}
      onScroll={scroll.onScroll}
      onWheel={scroll.onWheel}
    >
      <div class={isOnLink ? 'canvas-window is-on-link' : 'canvas-window'} {...handlers}>
        <Canvas size={size} draw={draw} />
      </div>
      <div style={{ height: `${scroll.spacer}px` }} />
      {stage && <RowList stage={stage} />}
      {hover && drawn && (
        <HoverCard
          {...{ recording, address, hover, drawn }}
          picture={sheet?.pictures.get(hover.lane.id)}
        />
      )}
    </div>
  );
}
