import { refuse, TraceError, type TraceWarning, throwIfAborted } from '../base/error.js';
import type { ClockDocument } from '../events/clock.js';
import { omitInlines } from '../query/query.js';
import { builtin, hasFileSystem } from '../sources/node.js';
import { partNumber } from '../sources/parts.js';
import { type Part, partsOf, type Source } from '../sources/resolve.js';
import { type ByteSource, isSync } from '../sources/source.js';
import { store } from '../sources/store.js';
import { StreamSource } from '../sources/stream.js';
import { Debuginfod } from '../symbols/debuginfod.js';
import { addSymbols, type SymbolFiles, seekSymbols } from '../symbols/index.js';
import { isOrdinaryFile } from '../symbols/search.js';
import { gunzipped } from '../wasm/gunzip.js';
import { allocated, type Core, newCore, type Pointer, setInput } from '../wasm/module.js';
import type { RunOptions } from '../wasm/run.js';
import { Session } from '../wasm/session.js';
import { checkJobs, useThreads } from '../wasm/threads/crew.js';
import { type ClockOption, checkedClock } from './clock-option.js';
import type { Formats } from './format-donors.js';
import { Trace, warningsOf } from './trace.js';

/** `signal` and `onProgress` hold for the opening, and for every loop over the trace. */
export interface OpenOptions extends RunOptions {
  /** Tracepoint formats, for a recording that lost its own. */
  readonly formats?: Formats | undefined;
  /** Supplies or overrides the wall-clock offset. */
  readonly clock?: ClockOption | undefined;
  /** Binaries, kallsyms, perf maps or folders of them, beyond what Node finds by itself. */
  readonly symbols?: SymbolFiles | undefined;
  /** With `false`, Node looks for symbols only in the folders among `symbols`. */
  readonly findSymbols?: boolean | undefined;
  /** The URLs of debuginfod servers, from which Node downloads the files that it does not find. */
  readonly debuginfod?: string | URL | Iterable<string | URL> | undefined;
  /** With `false`, stacks have no frames for inlined calls. */
  readonly inline?: boolean | undefined;
  /**
   * Whether to build `fields` objects with `new Function`, which is about twice as fast. It is on
   * in Node, and off in browsers, where a Content Security Policy may forbid it.
   */
  readonly generateCode?: boolean | undefined;
  /**
   * In Node, how many threads may share a pass over a file, from 1 to 64. The results are the same.
   * By default a long pass takes up to 8, and a short one takes 1.
   */
  readonly jobs?: number | undefined;
}

const OPTIONS = [
  'signal',
  'onProgress',
  'formats',
  'clock',
  'symbols',
  'findSymbols',
  'debuginfod',
  'inline',
  'generateCode',
  'jobs',
];

interface OpenBindings extends Core {
  traceNew(partCount: number, size: number, isSeekable: boolean): Pointer;
  setQuickToRead(trace: Pointer, isQuick: boolean): void;
  traceFree(trace: Pointer): void;
  openTask(trace: Pointer): Pointer;
  /** Reads the numbers of the parts from the input. */
  checkParts(trace: Pointer): void;
  setClockId(trace: Pointer, id: number): void;
  setClockReadings(trace: Pointer, wallReading: bigint, clockReading: bigint): void;
}

/**
 * Opens a new `pd_trace` over `parts`. It does not throw for the one failure that the caller can
 * recover from.
 */
async function readHeader(
  session: Session,
  parts: readonly ByteSource[],
  mendable?: string,
): Promise<boolean> {
  const core = session.core as OpenBindings;
  const { size } = parts[0];
  core.traceFree(session.pointer);
  session.parts = parts;
  session.pointer = allocated(core.traceNew(parts.length, size ?? 0, size !== undefined));
  core.setQuickToRead(session.pointer, parts.every(isSync));
  try {
    await session.bytes((_: Core, trace: Pointer): Pointer => core.openTask(trace), { parts });
    return true;
  } catch (error) {
    if (error instanceof TraceError && error.code === mendable) return false;
    throw error;
  }
}

async function readRecording(session: Session, files: Part[], options: RunOptions): Promise<void> {
  session.partNames = files.map((file: Part): string => file.name);
  const parts = files.map((file: Part): ByteSource => session.own(file.open()));
  const [given] = parts;
  let first = given;
  const attempt = (): Promise<boolean> => {
    if (first instanceof StreamSource) session.stream = first;
    return readHeader(session, parts.with(0, first), 'needs-seeking');
  };
  const isOpen = await attempt().catch(async (error: unknown): Promise<boolean> => {
    if (!(error instanceof TraceError) || error.code !== 'gzip') throw error;
    if (given instanceof StreamSource) given.rewind();
    first = session.own(gunzipped(given, { warnings: session.inputWarnings }));
    // Only what turns out to be a recording is inflated whole.
    return (await attempt()) && given.size === undefined;
  });
  if (isOpen) return;
  const copy = await store(session, first as StreamSource, isSync(given), options);
  await readHeader(session, parts.with(0, copy));
}

/** Adds what perf keeps beside `data`: the samples of --threads, and the kallsyms of --kcore. */
async function readFolder(session: Session, folder: string, options: RunOptions): Promise<void> {
  const isMissingParts = ({ code }: TraceWarning): boolean => code === 'missing-parts';
  if (warningsOf(session).some(isMissingParts)) {
    await readRecording(session, await partsOf(folder, options.signal), options);
  }
  const kallsyms = builtin('path').join(folder, 'kcore_dir', 'kallsyms');
  if (isOrdinaryFile(kallsyms)) await addSymbols(session, kallsyms);
}

/** Has the core warn of the files that a `--threads` folder lacks. */
function checkParts({ core, pointer, partNames }: Session): void {
  const numbers = Uint32Array.from(partNames.slice(1), (name: string): number =>
    Math.min(partNumber(name), 2 ** 32 - 1),
  );
  setInput(core, new Uint8Array(numbers.buffer));
  (core as OpenBindings).checkParts(pointer);
}

function setClock(
  { core, pointer }: Session,
  { id, wallReading, clockReading }: ClockDocument,
): void {
  const bindings = core as OpenBindings;
  if (id !== undefined) bindings.setClockId(pointer, id);
  if (wallReading !== undefined)
    bindings.setClockReadings(pointer, wallReading, clockReading ?? 0n);
}

function checkOptions(options: OpenOptions): void {
  if (typeof options !== 'object' || options === null) refuse('options', 'an object', options);
  const unknown = Object.keys(options).find((key: string): boolean => !OPTIONS.includes(key));
  if (unknown) refuse('An option', `one of ${OPTIONS.join(', ')}`, unknown);
}

/**
 * Opens a perf.data recording or a Mono profiler log. It reads only as far as the file needs to
 * describe itself, and rejects with a {@link TraceError} when nothing can be read from it.
 */
export async function open(source: Source, options: OpenOptions = {}): Promise<Trace> {
  checkOptions(options);
  checkJobs('jobs', options.jobs);
  throwIfAborted(options.signal);
  const clock = options.clock === undefined ? {} : checkedClock(options.clock);
  const session = new Session(await newCore(), options);
  try {
    session.generatesCode = options.generateCode ?? hasFileSystem();
    session.wantsInlines = options.inline ?? true;
    const debuginfod = new Debuginfod(options.debuginfod ?? [], session.inputWarnings);
    const parts = await partsOf(source, options.signal);
    await readRecording(session, parts, options);
    const [{ folder }] = parts;
    if (folder !== undefined) await readFolder(session, folder, options);
    checkParts(session);
    useThreads(session, options);
    if (!session.wantsInlines) omitInlines(session);
    setClock(session, clock);
    if (options.formats !== undefined) {
      await (await import('./format-donors.js')).addFormats(session, options.formats);
    }
    session.seekSymbols = (newSignal?: () => AbortSignal): Promise<void> | undefined =>
      seekSymbols(session, options.findSymbols ?? true, debuginfod, newSignal);
    if (options.symbols !== undefined) await addSymbols(session, options.symbols);
    return new Trace(session);
  } catch (error) {
    session.close();
    throw error;
  }
}
