// What this machine can tell the core about itself and about a file, as evidence of what ran.

import type { BigIntStats } from 'node:fs';
import { builtin, fileSource } from '../sources/node.js';
import { type ByteSource, isSync } from '../sources/source.js';
import type { Place } from '../wasm/constants.js';

/** How a file came to be loaded. */
export interface Route {
  readonly place: Place;
  /** Whether it was looked for because a stack needed a binary. */
  readonly isSought: boolean;
}

/** A `pd_file_origin`. Times are nanoseconds since 1970, and what is unknown is 0. */
export interface Origin extends Route {
  readonly handle: number;
  readonly belongsToOtherUser: boolean;
  readonly inode: bigint;
  readonly createdAt: bigint;
  readonly mtime: bigint;
  readonly ctime: bigint;
  readonly links: bigint;
}

/** A `pd_host`, with the names to compare with the recording's. */
export interface HostFacts {
  readonly hostname: string;
  readonly osRelease: string;
  readonly now: bigint;
  readonly uptime: bigint;
  readonly awakeTime: bigint;
  readonly recordingCreatedAt: bigint;
  readonly recordingChangedAt: bigint;
  readonly isLinux: boolean;
  readonly home: string;
  readonly buildIdCache: string;
  readonly debuginfodCache: string;
  readonly hasDebuginfod: boolean;
  readonly kernelNotes: Uint8Array;
}

export function fileOf(source: ByteSource): { path: string; stats: BigIntStats } | undefined {
  return isSync(source) ? source.file : undefined;
}

let kernelNotes: Uint8Array | undefined;

/** Empty on a system that has none. */
function readKernelNotes(): Uint8Array {
  try {
    return builtin('fs').readFileSync('/sys/kernel/notes');
  } catch {
    return new Uint8Array();
  }
}

/** This process's own vDSO, which is the running kernel's. It is empty where Linux hides it. */
export function ownVdso(): Uint8Array {
  try {
    const maps = builtin('fs').readFileSync('/proc/self/maps', 'latin1');
    const [, start, end] = /^(\w+)-(\w+) .* 0 +\[vdso\]$/m.exec(maps) ?? [];
    const bytes = new Uint8Array(Number(`0x${end}`) - Number(`0x${start}`));
    const memory = fileSource('/proc/self/mem');
    try {
      return bytes.subarray(0, memory.readInto(bytes, Number(`0x${start}`)));
    } finally {
      memory.close?.();
    }
  } catch {
    return new Uint8Array();
  }
}

/** A time before 1970 counts as unknown. */
function known(time: bigint = 0n): bigint {
  return time > 0n ? time : 0n;
}

export function originOf(source: ByteSource, route: Route, handle: number): Origin {
  const stats = fileOf(source)?.stats;
  return {
    ...route,
    handle,
    belongsToOtherUser: !!stats?.uid && Number(stats.uid) !== process.geteuid?.(),
    inode: stats?.ino ?? 0n,
    createdAt: known(stats?.birthtimeNs),
    mtime: known(stats?.mtimeNs),
    ctime: known(stats?.ctimeNs),
    links: stats?.nlink ?? 0n,
  };
}

/** For Node. */
export function hostFacts(recording: ByteSource, hasDebuginfod: boolean = false): HostFacts {
  const { DEBUGINFOD_CACHE_PATH, XDG_CACHE_HOME } = process.env;
  const os = builtin('os');
  const stats = fileOf(recording)?.stats;
  kernelNotes ??= readKernelNotes();
  return {
    hostname: os.hostname(),
    osRelease: os.release(),
    now: BigInt(Date.now()) * 1_000_000n,
    uptime: BigInt(Math.round(os.uptime() * 1e9)),
    awakeTime: process.hrtime.bigint(),
    recordingCreatedAt: known(stats?.birthtimeNs),
    recordingChangedAt: known(stats?.mtimeNs),
    isLinux: process.platform === 'linux',
    home: process.env.HOME ?? process.env.USERPROFILE ?? '',
    buildIdCache: process.env.PERF_BUILDID_DIR ?? '',
    debuginfodCache:
      DEBUGINFOD_CACHE_PATH || (XDG_CACHE_HOME ? `${XDG_CACHE_HOME}/debuginfod_client` : ''),
    hasDebuginfod,
    kernelNotes,
  };
}
