// Runs the user's regular expressions in a worker of their own, which is ended if one takes long.
import { proxy, type Remote, wrap } from 'comlink';
import type { WorkerApi } from '../../worker/main.js';
import type { Find } from '../../worker/stacks/marks.js';

const PATIENCE_MILLISECONDS = 2000;

interface Helper {
  readonly worker: Worker;
  readonly api: Remote<WorkerApi>;
}

let idle: Helper | undefined;
let giveUp: (() => void) | undefined;
/** Each click asks for the search again, and should not wait for it again. */
let slowSearch: string | undefined;

function helperOf(worker: Worker): Helper {
  return { worker, api: wrap(worker) };
}

export function finderOf(startWorker: () => Worker): Find {
  return proxy(async (...[names, text, pattern]: Parameters<Find>): ReturnType<Find> => {
    giveUp?.();
    if (text === slowSearch) return undefined;
    const helper = idle ?? helperOf(startWorker());
    idle = undefined;
    const abandoned = new Promise<undefined>((resolve: (none: undefined) => void): void => {
      giveUp = (): void => resolve(undefined);
      helper.worker.onerror = giveUp;
    });
    const stop = giveUp;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function search(): Promise<Uint8Array> {
      // The clock starts once the worker has loaded.
      await helper.api.findFunctions([''], '');
      timer = setTimeout((): void => {
        slowSearch = text;
        stop?.();
      }, PATIENCE_MILLISECONDS);
      return helper.api.findFunctions(names, text, pattern);
    }
    const flags = await Promise.race([search().catch((): undefined => undefined), abandoned]);
    clearTimeout(timer);
    if (flags) idle = helper;
    else helper.worker.terminate();
    return flags;
  });
}
