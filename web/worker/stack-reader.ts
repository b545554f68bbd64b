import type { AddedSymbols, Query, RunOptions, Trace } from 'perf-data';
import { type CallTree, callTrees } from 'perf-data/analysis';
import type { Jobs } from './jobs.js';
import { Slot } from './slot.js';

/** Answers the flame graph's questions, and takes the symbols that change the answers. */
export class StackReader {
  readonly #trace: Trace;
  readonly #jobs: Jobs;
  readonly #trees: Slot<CallTree[]>;

  constructor(trace: Trace, jobs: Jobs) {
    this.#trace = trace;
    this.#jobs = jobs;
    this.#trees = new Slot(jobs, 'Merging stacks');
  }

  trees(query: Query | undefined, inverted: boolean): Promise<CallTree[]> {
    const shape = { inverted, byThread: !inverted, profilesOnly: true };
    return this.#trees.get(
      [query, inverted],
      (options: RunOptions): Promise<CallTree[]> =>
        callTrees(this.#trace, query, { ...options, ...shape }),
    );
  }

  addSymbols(files: File[]): Promise<AddedSymbols[]> {
    return this.#jobs.run('Reading symbols', async (): Promise<AddedSymbols[]> => {
      const added = await this.#trace.addSymbols(files);
      this.#trees.clear();
      return added;
    });
  }
}
