// Serves the source files that the profile's lines name. Those names come from debug information,
// which anyone may have written, so they must not lead to a key, a device or another machine.
import { constants } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { callTrees } from '../../analysis/call-tree.js';
import type { CallTree, ProfileLine } from '../../analysis/call-tree-types.js';
import { type ByteSource, bufferSource } from '../../sources/source.js';
import type { Trace } from '../../trace/trace.js';
import type { Routes } from './server.js';

const LIST = 'files/source';
const LARGEST = 4 << 20;
const MOST_FILES = 10_000;

/** Scripts and data are left out, since settings and passwords are kept in those. */
const COMPILED =
  /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tcc|cu|cuh|m|mm|s|asm|rs|go|zig|swift|d|adb|ads|f|f90|f95|f03|pas|ml|hs|nim)$/i;
/** The headers of C++'s library have no ending. */
const STANDARD_HEADER = /^\/usr\/include\/(c\+\+|[\w-]+\/c\+\+)\//;
/** Windows would connect to the host in `\\host\share`. Automounters do so for /net and /afs. */
const NOT_LOCAL = /^[\\/]{2}|^\/(proc|sys|dev|net|afs)\//;

function mayBeSource(path: string): boolean {
  return !NOT_LOCAL.test(path) && (COMPILED.test(path) || STANDARD_HEADER.test(path));
}

/** The name is judged before the disk is touched, and again once links have been followed. */
async function locate(named: string): Promise<{ path: string; modified: number }> {
  const path = mayBeSource(resolve(named)) ? await realpath(resolve(named)) : '';
  const status = mayBeSource(path) ? await stat(path) : undefined;
  if (status?.isFile() && status.size <= LARGEST) return { path, modified: status.mtimeMs };
  throw new Error('That is not a source file.');
}

async function read(named: string): Promise<ByteSource> {
  // The file may have been swapped for a link or a pipe since it was judged.
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open((await locate(named)).path, flags);
  try {
    const size = Math.min((await file.stat()).size, LARGEST);
    const { buffer, bytesRead } = await file.read(new Uint8Array(size), 0, size, 0);
    return bufferSource(buffer.subarray(0, bytesRead));
  } finally {
    await file.close();
  }
}

async function namedFiles(trace: Trace): Promise<string[]> {
  const trees = await callTrees(trace, {}, { profilesOnly: true, top: 0, minPercent: 101 });
  const files = trees.flatMap(({ lines }: CallTree): string[] =>
    lines.map(({ file }: ProfileLine): string => file),
  );
  return [...new Set(files)].slice(0, MOST_FILES);
}

/**
 * Adds a list of the files, which is made when it is first asked for, and gives its path. Each file
 * is then at its position in that list, so that no request is ever turned into a path.
 */
export async function addSourceRoutes(
  routes: Routes,
  trace: Trace,
  input: string,
): Promise<string> {
  // A pipe or a URL has no time.
  const recording = await stat(input).catch((): undefined => undefined);
  const recorded = recording?.mtimeMs ?? Number.POSITIVE_INFINITY;
  async function list(): Promise<ByteSource> {
    const found: { path: string; isNewer: boolean }[] = [];
    for (const path of await namedFiles(trace)) {
      const file = await locate(path).catch((): undefined => undefined);
      if (!file) continue;
      routes.set(`${LIST}/${found.length}`, (): Promise<ByteSource> => read(path));
      found.push({ path, isNewer: file.modified > recorded });
    }
    return bufferSource(new TextEncoder().encode(JSON.stringify(found)));
  }
  // The list is kept, so that a number never comes to mean another file.
  let listed: Promise<ByteSource> | undefined;
  routes.set(LIST, (): Promise<ByteSource> => {
    listed ??= list();
    return listed;
  });
  return LIST;
}
