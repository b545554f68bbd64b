// The worker that reads one recording. Its passes take turns, so a short question is answered while
// a long one is under way.
import { expose, proxy, type TransferHandler, transferHandlers } from 'comlink';
import { open } from 'perf-data';
import { failureOf } from './failure.js';
import { Reader, type Report } from './reader.js';
import { sort } from './sorting.js';
import { findFunctions } from './stacks/search.js';

transferHandlers.set('throw', {
  ...(transferHandlers.get('throw') as TransferHandler<unknown, unknown>),
  serialize: (thrown: unknown): [unknown, Transferable[]] => [
    { isError: false, value: failureOf((thrown as { value: unknown }).value) },
    [],
  ],
});

/** `perf-data view` and the html export pass formats on as JSON: each one's text by its path. */
async function formatsIn(file: File): Promise<File[]> {
  if (!file.name.endsWith('.json')) return [file];
  try {
    return Object.entries<string>(JSON.parse(await file.text())).map(
      ([name, text]: [string, string]): File => new File([text], name),
    );
  } catch {
    // It is not JSON, so the library is left to say what it is.
    return [file];
  }
}

const api = {
  /**
   * Loads the core while the user is still choosing a file. Opening anything, even no bytes, does
   * that.
   */
  async warmUp(): Promise<void> {
    await open(new Uint8Array()).catch((): void => {});
  },
  sort,
  findFunctions,
  async open(files: File[], donors: File[], report: Report): Promise<Reader> {
    const formats =
      donors.length > 0 ? (await Promise.all(donors.map(formatsIn))).flat() : undefined;
    return proxy(new Reader(await open(files, { formats }), report));
  },
};

export type WorkerApi = typeof api;
expose(api);
