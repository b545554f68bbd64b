// The program of a worker thread. It runs ahead of the first thread, and does the stripes that it
// claims. The build makes it the text 'generated:worker'.
import { TraceError } from '../../base/error.js';
import { attempt, builtin, readFully, temporaryFile } from '../../sources/node.js';
import type { Scratch, SyncSource } from '../../sources/source.js';
import { instantiate } from '../instance.js';
import { answered, type Pointer, setInput } from '../module.js';
import { type Host, type Sharer, Task } from '../run.js';
import type { Shift, StripeBindings, WorkerData } from './bindings.js';
import { Board, copyInto, State } from './board.js';

const { parentPort, workerData } = builtin('worker_threads');
const { module, ...shared } = workerData as WorkerData;
const board = new Board(shared.board);
const core = instantiate(module) as StripeBindings;

/** Thrown when the copy of the core can do no more. */
const SHIFT_ENDS = Symbol('the shift ends');

/** The errors that are not about the recording or the query. The first thread meets any other. */
const FAILURES = ['io', 'out-of-memory', 'internal'];

/** The first thread's work, where a stripe that it passes over counts 1 and one that it does 4. */
const OWN_STRIPE_COST = 4;
const SAFE_LEAD = 6;
/** In milliseconds. A worker misses the end of a shift if that comes just before it sleeps. */
const LONGEST_SLEEP = 250;

function sourceOf(descriptor: number): SyncSource {
  const fs = builtin('fs');
  return {
    size: Infinity,
    readInto: (into: Uint8Array, offset: number): number =>
      attempt('read the recording', (): number => readFully(fs, descriptor, into, offset)),
  };
}

/** What was spilled before the copy was made is in the first thread's file. */
function spillOf({ spill }: Shift): Scratch & SyncSource {
  let own: (Scratch & SyncSource) | undefined;
  return {
    size: Infinity,
    write(bytes: Uint8Array, offset: number): void {
      own ??= temporaryFile();
      own.write(bytes, offset);
    },
    readInto: (into: Uint8Array, offset: number): number =>
      (spill && offset < spill.size ? sourceOf(spill.descriptor) : own)?.readInto(into, offset) ??
      0,
    close: (): void => own?.close?.(),
  };
}

function endShift(): never {
  throw SHIFT_ENDS;
}

/** Whether the first thread has enough to do, before it needs this stripe, not to wait for it. */
function isFarAhead(stripe: number): boolean {
  let lead = 0;
  for (let before = stripe - 1; before > board.position && lead < SAFE_LEAD; before--) {
    lead += board.stateOf(before) === State.free ? OWN_STRIPE_COST : 1;
  }
  return lead >= SAFE_LEAD;
}

class Claimer implements Sharer {
  readonly #shift: Shift;
  #next: number;
  #claimed: number | undefined;

  constructor(shift: Shift) {
    this.#shift = shift;
    this.#next = shift.stripe;
  }

  between(): 'wait' | 'go' {
    const { number, job, takesAll } = this.#shift;
    if (this.#claimed !== undefined) {
      const notes = core.giveNotes(job);
      this.keep(notes === undefined ? endShift() : answered(notes));
      board.set(this.#claimed, State.done);
      this.#claimed = undefined;
    }
    if (!board.isShift(number)) endShift();
    const stripe = this.#next;
    const state = board.stateOf(stripe);
    if (state < 0) {
      board.awaitChange(stripe, state, LONGEST_SLEEP);
      return 'wait';
    }
    this.#next++;
    if ((takesAll || isFarAhead(stripe)) && board.claim(stripe)) {
      this.#claimed = stripe;
    } else {
      setInput(core, new Uint8Array());
      core.passOver(job);
    }
    return 'go';
  }

  keep(piece: Uint8Array): void {
    if (!board.add(this.#claimed as number, piece)) endShift();
  }

  close(): void {}

  giveBack(): void {
    if (this.#claimed !== undefined) board.set(this.#claimed, State.givenBack);
  }
}

function work(shift: Shift, claimer: Claimer, spill: Scratch): void {
  copyInto(answered(core.memoryView(shift.memory.length)), shift.memory);
  core.becomeWorker(shift.job);
  const host: Host = {
    core,
    // Nothing in the copy needs freeing.
    isClosed: true,
    signal: undefined,
    paused: new Set(),
    unlessClosed: endShift,
    kept: endShift,
    newSpill: (): Scratch => spill,
    release(): void {},
    seekSymbols: endShift,
  };
  while (claimer.between() === 'wait');
  const task = new Task(host, {
    start: (): Pointer => shift.job,
    parts: shift.descriptors.map(sourceOf),
    isRepeatable: false,
    newSharer: (): Sharer => claimer,
  });
  for (let output = task.nextSync(); output; output = task.nextSync()) claimer.keep(output);
}

parentPort?.on('message', (shift: Shift): void => {
  const claimer = new Claimer(shift);
  const spill = spillOf(shift);
  board.countWorkers(1);
  try {
    if (board.isShift(shift.number)) work(shift, claimer, spill);
  } catch (error) {
    // Once the shift has ended, its files may be closed.
    const isExpected =
      error === SHIFT_ENDS ||
      (error instanceof TraceError &&
        !(FAILURES.includes(error.code) && board.isShift(shift.number)));
    if (!isExpected) board.fail(error instanceof Error ? error.message : String(error));
  } finally {
    claimer.giveBack();
    spill.close?.();
    board.countWorkers(-1);
  }
});
