import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { visible } from '../../text/names.js';
import { formatShare } from '../../text/numbers.js';
import { Button } from '../../widgets/button.js';
import { Canvas, type Pen } from '../../widgets/canvas.js';
import { type Fact, Facts } from '../../widgets/facts.js';
import { handleKey, type KeyMap } from '../../widgets/keys.js';
import { pointIn } from '../../widgets/pointer.js';
import { Tooltip } from '../../widgets/tooltip.js';
import { useFocus } from '../../widgets/use-focus.js';
import { useSize } from '../../widgets/use-size.js';
import { useVirtualScroll } from '../../widgets/use-virtual-scroll.js';
import { drawFlame, ROW, type Scene } from './draw.js';
import { type Flame, ROOT } from './flame.js';

interface Place extends Pick<Scene, 'zoomed' | 'selected'> {
  /** A node's number means nothing in another tree. */
  readonly tree?: Flame['tree'];
}

const START: Place = { zoomed: ROOT, selected: undefined };

function factsOf(flame: Flame, node: number, isInverted: boolean): Fact[] {
  const amount = (part: number): string =>
    `${flame.format(part)} (${formatShare(part, flame.whole)})`;
  return [
    ['Total', amount(flame.total(node))],
    ['Self', !isInverted && flame.self(node) > 0 && amount(flame.self(node))],
    ['Binary', flame.function(node)?.binary],
  ];
}

function keysOf(flame: Flame, { zoomed, selected }: Place, go: (place: Place) => void): KeyMap {
  const node = selected ?? zoomed;
  function select(next: number | undefined): void {
    if (next === undefined) return;
    const isInside = next >= zoomed && next < flame.end(zoomed);
    go({ zoomed: isInside ? zoomed : next, selected: next });
  }
  function sibling(step: number): number | undefined {
    const siblings = node === ROOT ? [] : flame.children(flame.parent(node));
    return siblings[siblings.indexOf(node) + step];
  }
  const byWeight = (a: number, b: number): number => flame.total(b) - flame.total(a);
  return {
    ArrowUp: (): void => select(flame.parent(node)),
    ArrowDown: (): void => select(flame.children(node).sort(byWeight)[0]),
    ArrowLeft: (): void => select(sibling(-1)),
    ArrowRight: (): void => select(sibling(1)),
    Enter: (): void => go({ zoomed: node, selected: node }),
    Escape: (): void => go(START),
  };
}

export function Graph(
  props: Pick<Scene, 'flame' | 'matches'> & { isInverted: boolean },
): JSX.Element {
  const { flame, matches, isInverted } = props;
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  useFocus(element);
  const scroll = useVirtualScroll(element, flame.height * ROW, size.height);
  const [stored, setPlace] = useState(START);
  const [pointer, setPointer] = useState<MouseEvent>();
  const place = stored.tree === flame.tree ? stored : START;
  const { zoomed, selected } = place;
  const go = (next: Place): void => setPlace({ ...next, tree: flame.tree });

  useLayoutEffect((): void => {
    if (selected === undefined) scroll.scrollTo(0);
    else scroll.reveal((flame.row(selected) - 1) * ROW, (flame.row(selected) + 4) * ROW);
  }, [selected, flame.tree]);

  function nodeAt(event: MouseEvent): number | undefined {
    const { x, y } = pointIn(element, event);
    const position = flame.start(zoomed) + (x / size.width) * flame.total(zoomed);
    return flame.at(Math.floor((y + scroll.top) / ROW), position);
  }
  function zoomAt(event: MouseEvent): void {
    const node = nodeAt(event);
    if (node !== undefined) go({ zoomed: node, selected: node });
  }

  const hovered = pointer && nodeAt(pointer);
  const described = selected ?? zoomed;
  const draw = (pen: Pen): void =>
    drawFlame(pen, { flame, matches, ...place, scrollTop: scroll.top });
  return (
    <div class="column">
      <div
        ref={element}
        class="canvas-scroller flame"
        role="application"
        tabIndex={0}
        aria-label="Flame graph. The arrows select a function, Enter zooms to it, and Escape shows all."
        onScroll={scroll.onScroll}
        onKeyDown={(event: KeyboardEvent): void => handleKey(event, keysOf(flame, place, go))}
        onClick={zoomAt}
        onPointerMove={setPointer}
        onPointerLeave={(): void => setPointer(undefined)}
      >
        <div class={hovered === undefined ? 'canvas-window' : 'canvas-window is-on-link'}>
          <Canvas size={size} draw={draw} />
        </div>
        <div style={{ height: `${scroll.spacer}px` }} />
        {pointer && hovered !== undefined && (
          <Tooltip at={pointer}>
            <strong>{visible(flame.name(hovered))}</strong>
            <Facts facts={factsOf(flame, hovered, isInverted)} />
          </Tooltip>
        )}
      </div>
      <div class="selection-bar" role="status">
        <strong>{visible(flame.name(described))}</strong>
        <Facts facts={factsOf(flame, described, isInverted)} />
        {zoomed !== ROOT && <Button onClick={(): void => go(START)}>Show all</Button>}
      </div>
    </div>
  );
}
