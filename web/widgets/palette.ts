// The style sheet's colours, for canvases.
import type { Theme } from '../state/theme.js';

const COLORS = [
  'surface',
  'raised',
  'line',
  'rule',
  'text',
  'muted',
  'accent',
  'density',
  'shade',
  'running',
  'runnable',
  'sleeping',
  'blocked',
  'unknown',
  'lost',
  'match',
  'dimmed',
] as const;

export type Palette = Record<(typeof COLORS)[number], string> & {
  readonly font: string;
  /** A background for `text`, of this hue. */
  tint(hue: number): string;
};

const palettes = new Map<Theme, Palette>();

/** `current` has to be the page's theme. */
export function paletteOf(current: Theme): Palette {
  const known = palettes.get(current);
  if (known) return known;
  const style = getComputedStyle(document.documentElement);
  const read = (name: string): string => style.getPropertyValue(`--${name}`);
  const tone = read('tint');
  const palette = {
    ...Object.fromEntries(COLORS.map((name: string): string[] => [name, read(name)])),
    font: `11px ${read('sans')}`,
    tint: (hue: number): string => `hsl(${hue} ${tone})`,
  } as Palette;
  palettes.set(current, palette);
  return palette;
}

/** Hues that are far apart for any run of numbers. */
export function hueOf(number: number): number {
  return Math.round(215 + number * 137.508) % 360;
}

/** From 0 to 1, and always the same for a name, so that it keeps its colour. */
export function scatter(name: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
}
