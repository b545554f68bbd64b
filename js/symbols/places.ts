// Where a binary's symbols may be, in the order in which to try them.
import { builtin } from '../sources/node.js';

/** What `pd_machine_describe_wanted()` writes. */
export interface Wanted {
  readonly kind: 'file' | 'jit' | 'kernel' | 'kernel-module';
  readonly path: string;
  /** In hex; empty when unknown. */
  readonly buildId: string;
  /** 0 when unknown. */
  readonly inode: bigint;
  /** Whether the binary itself has been found. */
  readonly hasImage: boolean;
  /** Whether no other file could add to its symbols. */
  readonly isComplete: boolean;
  readonly debuglink?: string;
  readonly hostname: string;
  readonly osRelease: string;
}

export const RUNNING_KALLSYMS = '/proc/kallsyms';

/** The recording chooses `path`, so it must not lead out of `root`. */
function under(root: string, ...steps: string[]): string {
  const { join, posix } = builtin('path');
  return join(
    root,
    posix.join('/', ...steps.map((step: string): string => step.replaceAll('\\', '_'))),
  );
}

function buildIdPath(buildId: string): string {
  return `.build-id/${buildId.slice(0, 2)}/${buildId.slice(2)}`;
}

/** Old versions of perf keep the file itself where new ones have a folder. */
function inBuildIdCache(cache: string, { kind, buildId }: Wanted): string[] {
  if (!buildId) return [];
  const paths = ['elf', 'vdso', 'debug', ''].map((name: string): string =>
    under(cache, buildIdPath(buildId), name),
  );
  if (kind !== 'kernel') return paths;
  const own = ['kallsyms', ''].map((name: string): string =>
    under(cache, '[kernel.kallsyms]', buildId, name),
  );
  return [...own, under(cache, buildIdPath(buildId), 'kallsyms'), ...paths];
}

function kernelImages(root: string, { osRelease }: Wanted): string[] {
  return [
    `boot/vmlinux-${osRelease}`,
    `usr/lib/debug/boot/vmlinux-${osRelease}`,
    `usr/lib/debug/lib/modules/${osRelease}/vmlinux`,
    `lib/modules/${osRelease}/build/vmlinux`,
  ].map((path: string): string => under(root, path));
}

/** As GDB looks for them. The core uses only those that belong to the binary. */
function debugFiles(root: string, { path, buildId, debuglink, hasImage }: Wanted): string[] {
  const folder = builtin('path').posix.dirname(path);
  const paths = buildId ? [`usr/lib/debug/${buildIdPath(buildId)}.debug`] : [];
  if (debuglink) {
    paths.push(
      ...[folder, `${folder}/.debug`, `usr/lib/debug/${folder}`, ''].map(
        (at: string): string => `${at}/${debuglink}`,
      ),
    );
  }
  if (buildId || hasImage) paths.push(`usr/lib/debug/${path}.debug`, `usr/lib/debug/${path}`);
  return paths.map((found: string): string => under(root, found));
}

function livingPath({ path }: Wanted): string {
  return path.replace(/ \(deleted\)$/, '');
}

/** A folder of the user's is a copy of the recorded root, a heap of files, or a build-id cache. */
export function* placesInFolder(folder: string, wanted: () => Wanted): Generator<string> {
  const first = wanted();
  if (first.kind === 'kernel') {
    yield under(folder, 'vmlinux');
    yield* kernelImages(folder, first);
  } else {
    const path = livingPath(first);
    for (const name of [path, builtin('path').posix.basename(path)]) {
      if (!wanted().hasImage) yield under(folder, name);
    }
  }
  yield* inBuildIdCache(folder, first);
  yield* inBuildIdCache(under(folder, '.debug'), first);
  if (first.buildId) yield under(folder, `${buildIdPath(first.buildId)}.debug`);
  yield* debugFiles(folder, wanted());
}

function isRecordedMachine({ hostname, osRelease }: Wanted): boolean {
  const os = builtin('os');
  return hostname === os.hostname() && osRelease === os.release();
}

function isRunningKernel(wanted: Wanted): boolean {
  if (!wanted.buildId) return isRecordedMachine(wanted);
  try {
    return builtin('fs').readFileSync('/sys/kernel/notes').includes(wanted.buildId, 0, 'hex');
  } catch {
    return false;
  }
}

/**
 * With no build id to check, a file must be the very one that was mapped. File systems reuse an
 * inode at once, so it must also be no newer than the recording. Overlays add high bits to it.
 */
function isRecordedFile(wanted: Wanted, path: string, recordedAt: number): boolean {
  try {
    const { ino, mtimeMs } = builtin('fs').statSync(path, { bigint: true });
    const isSame = wanted.inode
      ? BigInt.asUintN(32, ino ^ wanted.inode) === 0n
      : isRecordedMachine(wanted);
    return isSame && mtimeMs <= recordedAt;
  } catch {
    return false;
  }
}

/** This machine's own files, of which only those are given that can be told to be the right ones. */
export function* placesOnHost(wanted: () => Wanted, recordedAt: number): Generator<string> {
  const first = wanted();
  const home = process.env.HOME ?? process.env.USERPROFILE;
  const cache = process.env.PERF_BUILDID_DIR ?? (home && under(home, '.debug'));
  if (cache) yield* inBuildIdCache(cache, first);
  if (process.platform !== 'linux') return;
  if (first.kind === 'jit') {
    if (isRecordedMachine(first)) yield first.path;
    return;
  }
  if (first.kind === 'kernel') {
    if (isRunningKernel(first)) yield RUNNING_KALLSYMS;
    if (first.buildId) yield* kernelImages('/', first);
  } else if (first.path.startsWith('/') && !wanted().hasImage) {
    const path = under('/', livingPath(first));
    if (first.buildId || isRecordedFile(first, path, recordedAt)) yield path;
  }
  const last = wanted();
  yield* debugFiles('/', last);
  if (home && last.buildId)
    yield under(home, '.cache/debuginfod_client', last.buildId, 'debuginfo');
}
