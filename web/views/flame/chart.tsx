import type { HTMLAttributes, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { address as addressStore, adjust, navigate } from '../../state/address.js';
import { zoomTo } from '../../state/jump.js';
import type { Span } from '../../state/recording.js';
import { clamp, formatDuration } from '../../text/numbers.js';
import { sinceOrigin } from '../../text/time.js';
import { Button, SignButton } from '../../widgets/button.js';
import { Canvas, type Pen } from '../../widgets/canvas.js';
import type { Fact } from '../../widgets/facts.js';
import { followDrag, pointIn, wheelPixels } from '../../widgets/pointer.js';
import { useSize } from '../../widgets/use-size.js';
import type { Picture, Window } from '../../worker/stacks/picture.js';
import type { ShownProfile } from '../../worker/stacks/profile-tree.js';
import { drawBrush, drawTicks } from '../timeline/draw-axis.js';
import { between, brushOf, panned, rangeOf, Scale, within, zoomed } from '../timeline/spans.js';
import { BoxCanvas, type FindBox } from './box-canvas.js';
import { SelectionBar } from './box-facts.js';
import { UNZOOMED } from './choices.js';
import type { Hit } from './draw.js';
import type { Stage } from './stage.js';

const AXIS_HEIGHT = 22;
const ZOOM_STEP = 1.5;
const PAN_STEP = 0.15;
const WHEEL_PIXELS_A_STEP = 25;

interface Props {
  stage: Stage;
  chart: NonNullable<ShownProfile['chart']>;
}

/** The stacks in time order. It has the timeline's keys, and shares with it what is in view. */
export function Chart({ stage, chart }: Props): JSX.Element {
  const { recording, address, inTurn } = stage;
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  const [draft, setDraft] = useState<Span>();
  const shift = ([from, to]: Span, by: number): Span => [from + by, to + by];
  const offset = sinceOrigin(chart.origin, recording);
  const whole = shift(chart.span, offset);
  function inView(): Span {
    const { start: from, end: to } = addressStore.value;
    return within(brushOf({ from, to }, whole, recording) ?? whole, whole);
  }
  const scale = new Scale(inView(), 0, size.width);
  const span = shift(scale.span, -offset);

  const move = (to: Span): void => adjust('view', zoomTo(within(to, whole), recording));
  const zoom = (steps: number, pivot: number = 0.5): void =>
    move(zoomed(inView(), ZOOM_STEP ** steps, pivot));
  const pan = (share: number): void => move(panned(inView(), share));
  const showAll = (): void => navigate(zoomTo(undefined, recording));
  const filterTo = (range: Span): void => navigate(rangeOf(range, recording));
  const momentOf = (event: MouseEvent): number => scale.moment(pointIn(element, event).x);

  const handlers = (findBox: FindBox): HTMLAttributes<HTMLDivElement> => ({
    onPointerDown(press: PointerEvent): void {
      const brushed = (event: MouseEvent): Span => between(momentOf(press), momentOf(event));
      const drag = ({ clientX }: MouseEvent): void =>
        move(panned(scale.span, (press.clientX - clientX) / scale.width));
      const brush = {
        move: (event: MouseEvent): void => setDraft(brushed(event)),
        end(event: MouseEvent): void {
          const [from, to] = brushed(event);
          setDraft(undefined);
          if (to > from) filterTo([from, to]);
        },
      };
      const select = async (): Promise<void> =>
        navigate({ zoom: '', frame: (await findBox(press))?.path ?? '', function: '' });
      followDrag(press, {
        ...(press.shiftKey ? { move: drag } : brush),
        click: (): void => inTurn(select),
      });
    },
    async onDblClick(event: MouseEvent): Promise<void> {
      const box = await findBox(event);
      if (box) navigate(zoomTo(shift(box.span, offset), recording));
    },
    onWheel(event: WheelEvent): void {
      const { x, y } = wheelPixels(event);
      const pivot = scale.share(pointIn(element, event).x);
      if (event.ctrlKey || event.metaKey) zoom(clamp(y / WHEEL_PIXELS_A_STEP, -1, 1), pivot);
      else if (event.shiftKey || Math.abs(x) > Math.abs(y)) pan((x || y) / scale.width);
      else return;
      event.preventDefault();
    },
  });
  const keys = {
    w: (): void => zoom(-1),
    s: (): void => zoom(1),
    a: (): void => pan(-PAN_STEP),
    d: (): void => pan(PAN_STEP),
    0: showAll,
    Enter: (): void => filterTo(inView()),
    Escape: (): void => navigate({ ...UNZOOMED, function: '' }),
  };
  const paint = (window: Window): Promise<Picture | undefined> =>
    recording.stacks.boxes.chart(window, span);
  const factsOf = ({ span: [from, to] }: Hit): Fact[] => [
    ['This box', `about ${formatDuration(to - from)}`],
  ];
  const drawAxis = (pen: Pen): void =>
    drawTicks(pen, scale, AXIS_HEIGHT / 2, recording, address.clock);
  return (
    <div class="column">
      <div class="chart-axis">
        <Canvas size={{ width: size.width, height: AXIS_HEIGHT }} draw={drawAxis} />
      </div>
      <BoxCanvas
        {...{ stage, element, size, span, paint, handlers, keys, factsOf }}
        label="Flame chart. W and S zoom, A and D pan, the arrows select a function, and Enter filters to the time in view."
        inputs={[...span, draft]}
        drawOver={(pen: Pen): void => draft && drawBrush(pen, scale, draft)}
      />
      <SelectionBar stage={stage}>
        <span class="muted" id="chart-span">
          {formatDuration(span[1] - span[0])} in view
        </span>
        <SignButton sign="+" label="Zoom in" onClick={keys.w} />
        <SignButton sign="−" label="Zoom out" onClick={keys.s} />
        {(address.start ?? address.end) !== undefined && (
          <Button onClick={showAll}>Show all</Button>
        )}
      </SelectionBar>
    </div>
  );
}
