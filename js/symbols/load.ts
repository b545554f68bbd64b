// Hands one file of symbols to the core.

import { type ByteSource, isSync, type SyncSource } from '../sources/source.js';
import { Purpose } from '../wasm/constants.js';
import { parseDocument } from '../wasm/document.js';
import type { Core, Pointer } from '../wasm/module.js';
import type { Session, Start, TaskOptions } from '../wasm/session.js';
import { fileOf, type HostFacts, hostFacts, type Origin, originOf, type Route } from './host.js';
import { keptFiles } from './kept-files.js';
import { lasting, type Ranges } from './lasting.js';

/** What became of one file or folder of symbols. */
export interface AddedSymbols {
  /** Its path or name; empty for bare bytes. */
  readonly name: string;
  /** Absent when it is of no known kind. A folder is searched later, as stacks need it. */
  readonly kind?: 'elf' | 'kallsyms' | 'perf-map' | 'jitdump' | 'extract' | 'folder';
  /** How many symbols it has. */
  readonly symbols: number;
  /** The recorded paths that it serves, among those that have been read so far. */
  readonly binaries: readonly string[];
  /** Why it is of no use. */
  readonly refusal?: string;
}

/** What the loading task outputs. */
interface Outcome extends Partial<AddedSymbols> {
  readonly needsSurvey?: true;
  readonly buildId?: string;
  /** The parts of the file that the core may read again. */
  readonly ranges?: Ranges;
}

/** @internal */
export interface SymbolBindings extends Core {
  takesSymbols(trace: Pointer): boolean;
  describeHost(trace: Pointer, facts: HostFacts): void;
  symbolsLoad(trace: Pointer, name: string, size: number, origin: Origin, purpose: number): Pointer;
  symbolsSurvey(trace: Pointer): Pointer;
}

/** A task for the caller to run. The caller answers with its output. */
type Request = readonly [start: Start<SymbolBindings>, options: TaskOptions];

function request(
  name: string,
  source: ByteSource,
  route: Route,
  purpose: number,
  handle: number,
): Request {
  const start = (core: SymbolBindings, trace: Pointer): Pointer =>
    core.symbolsLoad(trace, name, source.size ?? 0, originOf(source, route, handle), purpose);
  return [start, { parts: [source] }];
}

/** The tasks of one loading. A file with no build id is judged by a look ahead at the recording. */
function* loading(
  session: Session,
  name: string,
  source: ByteSource,
  route: Route,
  handle: number,
  canSurvey: boolean,
): Generator<Request, Outcome, Uint8Array> {
  const { parts } = session;
  // A search has described the host as it began.
  if (fileOf(source) && !route.isSought) {
    (session.core as SymbolBindings).describeHost(session.pointer, hostFacts(parts[0]));
  }
  const purpose = canSurvey ? Purpose.afterSurvey : Purpose.now;
  const outcome = parseDocument<Outcome>(yield request(name, source, route, purpose, handle));
  if (!outcome.needsSurvey) return outcome;
  yield [(core: SymbolBindings, trace: Pointer): Pointer => core.symbolsSurvey(trace), { parts }];
  return yield* loading(session, name, source, route, handle, false);
}

/** @internal */
export function added(name: string, { ranges: _, ...outcome }: Outcome): AddedSymbols {
  return { name, symbols: 0, binaries: [], ...outcome };
}

/** @internal */
export async function loadSymbols(
  session: Session,
  name: string,
  source: ByteSource,
  route: Route,
): Promise<AddedSymbols> {
  const handle = keptFiles(session).newHandle();
  const steps = loading(session, name, source, route, handle, session.parts[0].size !== undefined);
  let step = steps.next();
  while (!step.done) step = steps.next(await session.bytes(...step.value));
  const { ranges } = step.value;
  if (ranges?.length) keptFiles(session).keep(handle, await lasting(source, ranges));
  return added(name, step.value);
}

/** Gives the task's first output. */
function runSync(session: Session, [start, options]: Request): Uint8Array {
  const task = session.task(start, options);
  const output = task.nextSync()?.slice();
  task.free();
  return output ?? new Uint8Array();
}

/** @internal For the search, which runs in the middle of a loop that may not wait. */
export function loadSymbolsSync(
  session: Session,
  name: string,
  source: SyncSource,
  route: Route,
): void {
  const handle = keptFiles(session).newHandle();
  const steps = loading(session, name, source, route, handle, session.parts.every(isSync));
  let step = steps.next();
  while (!step.done) step = steps.next(runSync(session, step.value));
  if (step.value.ranges?.length) keptFiles(session).keep(handle, source);
}

/** @internal Tells the search the build id of an ELF file, and gives it in hex. */
export function identify(session: Session, source: SyncSource, route: Route): string | undefined {
  const output = runSync(session, request('', source, route, Purpose.buildId, 0));
  return parseDocument<Outcome>(output).buildId;
}
