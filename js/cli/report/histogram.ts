import type { PowerBin } from '../../analysis/group-types.js';
import { grouped } from '../text.js';
import { table } from './cells.js';

const BAR_WIDTH = 40;

/** A line for each bin, and then a blank one. A run of empty bins is one line. */
export function histogramLines(bins: readonly PowerBin[], show: (end: number) => string): string[] {
  const rows: PowerBin[] = [];
  for (const bin of bins) {
    const last = rows.at(-1);
    if (bin.count === 0 && last?.count === 0) rows[rows.length - 1] = { ...last, to: bin.to };
    else rows.push(bin);
  }
  const most = Math.max(...rows.map(({ count }: PowerBin): number => count));
  const range = ({ from, to }: PowerBin): string => {
    if (from === to || from === 0) return show(from);
    return from < 0 ? `(${show(from)} .. ${show(to)}]` : `[${show(from)} .. ${show(to)})`;
  };
  return table(
    rows,
    [
      ['Range', range],
      ['Count', ({ count }: PowerBin): string => grouped(count)],
      [
        '',
        ({ count }: PowerBin): string => '#'.repeat(Math.ceil((BAR_WIDTH * count) / most)),
        'text',
      ],
    ],
    rows.length,
  );
}
