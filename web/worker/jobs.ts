import type { Progress, RunOptions } from 'perf-data';

/** The share of each running job that is done, by its title. */
export type Running = Readonly<Record<string, number>>;

const REPORT_MILLISECONDS = 100;

/** The worker's passes over the recording, which the page can follow and cancel. */
export class Jobs {
  readonly #running = new Map<AbortController, { title: string; done: number }>();
  readonly #report: (running: Running) => void;
  #reportedAt = 0;

  constructor(report: (running: Running) => void) {
    this.#report = report;
  }

  /** Cancels any other job of this title first. */
  async run<T>(title: string, work: (options: RunOptions) => Promise<T>): Promise<T> {
    this.cancel(title);
    const control = new AbortController();
    const job = { title, done: 0 };
    const onProgress = ({ bytesRead, totalBytes }: Progress): void => {
      job.done = totalBytes ? bytesRead / totalBytes : 0;
      if (performance.now() - this.#reportedAt > REPORT_MILLISECONDS) this.#changed();
    };
    this.#running.set(control, job);
    this.#changed();
    try {
      return await work({ signal: control.signal, onProgress });
    } finally {
      this.#running.delete(control);
      this.#changed();
    }
  }

  /** `title`, with a number if that is needed to run beside the jobs that are running. */
  unused(title: string): string {
    const taken = this.#byTitle();
    let free = title;
    for (let number = 2; free in taken; number++) free = `${title} (${number})`;
    return free;
  }

  cancel(title: string): void {
    for (const [control, job] of this.#running) if (job.title === title) control.abort();
  }

  #byTitle(): Running {
    const running: Record<string, number> = {};
    for (const { title, done } of this.#running.values()) running[title] = done;
    return running;
  }

  #changed(): void {
    this.#reportedAt = performance.now();
    this.#report(this.#byTitle());
  }
}
