import { parseDocument } from '../core/document.js';
import type { Session } from '../core/session.js';
import { TraceError } from '../error.js';
import { builtin, fileSource, hasFileSystem } from '../sources/node.js';
import { isSync } from '../sources/source.js';
import { loading, type SymbolBindings } from './load.js';
import { placesInFolder, placesOnHost, RUNNING_KALLSYMS, type Wanted } from './places.js';

interface Search {
  /** The user's, which come before this machine's own files. */
  readonly folders: string[];
  readonly tried: Set<string>;
}

const searches = new WeakMap<Session, Search>();

function searchOf(session: Session): Search {
  const search = searches.get(session) ?? { folders: [], tried: new Set<string>() };
  searches.set(session, search);
  return search;
}

export function addFolder(session: Session, folder: string): void {
  searchOf(session).folders.push(builtin('path').resolve(folder));
  (session.core as SymbolBindings).seekAgain(session.pointer);
}

/** A recording can name a pipe or a device, or a file of /proc that blocks: those claim no size. */
export function isOrdinaryFile(path: string): boolean {
  try {
    const stats = builtin('fs').statSync(path, { throwIfNoEntry: false });
    return !!stats?.isFile() && stats.size > 0;
  } catch {
    return false;
  }
}

/** A file that cannot be read is as good as absent. */
function load(session: Session, path: string): void {
  try {
    const source = fileSource(path);
    try {
      const task = session.task(loading(path, source, true), { parts: [source] });
      task.nextSync();
      task.free();
    } finally {
      source.close?.();
    }
  } catch (error) {
    if (!(error instanceof TraceError && error.code === 'io')) throw error;
  }
}

/** In milliseconds; infinite where the recording is no file. */
function recordedAt({ parts: [first] }: Session): number {
  return (isSync(first) && first.modifiedAt) || Number.POSITIVE_INFINITY;
}

/**
 * @internal Looks for the binary that the core wants: in the user's folders, and then, unless
 * `onHost` is false, among this machine's files.
 */
export function seekSymbols(session: Session, onHost: boolean = true): void {
  if (!hasFileSystem()) return;
  const { folders, tried } = searchOf(session);
  const describe = (): Wanted =>
    parseDocument<Wanted>((session.core as SymbolBindings).wantedBinary(session.pointer));
  let wanted = describe();
  const current = (): Wanted => wanted;
  const lists = folders.map((folder: string): Iterable<string> => placesInFolder(folder, current));
  if (onHost) lists.push(placesOnHost(current, recordedAt(session)));
  for (const list of lists) {
    for (const path of list) {
      const attempt = `${wanted.inode} ${wanted.buildId} ${wanted.path}\0${path}`;
      const isRunningKernel = wanted.kind === 'kernel' && path === RUNNING_KALLSYMS;
      if (tried.has(attempt) || !(isRunningKernel || isOrdinaryFile(path))) continue;
      tried.add(attempt);
      load(session, path);
      wanted = describe();
      if (wanted.isComplete) return;
    }
  }
}
