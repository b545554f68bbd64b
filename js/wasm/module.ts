import { outOfMemory, TraceError } from '../base/error.js';
import { instantiate } from './instance.js';
import { loadCore } from './load.js';
import { nodeVersionFault } from './node-version.js';

/** A C pointer; 0 is NULL. */
export type Pointer = number;

/** A view of the core's memory that is valid until the next call; `null` when memory ran out. */
export type Answer = Uint8Array | null;

/**
 * One instance of the core. Each feature declares its own bindings, as an interface that extends
 * this one.
 */
export interface Core {
  readonly module: WebAssembly.Module;
  reserveInput(size: number): Answer;
  stepTask(task: Pointer): number;
  stopAtStripes(task: Pointer): void;
  freeTask(task: Pointer): void;
  requestPart(task: Pointer): number;
  requestOffset(task: Pointer): number;
  requestData(task: Pointer): Uint8Array;
  setReceived(task: Pointer, size: number): void;
  taskOutput(task: Pointer): Uint8Array;
  taskError(task: Pointer): Answer;
}

/** A `pd_trace` in its instance of the core, such as a Session. */
export interface TraceHandle {
  readonly core: Core;
  readonly pointer: Pointer;
  readonly isClosed?: boolean;
  /** Whether the readers of its fields may be generated code. */
  readonly generatesCode?: boolean;
}

/** A new instance, with memory of its own. */
export async function newCore<Bindings extends Core>(): Promise<Bindings> {
  const fault = nodeVersionFault();
  if (fault) throw new TraceError('no-core', fault);
  try {
    return instantiate(await loadCore()) as Bindings;
  } catch (cause) {
    if (cause instanceof RangeError) throw outOfMemory();
    throw new TraceError('no-core', `Cannot load the WebAssembly core: ${cause}`, undefined, {
      cause,
    });
  }
}

export function answered(answer: Answer): Uint8Array {
  if (!answer) throw outOfMemory();
  return answer;
}

export function allocated(pointer: Pointer): Pointer {
  if (!pointer) throw outOfMemory();
  return pointer;
}

/** Copies bytes to where the bindings' `input_bytes()` finds them. */
export function setInput(core: Core, bytes: Uint8Array): void {
  answered(core.reserveInput(bytes.length)).set(bytes);
}
