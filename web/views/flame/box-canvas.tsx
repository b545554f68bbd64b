import type { HTMLAttributes, JSX, RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { adjust } from '../../state/address.js';
import { oneAtATime } from '../../state/one-at-a-time.js';
import { useAnswer } from '../../state/use-answer.js';
import { Canvas, type Pen } from '../../widgets/canvas.js';
import type { Fact } from '../../widgets/facts.js';
import { handleKey, type KeyMap } from '../../widgets/keys.js';
import { pointIn } from '../../widgets/pointer.js';
import { Tooltip } from '../../widgets/tooltip.js';
import { useFocus } from '../../widgets/use-focus.js';
import type { Size } from '../../widgets/use-size.js';
import { useVirtualScroll } from '../../widgets/use-virtual-scroll.js';
import type { Direction, PlacedBox } from '../../worker/stacks/boxes.js';
import { CROWD, type Picture, type Window } from '../../worker/stacks/picture.js';
import { BoxFacts } from './box-facts.js';
import { actionKeys } from './choices.js';
import { boxAt, drawPicture, type Hit, ROW } from './draw.js';
import { placeOf, type Stage } from './stage.js';

/** Rows are fetched in blocks, with one more on each side, so that scrolling seldom waits. */
const BLOCK = 12;

/** Finds the box under the pointer. */
export type FindBox = (event: MouseEvent) => Promise<(PlacedBox & Hit) | undefined>;

interface Props {
  stage: Stage;
  element: RefObject<HTMLDivElement | null>;
  size: Size;
  label: string;
  paint(window: Window): Promise<Picture | undefined>;
  /** What the picture and `drawOver` depend on, besides the tree. */
  inputs: readonly unknown[];
  /** A chart's. A graph's picture fills the width, and it scrolls to the selected box. */
  span?: Picture['span'];
  keys: KeyMap;
  handlers(findBox: FindBox): HTMLAttributes<HTMLDivElement>;
  factsOf?(hit: Hit): Fact[];
  drawOver?(pen: Pen): void;
}

function arrowKeys({ recording, address, inTurn }: Stage): KeyMap {
  const move = (direction: Direction): void =>
    inTurn(async (): Promise<void> => {
      const isHeaviestFirst = address.boxes === 'heaviest';
      const place = await recording.stacks.boxes.move(placeOf(), direction, isHeaviestFirst);
      adjust('frame', { ...place, function: '' });
    });
  return {
    ArrowUp: (): void => move('up'),
    ArrowDown: (): void => move('down'),
    ArrowLeft: (): void => move('left'),
    ArrowRight: (): void => move('right'),
  };
}

/** The rows of boxes that the flame graph and the flame chart are both made of. */
export function BoxCanvas(props: Props): JSX.Element {
  const { stage, element, size, inputs } = props;
  const { boxes } = stage.recording.stacks;
  const [picture, setPicture] = useState<Picture>();
  const [pointer, setPointer] = useState<MouseEvent>();
  const scroll = useVirtualScroll(element, (picture?.rows ?? 0) * ROW, size.height);
  const ask = useMemo(oneAtATime, []);
  useFocus(element);

  const firstRow = BLOCK * (Math.floor(scroll.top / ROW / BLOCK) - 1);
  const endRow = firstRow + 3 * BLOCK + Math.ceil(size.height / ROW);
  useLayoutEffect((): void => {
    const window = { width: size.width, firstRow, endRow };
    if (size.width > 0) ask(async (): Promise<void> => setPicture(await props.paint(window)));
  }, [stage.shown, size.width, firstRow, endRow, ...inputs]);

  const selected = stage.place.value?.selected;
  useLayoutEffect((): void => {
    if (!selected || props.span) return;
    if (selected.row === 0) scroll.scrollTo(0);
    else scroll.reveal((selected.row - 1) * ROW, (selected.row + 4) * ROW);
  }, [selected, picture?.rows]);

  const span = props.span ?? picture?.span;
  function hitAt(event: MouseEvent): Hit | undefined {
    if (!picture || !span) return undefined;
    const { x, y } = pointIn(element, event);
    const position = span[0] + (x / size.width) * (span[1] - span[0]);
    return boxAt(picture, Math.floor((y + scroll.top) / ROW), position);
  }
  async function describe(hit: Hit | undefined): ReturnType<FindBox> {
    const box = hit && hit.node !== CROWD ? await boxes.describe(hit.flame, hit.node) : undefined;
    return hit && box && { ...box, ...hit };
  }
  const hit = pointer && hitAt(pointer);
  const hovered = useAnswer(
    (): ReturnType<FindBox> => describe(hit),
    [hit?.flame, hit?.node],
  ).value;

  const isCurrent = picture?.flame === stage.shown.flame;
  const outlined = isCurrent && selected?.path ? selected.node : undefined;
  // A canvas draws whenever it is rendered, which a move of the pointer should not cause.
  const canvas = useMemo((): JSX.Element => {
    function draw(pen: Pen): void {
      if (!picture || !span) return;
      drawPicture(pen, { picture, span, selected: outlined, scrollTop: scroll.top });
      props.drawOver?.(pen);
    }
    return <Canvas size={size} draw={draw} />;
  }, [picture, outlined, scroll.top, size, ...inputs]);

  const keys = { ...arrowKeys(stage), ...actionKeys(stage.subject), ...props.keys };
  return (
    <div
      ref={element}
      class="canvas-scroller flame"
      role="application"
      tabIndex={0}
      aria-label={props.label}
      aria-busy={!isCurrent}
      onScroll={scroll.onScroll}
      onKeyDown={(event: KeyboardEvent): void => handleKey(event, keys)}
      onPointerMove={(event: PointerEvent): void => setPointer(event.buttons ? undefined : event)}
      onPointerLeave={(): void => setPointer(undefined)}
      {...props.handlers((event: MouseEvent): ReturnType<FindBox> => describe(hitAt(event)))}
    >
      <div class={hit && hit.node !== CROWD ? 'canvas-window is-on-link' : 'canvas-window'}>
        {canvas}
      </div>
      <div style={{ height: `${scroll.spacer}px` }} />
      {pointer && hit?.node === CROWD && (
        <Tooltip at={pointer}>Calls that are too narrow to draw. The call tree lists them.</Tooltip>
      )}
      {pointer && hit && hovered?.node === hit.node && (
        <Tooltip at={pointer}>
          <BoxFacts stage={stage} box={hovered} first={props.factsOf?.(hit) ?? []} />
        </Tooltip>
      )}
    </div>
  );
}
