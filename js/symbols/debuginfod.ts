// Downloads files by build id from debuginfod servers, into the cache that GDB and perf share.
import type * as ChildProcesses from 'node:child_process';
import { refuse, type TraceWarning } from '../base/error.js';
import { listOf } from '../base/list-of.js';
import { builtin, hasFileSystem } from '../sources/node.js';

const MOST_GIGABYTES = 8;
/** As in elfutils, a server has this long to send each 100 KB. */
const TIMEOUT_SECONDS = 90;
/** How the downloader ends. It is `refused` where the server may still have other files. */
const Exit = { done: 0, failed: 1, notFound: 20, refused: 21 } as const;

/**
 * A stack may be read by a plain getter, which cannot await, so another process does the download.
 * Its arguments are the URL and a new file's path.
 */
const DOWNLOADER = `
const [url, path] = process.argv.slice(1);
const fs = require('node:fs');
function fail(reason, status = ${Exit.failed}) {
  if (fs.existsSync(path)) fs.rmSync(path);
  fs.writeSync(1, reason);
  process.exit(status);
}
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => fail('the download was interrupted'));
}
let [size, earlierSize] = [0, 0];
setInterval(() => {
  if (size - earlierSize < 100000) fail('the server is too slow');
  earlierSize = size;
}, ${TIMEOUT_SECONDS * 1000});
function check(bytes) {
  if (bytes > ${MOST_GIGABYTES * 2 ** 30}) fail('it is over ${MOST_GIGABYTES} GB', ${Exit.refused});
}
(async () => {
  const request = { headers: { 'accept-encoding': 'identity' } };
  const { ok, status, headers, body } = await fetch(url, request);
  if (!ok) fail('the server answered ' + status, status === 404 ? ${Exit.notFound} : ${Exit.refused});
  check(Number(headers.get('content-length')));
  fs.mkdirSync(require('node:path').dirname(path), { recursive: true, mode: 0o700 });
  const file = fs.openSync(path, 'wx', 0o400);
  for await (const chunk of body) {
    check((size += chunk.length));
    fs.writeFileSync(file, chunk);
  }
  process.exit(${Exit.done});
})().catch((error) => fail((error.cause ?? error).message));
`;

function checkedUrl(given: unknown): string {
  const text = given instanceof URL ? given.href : given;
  const url = typeof text === 'string' && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) refuse('debuginfod', 'an http or https URL', given);
  if (!hasFileSystem()) refuse('debuginfod', 'left out in a browser', given);
  return url.href.replace(/\/+$/, '');
}

/** The downloader's exit status, and its reason for a failure. */
interface Ending {
  readonly status: number | null;
  readonly reason: string;
}

type BuildIdAt = (path: string) => string | undefined;

const children = (): typeof ChildProcesses => process.getBuiltinModule('node:child_process');

function runSync(args: string[]): Ending {
  const { status, stdout, error } = children().spawnSync(process.execPath, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return { status, reason: error?.message ?? stdout };
}

function run(args: string[], signal: AbortSignal): Promise<Ending> {
  return new Promise<Ending>((resolve: (ending: Ending) => void): void => {
    const child = children().execFile(
      process.execPath,
      args,
      { signal },
      (_: unknown, reason: string): void => resolve({ status: child.exitCode, reason }),
    );
  });
}

/** Gives the reason why the file cannot enter the cache, if there is one. */
function put(partial: string, path: string, id: string, buildIdAt: BuildIdAt): string | undefined {
  try {
    if (buildIdAt(partial) !== id) return 'it is damaged or has another build id';
    builtin('fs').renameSync(partial, path);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export class Debuginfod {
  /** One that cannot be reached is dropped, so that it does not hold up each binary in turn. */
  readonly #servers: Set<string>;
  readonly #warnings: TraceWarning[];
  readonly #asked = new Set<string>();

  constructor(urls: string | URL | Iterable<string | URL>, warnings: TraceWarning[]) {
    this.#servers = new Set(listOf<string | URL>(urls).map(checkedUrl));
    this.#warnings = warnings;
  }

  get hasServers(): boolean {
    return this.#servers.size > 0;
  }

  mayHave(path: string): boolean {
    return !this.#asked.has(path);
  }

  downloadSync(path: string, buildIdAt: BuildIdAt): void {
    const steps = this.#downloading(path, buildIdAt);
    for (let step = steps.next(); !step.done; ) step = steps.next(runSync(step.value));
  }

  /** A download that is aborted counts as no failure, and may be made again. */
  async download(path: string, buildIdAt: BuildIdAt, signal: AbortSignal): Promise<void> {
    const steps = this.#downloading(path, buildIdAt);
    try {
      for (let step = steps.next(); !step.done; ) {
        const ending = await run(step.value, signal);
        if (signal.aborted) return;
        step = steps.next(ending);
      }
    } finally {
      steps.return();
    }
  }

  /**
   * Gives the arguments of each run of the downloader. `path` ends with a build id and the kind of
   * file. Only a file with that id is put there.
   */
  *#downloading(path: string, buildIdAt: BuildIdAt): Generator<string[], void, Ending> {
    const [buildId, kind] = path.split('/').slice(-2);
    for (const server of this.#servers) {
      const partial = `${path}.${crypto.randomUUID()}`;
      const url = `${server}/buildid/${buildId}/${kind}`;
      try {
        const ending = yield ['--input-type=commonjs', '-e', DOWNLOADER, url, partial];
        if (ending.status === Exit.notFound) continue;
        const fault =
          ending.status === Exit.done
            ? put(partial, path, buildId, buildIdAt)
            : ending.reason || 'the download was stopped';
        if (!fault) break;
        if (ending.status !== Exit.done && ending.status !== Exit.refused)
          this.#servers.delete(server);
        const { origin } = new URL(server);
        this.#warn(`The file with build id ${buildId} was not taken from ${origin}: ${fault}.`);
      } finally {
        if (builtin('fs').existsSync(partial)) builtin('fs').rmSync(partial, { force: true });
      }
    }
    this.#asked.add(path);
  }

  /** As in the core, a warning has the message of its first case. */
  #warn(message: string): void {
    const code = 'debuginfod-failed';
    const at = this.#warnings.findIndex((warning: TraceWarning): boolean => warning.code === code);
    if (at < 0) this.#warnings.push({ code, message, count: 1 });
    else this.#warnings[at] = { ...this.#warnings[at], count: this.#warnings[at].count + 1 };
  }
}
