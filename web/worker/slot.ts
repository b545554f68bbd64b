import type { RunOptions } from 'perf-data';
import type { Jobs } from './jobs.js';

/** A text that is the same for equal questions. */
export function keyOf(question: unknown): string {
  return JSON.stringify(question, (_: string, value: unknown): unknown =>
    typeof value === 'bigint' ? String(value) : value,
  );
}

/** Keeps the answer to the last question of one kind, so that asking it again costs nothing. */
export class Slot<T extends object> {
  readonly #jobs: Jobs;
  readonly #title: string;
  #kept: { key: string; answer: Promise<T> } | undefined;

  constructor(jobs: Jobs, title: string) {
    this.#jobs = jobs;
    this.#title = title;
  }

  get(question: unknown, work: (options: RunOptions) => Promise<T>): Promise<T> {
    const key = keyOf(question);
    if (this.#kept?.key === key) return this.#kept.answer;
    this.clear();
    const answer = this.#jobs.run(this.#title, work);
    this.#kept = { key, answer };
    answer.catch((): void => {
      if (this.#kept?.answer === answer) this.#kept = undefined;
    });
    return answer;
  }

  clear(): void {
    this.#jobs.cancel(this.#title);
    this.#kept?.answer.then(
      (value: T & { close?(): void }): void => value.close?.(),
      (): void => {},
    );
    this.#kept = undefined;
  }
}
