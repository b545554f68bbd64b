// Frees what tasks hold in the core, for loops that neither finish nor call `return()`.
import type { Scratch } from '../sources/source.js';
import type { Pointer } from './module.js';
import type { Host, Sharer } from './run.js';

/** A task's resources. They are a separate object so that they can be freed once the task is gone. */
export interface Held {
  readonly host: Host;
  /** 0 when the task has ended, or was dropped. */
  pointer: Pointer;
  spill?: Scratch | undefined;
  sharer?: Sharer | undefined;
  /** The size of all the outputs that the task has given. */
  bytesGiven: number;
  /** It was freed to make room, and has to start again if its loop goes on. */
  isDropped: boolean;
}

export function release(held: Held): void {
  const { host, pointer, spill } = held;
  held.sharer?.close();
  if (pointer && !host.isClosed) {
    host.core.freeTask(pointer);
    if (spill) host.release(spill);
  }
  host.paused.delete(held);
  held.pointer = 0;
  held.spill = held.sharer = undefined;
  held.isDropped = false;
}

export const abandoned = new FinalizationRegistry<Held>(release);

/** A pass holds up to about 8 MB of records while it puts them in order. */
const MOST_PAUSED = 4;

/**
 * The garbage collector does not see the core's memory, and runs no finalizer during synchronous
 * code. So if many tasks are paused, a new task drops the one that has the least to read again.
 */
export function makeRoom(paused: ReadonlySet<Held>): void {
  while (paused.size >= MOST_PAUSED) {
    const cheapest = [...paused].reduce(
      (least: Held, held: Held): Held => (held.bytesGiven < least.bytesGiven ? held : least),
    );
    release(cheapest);
    cheapest.isDropped = true;
  }
}
