// A comparison as tables.

import type {
  Change,
  Comparison,
  EventChange,
  FunctionChange,
  IntervalChange,
  ProfileChange,
} from '../../analysis/compare/types.js';
import { formatGrowth } from '../../base/amounts.js';
import { inert } from '../../base/inert.js';
import { baseName } from '../../base/naming.js';
import { amount, type Column, counted, duration, percent, table } from '../report/cells.js';
import { grouped } from '../text.js';

type Unit = string | undefined;

/** A counter may have a unit of its own, such as Joules, in which fractions matter. */
function rounded(value: number, unit: Unit): string {
  const isWhole = !unit || unit === 'nanoseconds' || unit === 'bytes';
  return isWhole ? amount(Math.round(value), unit) : `${value.toFixed(2)} ${inert(unit)}`;
}

function signed(change: number, unit: Unit): string {
  return `${change > 0 ? '+' : change < 0 ? '-' : ''}${rounded(Math.abs(change), unit)}`;
}

function changeColumns<Row>(pick: (row: Row) => Change, unitOf: (row: Row) => Unit): Column<Row>[] {
  return [
    ['Change', (row: Row): string => signed(pick(row).change, unitOf(row))],
    ['', (row: Row): string => formatGrowth(pick(row).old, pick(row).new)],
    ['Old', (row: Row): string => rounded(pick(row).old, unitOf(row))],
    ['New', (row: Row): string => rounded(pick(row).new, unitOf(row))],
  ];
}

function titled(title: string, lines: string[]): string[] {
  return lines.length ? [title, '', ...lines] : [];
}

function functionTable(
  rows: FunctionChange[],
  part: 'self' | 'total',
  unit: Unit,
  top: number,
): string[] {
  const columns: Column<FunctionChange>[] = [
    ...changeColumns(
      (row: FunctionChange): Change => row[part],
      (): Unit => unit,
    ),
    ['Noise', (row: FunctionChange): string => rounded(row[part].noise, unit)],
    ['Old share', (row: FunctionChange): string => percent(row[part].oldShare, 1)],
    ['New share', (row: FunctionChange): string => percent(row[part].newShare, 1)],
    ['Binary', ({ binary = '' }: FunctionChange): string => baseName(binary), 'text'],
    ['Function', ({ name }: FunctionChange): string => name, 'text'],
  ];
  return table(rows, columns, top);
}

/** The sentence on the whole profile. */
function totalLine(profile: ProfileChange): string {
  const { event, unit, old, change, clearChange, isNoise } = profile;
  const verdict = `${isNoise ? 'within' : 'beyond'} the noise of ${rounded(profile.noise, unit)}`;
  const clear =
    isNoise && clearChange
      ? ` But ${signed(clearChange, unit)} of it is in code that clearly changed.`
      : '';
  return (
    `${inert(event)} went from ${rounded(old, unit)} to ${rounded(profile.new, unit)}: ` +
    `${signed(change, unit)} (${formatGrowth(old, profile.new)}), ${verdict}.${clear}`
  );
}

/** Changes within noise are only hints, so few are shown unless more are asked for. */
const NOISE_ROWS = 3;

function profileLines(
  { profile, functions, duration: length }: Comparison,
  top: number,
  isTopGiven: boolean,
): string[] {
  if (!profile) return [];
  const { unit } = profile;
  const changed = functions.filter(({ self }: FunctionChange): boolean => !self.isNoise);
  const callers = functions
    .filter(({ self, total }: FunctionChange): boolean => self.isNoise && !total.isNoise)
    .sort(
      (a: FunctionChange, b: FunctionChange): number =>
        Math.abs(b.total.change) - Math.abs(a.total.change),
    );
  const others = functions.filter(
    ({ self }: FunctionChange): boolean => self.isNoise && self.change !== 0,
  );
  return [
    totalLine(profile),
    `The old recording has ${counted(profile.oldSamples, 'sample')} in ${duration(length.old)}, ` +
      `and the new one ${grouped(profile.newSamples)} in ${duration(length.new)}.`,
    '',
    ...(changed.length
      ? titled('Functions whose own code changed', functionTable(changed, 'self', unit, top))
      : ["No function's own code changed by more than noise.", '']),
    ...titled(
      'Functions that changed with what they call',
      functionTable(callers, 'total', unit, top),
    ),
    ...titled('Within noise', functionTable(others, 'self', unit, isTopGiven ? top : NOISE_ROWS)),
  ];
}

function intervalTable(rows: IntervalChange[], heading: string, top: number): string[] {
  const columns: Column<IntervalChange>[] = [
    ...changeColumns(
      ({ time }: IntervalChange): Change => time,
      (): Unit => 'nanoseconds',
    ),
    ['Old count', ({ count }: IntervalChange): string => grouped(count.old)],
    ['New count', ({ count }: IntervalChange): string => grouped(count.new)],
    ['Old p50', ({ oldDurations }: IntervalChange): string => duration(oldDurations?.p50)],
    ['New p50', ({ newDurations }: IntervalChange): string => duration(newDurations?.p50)],
    ['Category', ({ category = '' }: IntervalChange): string => category, 'text'],
    [heading, ({ name }: IntervalChange): string => name, 'text'],
  ];
  const changed = rows.filter(
    ({ time, count }: IntervalChange): unknown => time.change || count.change,
  );
  return table(changed, columns, top);
}

function eventTable({ events, profile }: Comparison, top: number): string[] {
  const columns: Column<EventChange>[] = [
    ...changeColumns(
      (row: EventChange): Change => row,
      ({ unit }: EventChange): Unit => unit,
    ),
    [
      'Noise',
      ({ noise, unit }: EventChange): string => (noise === undefined ? '' : rounded(noise, unit)),
    ],
    ['Event', ({ name }: EventChange): string => name, 'text'],
  ];
  const changed = events.filter(
    ({ name, change }: EventChange): boolean => change !== 0 && name !== profile?.event,
  );
  return table(changed, columns, top);
}

const DEFAULT_TOP = 15;

export function comparisonLines(comparison: Comparison, givenTop: number | undefined): string[] {
  const top = givenTop ?? DEFAULT_TOP;
  const lines = [
    ...profileLines(comparison, top, givenTop !== undefined),
    ...titled('Time in system calls', intervalTable(comparison.syscalls, 'System call', top)),
    ...titled('Time in spans', intervalTable(comparison.spans, 'Span', top)),
    ...titled('Events', eventTable(comparison, top)),
  ];
  const notes = comparison.notes.flatMap((note: string): string[] => [`Note: ${inert(note)}`, '']);
  return [...notes, ...(lines.length ? lines : ['Nothing changed.', ''])];
}
