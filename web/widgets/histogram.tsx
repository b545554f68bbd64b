import type { ComponentChildren, JSX } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { clamp, counted } from '../text/numbers.js';
import { handleKey } from './keys.js';
import { useSize } from './use-size.js';

/** The values from `from` up to but not including `to`. */
interface Range<Edge> {
  readonly from: Edge;
  readonly to: Edge;
  readonly count: number;
}

interface Props<Bin extends Range<number | bigint>> {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  /** In rising order, with no gaps. Each is drawn equally wide, whatever its range. */
  bins: readonly Bin[];
  /** What is counted, in the singular. */
  noun: string;
  /** Writes a bin's edge. */
  format(edge: Bin['from']): string;
  /** Writes an edge more briefly, for the axis. */
  formatTick?(edge: Bin['from']): string;
  /** The caption, while no bar is pointed at. */
  summary?: string;
  /** The bin that stands out from the others. */
  chosen?: Bin;
  /** A click, or Enter, on a bar that is not empty. */
  onChoose?(bin: Bin): void;
  /** Controls to put beside the caption. */
  children?: ComponentChildren;
}

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
/** In pixels, for the font of the axes. */
const LETTER_WIDTH = 7;
const TICK_GAP = 14;

/** Round counts from 0 to the first one that is at least `most`, in at most four steps. */
function countTicks(most: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  const factor = [1, 2, 5].find((one: number): boolean => 4 * one * power >= most) ?? 10;
  const step = factor * power;
  const length = Math.max(1, Math.ceil(most / step)) + 1;
  return Array.from({ length }, (_: unknown, i: number): number => i * step);
}

/**
 * The edges that have room for their text. A text that would cross an end of the axis is pushed
 * inside it. The edge at `zero` is always among them.
 */
function edgeTicks(texts: string[], zero: number, width: number): JSX.Element[] {
  const ticks: JSX.Element[] = [];
  const step = width / (texts.length - 1);
  const widest = LETTER_WIDTH * Math.max(...texts.map(({ length }: string): number => length));
  const stride = Math.ceil((widest + TICK_GAP) / step);
  let free = -Infinity;
  for (let i = zero % stride; i < texts.length; i += stride) {
    const size = LETTER_WIDTH * texts[i].length;
    const left = clamp(i * step - size / 2, -TICK_GAP, width - size);
    if (left < free) continue;
    free = left + size + TICK_GAP / 2;
    ticks.push(
      <span key={i} style={{ left: `${i * step}px` }}>
        <span style={{ left: `${left - i * step}px`, width: `${size}px` }}>{texts[i]}</span>
      </span>,
    );
  }
  return ticks;
}

/** Bars between two axes. The pointer or the arrow keys put a bar's figures in the caption. */
export function Histogram<Bin extends Range<number | bigint>>(props: Props<Bin>): JSX.Element {
  const { label, bins, noun, format, formatTick = format, summary, onChoose } = props;
  const id = useId();
  const plot = useRef<HTMLDivElement>(null);
  const { width } = useSize(plot);
  const [pointed, setPointed] = useState(-1);
  const bin: Bin | undefined = bins[pointed];
  const counts = countTicks(Math.max(0, ...bins.map(({ count }: Bin): number => count)));
  const top = counts[counts.length - 1];
  const edges = [
    ...bins.slice(0, 1).map(({ from }: Bin): Bin['from'] => from),
    ...bins.map(({ to }: Bin): Bin['from'] => to),
  ];
  const ticks = edges.map((edge: Bin['from']): string => formatTick(edge));
  const zero = Math.max(0, edges.map(Number).indexOf(0));
  const describe = (at: number): string =>
    `${format(edges[at])} to under ${format(edges[at + 1])}: ${counted(bins[at].count, noun)}`;
  const point = (at: number): void => setPointed(clamp(at, 0, bins.length - 1));
  const choose = (chosen?: Bin): unknown => chosen?.count && onChoose?.(chosen);
  const keys = {
    ArrowLeft: (): void => point(pointed - 1),
    ArrowRight: (): void => point(pointed + 1),
    Home: (): void => point(0),
    End: (): void => point(bins.length),
    Enter: (): unknown => choose(bin),
  };

  const bar = (one: Bin, at: number): JSX.Element => (
    <div
      key={at}
      id={`${id}-${at}`}
      role="option"
      aria-label={describe(at)}
      aria-selected={at === pointed}
      class={props.chosen && props.chosen !== one ? 'is-dimmed' : undefined}
      aria-current={props.chosen === one || undefined}
      aria-disabled={one.count === 0}
      style={{ '--share': `${(100 * one.count) / top}%` }}
      onPointerEnter={(): void => point(at)}
      onClick={(): unknown => choose(one)}
    />
  );
  return (
    <figure class="histogram">
      <div class="count-axis" aria-hidden="true">
        {counts.map(
          (count: number): JSX.Element => (
            <span key={count}>{COMPACT.format(count)}</span>
          ),
        )}
      </div>
      <div
        ref={plot}
        class={onChoose ? 'bars has-links' : 'bars'}
        role="listbox"
        tabIndex={0}
        aria-label={label}
        aria-orientation="horizontal"
        aria-activedescendant={bin && `${id}-${pointed}`}
        style={{ '--steps': counts.length - 1 }}
        onFocus={(): void => point(pointed)}
        onBlur={(): void => setPointed(-1)}
        onPointerLeave={(): void => setPointed(-1)}
        onKeyDown={(event: KeyboardEvent): void => handleKey(event, keys)}
      >
        {bins.map(bar)}
      </div>
      <div class="edge-axis" aria-hidden="true">
        {bins.length > 0 && width > 0 && edgeTicks(ticks, zero, width)}
      </div>
      <figcaption>
        <span class="muted grow">{bin ? describe(pointed) : summary}</span>
        {props.children}
      </figcaption>
    </figure>
  );
}
