import { type ProxyMarked, proxy } from 'comlink';
import type { AddedSymbols, Query, RunOptions, Trace, TraceWarning } from 'perf-data';
import { type Profile, profile } from 'perf-data/analysis';
import type { Jobs } from './jobs.js';
import { Slot } from './slot.js';
import { Boxes } from './stacks/boxes.js';
import {
  type Compared,
  type ComparisonQuestion,
  compareWith,
  factsOf,
  type Other,
  type ShownComparison,
} from './stacks/comparison.js';
import { type Find, type Marking, mark } from './stacks/marks.js';
import {
  type Made,
  makeTree,
  type ProfileQuestion,
  type ShownProfile,
} from './stacks/profile-tree.js';
import { Tables } from './stacks/tables.js';

/** Answers the flame graph's questions, and takes the symbols that change the answers. */
export class StackReader {
  /** These two are of the tree that was last shown. */
  boxes!: Boxes & ProxyMarked;
  tables!: Tables & ProxyMarked;
  readonly #trace: Trace;
  readonly #jobs: Jobs;
  readonly #whole: Slot<Profile>;
  readonly #filtered: Slot<Profile>;
  readonly #chosen: Slot<Profile>;
  readonly #tree: Slot<Made>;
  readonly #comparison: Slot<Compared>;
  readonly #symbols: File[] = [];
  /** Counts the questions, so that a slow one does not replace the tree of a later one. */
  #asked = 0;

  constructor(trace: Trace, jobs: Jobs) {
    this.#trace = trace;
    this.#jobs = jobs;
    this.#whole = new Slot(jobs, 'Reading stacks');
    this.#filtered = new Slot(jobs, 'Filtering stacks');
    this.#chosen = new Slot(jobs, 'Choosing stacks');
    this.#tree = new Slot(jobs, 'Merging stacks');
    this.#comparison = new Slot(jobs, 'Comparing');
  }

  #read(
    slot: Slot<Profile>,
    query: Query | undefined,
    withSequence: boolean = false,
  ): Promise<Profile> {
    const kept = { byThread: true, profilesOnly: true, withThreads: true, withSequence };
    return slot.get([query, withSequence], (options: RunOptions): Promise<Profile> => {
      this.#tree.clear();
      return profile(this.#trace, query, { ...options, ...kept });
    });
  }

  /** Gives the events that have stacks, and no tree if the chosen threads have none of `event`. */
  async showProfile(
    question: ProfileQuestion,
    marking: Marking,
    find: Find,
  ): Promise<{ events: readonly string[]; shown?: ShownProfile }> {
    const turn = ++this.#asked;
    const { query, tids, inTimeOrder } = question;
    const all = await this.#read(query ? this.#filtered : this.#whole, query);
    const chosen = tids.length > 0 ? { ...query, tid: [...tids] } : query;
    const isAll = chosen === query && !inTimeOrder;
    const stacks = isAll ? all : await this.#read(this.#chosen, chosen, inTimeOrder);
    const { events } = all;
    const event = question.event || events[0];
    if (!stacks.events.includes(event) || turn !== this.#asked) return { events };
    const { view, flame, chart, facts } = await this.#tree.get(
      question,
      async (): Promise<Made> => makeTree(stacks, all, { ...question, event }),
    );
    const { found, marks, summary } = await mark(flame, marking, find);
    if (turn === this.#asked) {
      this.boxes = proxy(new Boxes(flame, marks, chart));
      this.tables = proxy(new Tables(stacks, view, flame, found));
    }
    return { events, shown: { ...facts, ...summary } };
  }

  async showComparison(
    other: Other,
    question: ComparisonQuestion,
    marking: Marking,
    find: Find,
  ): Promise<ShownComparison> {
    const turn = ++this.#asked;
    // The files that came with the other recording are tried first. Any may be for both builds.
    const symbols = [...other.symbols, ...this.#symbols];
    const compared = await this.#comparison.get(
      [other.name, symbols.length, question],
      (options: RunOptions): Promise<Compared> =>
        compareWith(this.#trace, { ...other, symbols }, question, options),
    );
    const { flame } = compared;
    const { found, marks, summary } = await mark(flame, marking, find);
    if (turn === this.#asked) this.boxes = proxy(new Boxes(flame, marks));
    return { ...factsOf(compared, found), ...summary };
  }

  /** Only a pass over every stack tells what share of them lacks symbols. */
  async missingSymbols(): Promise<TraceWarning[]> {
    await this.#read(this.#whole, undefined);
    return this.#trace.warnings.filter(
      ({ code }: TraceWarning): boolean => code === 'symbols-missing',
    );
  }

  addSymbols(files: File[]): Promise<AddedSymbols[]> {
    return this.#jobs.run('Reading symbols', async (): Promise<AddedSymbols[]> => {
      const added = await this.#trace.addSymbols(files);
      if (added.some(({ kind }: AddedSymbols): boolean => kind !== undefined)) {
        this.#symbols.push(...files);
        for (const slot of [this.#whole, this.#filtered, this.#chosen, this.#comparison])
          slot.clear();
      }
      return added;
    });
  }
}
