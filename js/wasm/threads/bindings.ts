import type { Answer, Core, Pointer } from '../module.js';

/** The calls of core/job/stripes.h. */
export interface StripeBindings extends Core {
  /** The first `size` bytes of the core's memory. With 0, all that is in use. */
  memoryView(size: number): Answer;
  setStripeSize(trace: Pointer, size: number): void;
  stripeSize(job: Pointer): number;
  jobVersion(job: Pointer): bigint;
  /** Reads the notes from the input. */
  passOver(job: Pointer): void;
  becomeWorker(job: Pointer): void;
  /** `undefined` if the stripe is of no use. */
  giveNotes(job: Pointer): Answer | undefined;
}

/** What a worker starts with. */
export interface WorkerData {
  readonly module: WebAssembly.Module;
  readonly board: SharedArrayBuffer;
}

/** A copy of the first thread's core, between two stripes. A worker goes on from there. */
export interface Shift {
  readonly number: number;
  readonly memory: Uint8Array;
  readonly job: Pointer;
  /** The stripe that comes next. */
  readonly stripe: number;
  /** The file descriptors of the recording's parts. */
  readonly descriptors: readonly number[];
  /** The temporary file of the pass, as far as it has been written. */
  readonly spill: { readonly descriptor: number; readonly size: number } | undefined;
  /** Whether the first thread waits for the workers to do every stripe that they can. */
  readonly takesAll: boolean;
}
