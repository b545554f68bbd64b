import { proxy, type Remote, wrap } from 'comlink';
import type { TraceWarning } from 'perf-data';
import { Store } from '../state/store.js';
import type { Failure } from '../worker/failure.js';
import type { Running } from '../worker/jobs.js';
import type { WorkerApi } from '../worker/main.js';
import type { Reader, Status } from '../worker/reader.js';
import type { Given, Sorted } from '../worker/sorting.js';
import type { Host } from './host.js';

/** The worker that reads one recording. */
export class Decoder {
  readonly running = new Store<Running>({});
  readonly warnings = new Store<readonly TraceWarning[]>([]);
  readonly #worker: Worker;
  readonly #api: Remote<WorkerApi>;
  readonly #ready: Promise<unknown>;
  /** A worker that was stopped never answers, so this ends the wait for it. */
  #giveUp: ((failure: Failure) => void) | undefined;
  #reader: Remote<Reader> | undefined;

  constructor(host: Host) {
    this.#worker = host.startWorker();
    this.#api = wrap(this.#worker);
    this.#ready = new Promise(
      (resolve: (value: unknown) => void, reject: (error: Error) => void): void => {
        this.#worker.onerror = (): void =>
          reject(new Error('The decoder did not load. Reload the page.'));
        this.#api.warmUp().then(resolve);
      },
    );
    this.#ready.catch((): void => {});
  }

  sort(given: Given[]): Promise<Sorted> {
    return new Promise(
      (resolve: (sorted: Sorted) => void, reject: (failure: Failure) => void): void => {
        this.#giveUp = reject;
        this.#ready.then((): Promise<Sorted> => this.#api.sort(given)).then(resolve, reject);
      },
    );
  }

  async open(files: File[], formats: File[]): Promise<Remote<Reader>> {
    await this.#ready;
    const report = proxy((status: Status): void => this.#report(status));
    this.#reader = (await this.#api.open(files, formats, report)) as unknown as Remote<Reader>;
    return this.#reader;
  }

  cancel(title: string): void {
    this.#reader?.cancel(title);
  }

  /** Returns all of its memory at once. */
  stop(): void {
    this.#worker.terminate();
    this.#giveUp?.({ code: 'cancelled', message: 'Reading files was cancelled.' });
  }

  #report({ running, warnings }: Status): void {
    this.running.set(running);
    // Progress comes ten times a second, and new warnings redraw the whole view.
    if (JSON.stringify(warnings) !== JSON.stringify(this.warnings.value))
      this.warnings.set(warnings);
  }
}
