import type { Query, RunOptions, Trace } from 'perf-data';
import { type Group, type GroupKey, group } from 'perf-data/analysis';
import type { Jobs } from './jobs.js';

/** How the events are to be grouped. */
export interface Grouping {
  readonly by: string[];
  /** The fields to give sums and percentiles of. */
  readonly measures: string[];
  /** The length of a time step, or nothing. */
  readonly every: string;
  readonly labels: boolean;
}

export interface Grouped {
  readonly groups: Group[];
  /** Whether there are more groups than these. */
  readonly isCut: boolean;
}

const MOST_GROUPS = 10_000;
const MOST_VALUES = 2000;
const LISTING = 'Listing values';

/** Answers the questions that count events by their values. */
export class GroupReader {
  readonly #trace: Trace;
  readonly #jobs: Jobs;

  constructor(trace: Trace, jobs: Jobs) {
    this.#trace = trace;
    this.#jobs = jobs;
  }

  groups(query: Query | undefined, { measures, every, ...keys }: Grouping): Promise<Grouped> {
    return this.#jobs.run('Grouping', async (options: RunOptions): Promise<Grouped> => {
      const groups = await group(this.#trace, query, {
        ...{ ...keys, ...options, sum: measures, stats: measures },
        every: every || undefined,
        top: MOST_GROUPS + 1,
      });
      return { groups: groups.slice(0, MOST_GROUPS), isCut: groups.length > MOST_GROUPS };
    });
  }

  /** The commonest texts or labels that a field has, commonest first. */
  texts(query: Query | undefined, path: string): Promise<string[]> {
    return this.#jobs.run(LISTING, async (options: RunOptions): Promise<string[]> => {
      const groups = await group(this.#trace, query, { ...options, by: path, top: MOST_VALUES });
      const keys = new Set(groups.flatMap(({ by }: Group): GroupKey => by[path]));
      return [...keys].filter((key: GroupKey): key is string => typeof key === 'string');
    });
  }

  stopListing(): void {
    this.#jobs.cancel(LISTING);
  }
}
