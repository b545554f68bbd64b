// Groups as a table, with histograms.
import type { Question } from '../../analysis/group.js';
import type { Group, GroupKey } from '../../analysis/group-types.js';
import { inert } from '../../base/inert.js';
import { type Column, table } from '../report/cells.js';
import { histogramLines } from '../report/histogram.js';
import { grouped } from '../text.js';
import { keysOf, type Pieces, STATS } from './data.js';

interface Row extends Group {
  readonly keys: string[];
}

function keyText(key: GroupKey): string {
  if (Array.isArray(key)) return `[${key.map(keyText).join(', ')}]`;
  return key === '' ? '""' : String(key ?? '(none)');
}

function numberText(value: number | bigint | null | undefined): string {
  if (value === null || value === undefined) return '-';
  if (typeof value === 'bigint' || (Number.isInteger(value) && Math.abs(value) <= 2 ** 64)) {
    return grouped(BigInt(value));
  }
  // A float of 32 bits has seven digits, and widening it adds noise after them.
  return String(Number(value.toPrecision(7)));
}

/** Seconds, with as many decimals as the step has. */
function elapsedText(elapsed: bigint | null | undefined, every: bigint): string {
  if (elapsed === null || elapsed === undefined) return '(none)';
  const decimals = String(every % 1_000_000_000n)
    .padStart(9, '0')
    .replace(/0+$/, '').length;
  const digits = String(elapsed < 0n ? -elapsed : elapsed).padStart(10, '0');
  const fraction = decimals ? `.${digits.slice(-9).slice(0, decimals)}` : '';
  return `${elapsed < 0n ? '-' : '+'}${digits.slice(0, -9)}${fraction}`;
}

/** The keys come last, because they may be long. */
function columnsOf({ by, sum, stats, every }: Question): Column<Row>[] {
  const time: Column<Row> = ['Time', ({ elapsed }: Row): string => elapsedText(elapsed, every)];
  return [
    ...(every ? [time] : []),
    ['Count', ({ count }: Row): string => grouped(count)],
    ...sum.map(
      (path: string): Column<Row> => [
        inert(`sum(${path})`),
        (row: Row): string => numberText(row.sum[path]),
      ],
    ),
    ...stats.flatMap((path: string): Column<Row>[] =>
      STATS.map(
        (name: (typeof STATS)[number]): Column<Row> => [
          name === 'min' ? inert(`min(${path})`) : name,
          (row: Row): string => numberText(row.stats[path]?.[name]),
        ],
      ),
    ),
    ...by.map(
      (path: string, i: number): Column<Row> => [
        inert(path),
        ({ keys }: Row): string => keys[i],
        'text',
      ],
    ),
  ];
}

function histogramsOf(row: Row, { by, stats, every }: Question): string[] {
  const names = [
    ...(every ? [elapsedText(row.elapsed, every)] : []),
    ...row.keys.map((key: string, i: number): string => `${by[i]}=${key}`),
  ];
  return stats.flatMap((path: string): string[] => {
    const bins = row.stats[path]?.histogram;
    const title = inert(names.length ? `${path} for ${names.join(' ')}` : path);
    return bins ? [title, '', ...histogramLines(bins, numberText)] : [];
  });
}

export async function* textOf(
  pieces: Pieces,
  question: Question,
  histograms: number,
): AsyncGenerator<string> {
  const rows: Row[] = [];
  let total = 0;
  for await (const [groups, summary] of pieces) {
    total = summary.total;
    for (const group of groups)
      rows.push({ ...group, keys: keysOf(group, question, summary).map(keyText) });
  }
  const lines = total
    ? table(rows, columnsOf(question), rows.length).slice(0, -1)
    : ['No event matches.'];
  if (total > rows.length) lines.push(`  (${grouped(total - rows.length)} more: see --top)`);
  const pictures = rows
    .slice(0, histograms)
    .flatMap((row: Row): string[] => histogramsOf(row, question));
  yield [...lines, '', ...pictures].join('\n');
}
