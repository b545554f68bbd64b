import type * as Fs from 'node:fs';
import type * as Os from 'node:os';
import type * as Path from 'node:path';
import type * as Url from 'node:url';
import type * as Threads from 'node:worker_threads';
import { ioError } from '../base/error.js';
import type { Scratch, SyncSource } from './source.js';
import { StreamSource } from './stream.js';

interface Builtins {
  fs: typeof Fs;
  os: typeof Os;
  path: typeof Path;
  url: typeof Url;
  worker_threads: typeof Threads;
}

export const hasFileSystem = (): boolean => globalThis.process?.getBuiltinModule !== undefined;

/** A module of Node's, reached in a way that bundlers ignore. */
export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  return process.getBuiltinModule(`node:${name}`) as Builtins[Name];
}

/** Runs file-system calls, giving their failure as a `TraceError`. */
export function attempt<T>(doing: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw ioError(doing, cause);
  }
}

export function readFully(
  { readSync }: typeof Fs,
  descriptor: number,
  into: Uint8Array,
  offset: number,
): number {
  let filled = 0;
  while (filled < into.length && Number.isSafeInteger(offset + into.length)) {
    const count = readSync(descriptor, into, filled, into.length - filled, offset + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

let onRead: ((path: string) => void) | undefined;

/** Tells `listener` of each file that is read from now on, so that no output replaces one. */
export function watchReads(listener: (path: string) => void): void {
  onRead = listener;
}

export function readWhole(path: string): Uint8Array {
  onRead?.(path);
  return builtin('fs').readFileSync(path);
}

function isUnchanged(now: Fs.BigIntStats | undefined, before: Fs.BigIntStats): boolean {
  const keys = ['dev', 'ino', 'size', 'mtimeNs'] as const;
  return keys.every((key: (typeof keys)[number]): boolean => now?.[key] === before[key]);
}

/** A regular file. Reads go past `size` where the file has grown since. */
export function fileSource(path: string): SyncSource {
  const fs = builtin('fs');
  const doing = `read ${path}`;
  const descriptor = attempt(doing, (): number => fs.openSync(path, 'r'));
  onRead?.(path);
  const currentStats = (): Fs.BigIntStats => fs.fstatSync(descriptor, { bigint: true });
  const stats = currentStats();
  // The process may have another working folder by the time that the file is opened again.
  const fullPath = builtin('path').resolve(path);
  const statsAtPath = (): Fs.BigIntStats => fs.statSync(fullPath, { bigint: true });
  return {
    size: Number(stats.size),
    descriptor,
    file: {
      path,
      stats,
      hasChanged: (): boolean => !isUnchanged(attempt(doing, currentStats), stats),
      reopen(): SyncSource | undefined {
        // Opening would block if the path had become a pipe's.
        if (!isUnchanged(attempt(doing, statsAtPath), stats)) return undefined;
        const again = fileSource(fullPath);
        if (isUnchanged(again.file?.stats, stats)) return again;
        again.close?.();
        return undefined;
      },
    },
    readInto: (into: Uint8Array, offset: number): number =>
      attempt(doing, (): number => readFully(fs, descriptor, into, offset)),
    close: (): void => fs.closeSync(descriptor),
  };
}

/** A named pipe or a device. A socket cannot be opened by its name in /dev. */
export function pipeSource(path: string): StreamSource {
  const stream = path === '/dev/stdin' ? process.stdin : builtin('fs').createReadStream(path);
  return new StreamSource(stream, `read ${path}`);
}

interface Dispatcher {
  dispatch(request: object, handler: unknown): boolean;
}

/**
 * Options for Node's `fetch`, which gives up after 300 quiet seconds, though a live recording may
 * be quiet for hours. The request still goes through the process's dispatcher, and so its proxy.
 */
export function withoutTimeouts(): { dispatcher?: Dispatcher } {
  const version = globalThis.process?.versions?.undici;
  if (!version) return {};
  const key = Symbol.for(`undici.globalDispatcher.${Number.parseInt(version, 10) < 8 ? 1 : 2}`);
  const dispatch = (request: object, handler: unknown): boolean =>
    (Reflect.get(globalThis, key) as Dispatcher).dispatch(
      { ...request, headersTimeout: 0, bodyTimeout: 0 },
      handler,
    );
  return { dispatcher: { dispatch } };
}

/**
 * Creates a file that only this user can read. It has no name, so a crash cannot leave it behind.
 */
export function temporaryFile(): Scratch & SyncSource {
  const fs = builtin('fs');
  const folder = builtin('os').tmpdir();
  const doing = `use a temporary file in ${folder}`;
  const path = builtin('path').join(folder, `perf-data-${crypto.randomUUID()}`);
  const descriptor = attempt(doing, (): number => fs.openSync(path, 'wx+', 0o600));
  fs.unlinkSync(path);
  let size = 0;
  return {
    get size(): number {
      return size;
    },
    descriptor,
    write(bytes: Uint8Array, offset: number): void {
      attempt(doing, (): void => {
        for (let done = 0; done < bytes.length; ) {
          done += fs.writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
        }
      });
      size = Math.max(size, offset + bytes.length);
    },
    readInto: (into: Uint8Array, offset: number): number =>
      attempt(doing, (): number => readFully(fs, descriptor, into, offset)),
    close: (): void => fs.closeSync(descriptor),
  };
}
