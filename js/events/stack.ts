import { outOfMemory } from '../base/error.js';
import { Step } from '../wasm/constants.js';
import { type Answer, allocated, answered, type Core, type Pointer } from '../wasm/module.js';
import type { Session } from '../wasm/session.js';
import { type Frame, FrameTable } from './frames.js';
import type { RowAnswers, RowValues } from './read-ahead.js';
import type { Rows } from './rows.js';

export type { Frame };

type Stack = readonly Frame[] | undefined;

interface StackBindings extends Core {
  /** Makes a `pd_row_stacks`. */
  stacksNew(wantsInlines: boolean): Pointer;
  stacksFree(stacks: Pointer): void;
  /** The window, with room for more than `size` bytes. It stays where it is until more is needed. */
  stackWindow(stacks: Pointer, size: number): Answer;
  /**
   * Resolves the rows that are the first `size` bytes of the window, or with 0 goes on with the
   * last. Returns the window's size, or else a step with its sign changed.
   */
  resolveStacks(trace: Pointer, stacks: Pointer, size: number): number;
}

/** Larger tables are dropped, so that memory does not grow with the recording's length. */
const MOST_FRAMES = 1 << 18;
const MOST_FRAMES_IN_STACKS = 1 << 21;

class StackTable {
  readonly frames: FrameTable;
  readonly #stacks: Stack[] = [undefined];
  #framesInStacks = 0;
  /** Two views of the window. They become empty when the core's memory grows. */
  #bytes: Uint8Array = new Uint8Array(0);
  #words: Int32Array = new Int32Array(0);
  /** Set while the core may have numbered stacks that have not been taken. */
  #isBehind = false;

  constructor(core: StackBindings, wantsInlines: boolean) {
    this.frames = new FrameTable(allocated(core.stacksNew(wantsInlines)));
  }

  get isSpent(): boolean {
    return (
      this.#isBehind ||
      this.frames.frames.length > MOST_FRAMES ||
      this.#framesInStacks > MOST_FRAMES_IN_STACKS
    );
  }

  read(session: Session, rows: Uint8Array): Stack[] {
    const core = session.core as StackBindings;
    const { pointer } = this.frames;
    this.#isBehind = true;
    this.#viewWindow(core, rows.length);
    this.#bytes.set(rows);
    let size = core.resolveStacks(session.pointer, pointer, rows.length);
    for (; size === -Step.needSymbols; size = core.resolveStacks(session.pointer, pointer, 0)) {
      session.seekSymbols();
    }
    if (size < 0) throw outOfMemory();
    const stacks: Stack[] = [];
    this.#viewWindow(core, size);
    for (let at = rows.length >> 2; at < size >> 2; ) {
      const number = this.#words[at++];
      if (number === this.#stacks.length) at = this.#addStack(core, at, size);
      stacks.push(this.#stacks[number]);
    }
    this.#isBehind = false;
    return stacks;
  }

  /** Takes a new stack from the window, and gives the word after it. */
  #addStack(core: StackBindings, start: number, windowSize: number): number {
    const { frames } = this.frames;
    const stack = new Array<Frame>(this.#words[start]);
    for (let i = 0; i < stack.length; i++) {
      const number = this.#words[start + 1 + i];
      if (number >= frames.length) {
        this.frames.update(core);
        this.#viewWindow(core, windowSize);
      }
      stack[i] = frames[number];
    }
    this.#stacks.push(Object.freeze(stack));
    this.#framesInStacks += stack.length;
    return start + 1 + stack.length;
  }

  #viewWindow(core: StackBindings, size: number): void {
    if (size < this.#bytes.length) return;
    this.#bytes = answered(core.stackWindow(this.frames.pointer, size));
    const { buffer, byteOffset, length } = this.#bytes;
    this.#words = new Int32Array(buffer, byteOffset, length >> 2);
  }
}

const tables = new WeakMap<Session, StackTable>();

function stacksOf(session: Session, rows: Uint8Array): Stack[] {
  const core = session.core as StackBindings;
  let table = tables.get(session);
  if (!table || table.isSpent) {
    const spent = table;
    table = new StackTable(core, session.wantsInlines);
    tables.set(session, table);
    if (spent) core.stacksFree(spent.frames.pointer);
  }
  return table.read(session, rows);
}

/** @internal A stack is `undefined` when the event has no address at all. */
export const rowStacks: RowAnswers<Stack> = {
  // A loop that skips events must not have their binaries loaded, or their frames counted.
  longestStep: 1,
  one: (session: Session, rows: Rows, row: number): Stack =>
    stacksOf(session, rows.bytesOf(row, rows.after(row)))[0],
  many: (session: Session, rows: Rows, first: number): RowValues<Stack> =>
    stacksOf(session, rows.bytesOf(first, rows.end)),
};
