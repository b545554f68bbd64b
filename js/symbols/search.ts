// Serves the core's search for symbols, which core/machine/files/search.h describes.

import type { Dirent } from 'node:fs';
import { outOfMemory, TraceError } from '../base/error.js';
import { builtin, fileSource, hasFileSystem } from '../sources/node.js';
import { bufferSource, type SyncSource } from '../sources/source.js';
import { SearchAction } from '../wasm/constants.js';
import { decodeText } from '../wasm/document.js';
import type { Pointer } from '../wasm/module.js';
import type { Session } from '../wasm/session.js';
import type { Debuginfod } from './debuginfod.js';
import { hostFacts, ownVdso, type Route } from './host.js';
import { keptFiles } from './kept-files.js';
import { identify, loadSymbolsSync, type SymbolBindings } from './load.js';

/** A `pd_search_request`. */
interface SearchRequest {
  readonly action: number;
  readonly path: Uint8Array;
  readonly place: Route['place'];
  readonly mayBeEmpty: boolean;
}

interface SearchBindings extends SymbolBindings {
  /** False when out of memory. */
  searchAddFolder(trace: Pointer, name: string, path: string): boolean;
  searchIsWanted(trace: Pointer): boolean;
  searchBegin(trace: Pointer, includesHost: boolean): void;
  searchPostpone(trace: Pointer): void;
  searchNext(trace: Pointer): SearchRequest;
  searchAddName(trace: Pointer, name: string, isFolder: boolean): void;
}

export function addFolder({ core, pointer }: Session, folder: string): void {
  const path = builtin('path').resolve(folder);
  if (!(core as SearchBindings).searchAddFolder(pointer, folder, path)) throw outOfMemory();
}

/**
 * A recording can name a pipe, a device, or a file of /proc whose reading blocks. All of those
 * report a size of 0.
 */
export function isOrdinaryFile(path: string): boolean {
  try {
    const stats = builtin('fs').statSync(path, { throwIfNoEntry: false });
    return !!stats?.isFile() && stats.size > 0;
  } catch {
    return false;
  }
}

/** A file that cannot be read is as good as absent. */
function withFile<T>(
  session: Session,
  path: string,
  use: (source: SyncSource) => T,
): T | undefined {
  try {
    const source = session.own(fileSource(path));
    try {
      return use(source);
    } finally {
      keptFiles(session).release(source);
    }
  } catch (error) {
    if (!(error instanceof TraceError && error.code === 'io')) throw error;
    return undefined;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return builtin('fs').readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function buildIdAt(session: Session, path: string, place: Route['place']): string | undefined {
  return withFile(session, path, (source: SyncSource): string | undefined =>
    identify(session, source, { place, isSought: false }),
  );
}

function serve(session: Session, request: SearchRequest, path: string): void {
  const { action, place, mayBeEmpty } = request;
  if (action === SearchAction.outOfMemory) throw outOfMemory();
  if (action === SearchAction.list) {
    const core = session.core as SearchBindings;
    for (const entry of entriesOf(path)) {
      core.searchAddName(session.pointer, entry.name, entry.isDirectory());
    }
  } else if (action === SearchAction.loadVdso) {
    loadSymbolsSync(session, path, bufferSource(ownVdso()), { place, isSought: true });
  } else if (action === SearchAction.identify) {
    if (isOrdinaryFile(path)) buildIdAt(session, path, place);
  } else if (mayBeEmpty || isOrdinaryFile(path)) {
    withFile(session, path, (source: SyncSource): void =>
      loadSymbolsSync(session, path, source, { place, isSought: true }),
    );
  }
}

/**
 * @internal Reads what the core is waiting for, and looks for the files that it wants:
 * in the user's folders, among this machine's files unless `onHost` is false, and on the servers.
 * With `newSignal`, it gives a download's promise, after which the stack is to be tried again.
 */
export function seekSymbols(
  session: Session,
  onHost: boolean,
  debuginfod: Debuginfod,
  newSignal?: () => AbortSignal,
): Promise<void> | undefined {
  keptFiles(session).serve();
  const core = session.core as SearchBindings;
  if (!hasFileSystem() || !core.searchIsWanted(session.pointer)) return undefined;
  core.describeHost(session.pointer, hostFacts(session.parts[0], debuginfod.hasServers));
  core.searchBegin(session.pointer, onHost);
  for (;;) {
    const request = core.searchNext(session.pointer);
    if (request.action === SearchAction.over) return undefined;
    const path = decodeText(request.path);
    if (
      request.action === SearchAction.fetch &&
      !isOrdinaryFile(path) &&
      debuginfod.mayHave(path)
    ) {
      const check = (file: string): string | undefined => buildIdAt(session, file, request.place);
      if (newSignal) {
        // Another loop over the trace may run meanwhile, and must not take the file for absent.
        core.searchPostpone(session.pointer);
        return debuginfod.download(path, check, newSignal());
      }
      debuginfod.downloadSync(path, check);
    }
    serve(session, request, path);
  }
}
