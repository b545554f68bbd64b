import type { RangeTotals, Track } from 'perf-data/analysis';
import { idsOf, type Rows } from './rows.js';

/** The tracks to add up for a row: all those of its thread, CPU or section, or else of everything. */
function tracksFor(rows: Rows, id: number | undefined): readonly Track[] {
  const { tracks } = rows.line;
  const section = id === undefined ? undefined : rows.sectionOf(id);
  if (id === undefined || !section) {
    // A CPU's runs and events are its threads' too.
    return tracks.filter(
      ({ kind, thread }: Track): boolean => !!thread || kind === 'spans' || kind === 'syscalls',
    );
  }
  const group = tracks[id]?.group;
  return section.tracks.filter((track: Track): boolean => id < 0 || track.group === group);
}

/** No one reads further down a table of totals, and the page should not wait for the rest. */
const MOST_TOTALS = 1000;

export interface Totals extends RangeTotals {
  /** Whether they are of the selected row's thread, CPU or section, and not of everything. */
  readonly isOfRow: boolean;
  /** The number of threads, of which only the busiest are listed. */
  readonly threadCount: number;
}

export function totalsOf(rows: Rows, id: number | undefined, from: bigint, to: bigint): Totals {
  const { line } = rows;
  const isOfRow = id !== undefined && rows.sectionOf(id) !== undefined;
  // The range of the filter includes its end.
  const range = { from, to: to + 1n };
  const totals = line.totals(idsOf(tracksFor(rows, id)), range);
  const gaps = [...rows.loose, ...rows.cpuTracks].filter(
    ({ kind }: Track): boolean => kind === 'lost',
  );
  const all = rows.loose.filter(({ kind }: Track): boolean => kind === 'events');
  return {
    ...totals,
    isOfRow,
    events: isOfRow ? totals.events : line.totals(idsOf(all), range).events,
    lost: line.totals(idsOf(gaps), range).lost,
    threads: totals.threads.slice(0, MOST_TOTALS),
    threadCount: totals.threads.length,
  };
}
