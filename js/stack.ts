import {
  type Answer,
  allocated,
  answered,
  type Core,
  type Pointer,
  setInput,
} from './core/module.js';
import type { Session } from './core/session.js';
import { type Frame, FrameTable } from './symbols/frames.js';

export type { Frame };

interface StackBindings extends Core {
  framesNew(): Pointer;
  framesFree(frames: Pointer): void;
  /** Reads the input. Gives each frame's 32-bit number, or `false` when it wants symbols. */
  eventStack(trace: Pointer, frames: Pointer, time: bigint): Answer | false;
}

/** A table with more is dropped, so that memory does not follow the recording's length. */
const MOST_FRAMES = 1 << 18;

const tables = new WeakMap<Session, FrameTable>();

function tableOf(session: Session, core: StackBindings): FrameTable {
  const known = tables.get(session);
  if (known && known.frames.length <= MOST_FRAMES) return known;
  const table = new FrameTable(allocated(core.framesNew()));
  if (known) core.framesFree(known.pointer);
  tables.set(session, table);
  return table;
}

/** @internal The innermost frame first; `undefined` when the event has no address at all. */
export function stackOf(
  session: Session,
  record: Uint8Array,
  time: bigint | undefined,
): readonly Frame[] | undefined {
  const core = session.core as StackBindings;
  const table = tableOf(session, core);
  setInput(core, record);
  const answer = core.eventStack(session.pointer, table.pointer, time ?? 0n);
  if (answer === false) {
    session.seekSymbols();
    return stackOf(session, record, time);
  }
  let numbers = answered(answer);
  if (numbers.length === 0) return undefined;
  const stack = new Array<Frame>(numbers.length >> 2);
  for (let at = 0; at < numbers.length; at += 4) {
    const number =
      numbers[at] | (numbers[at + 1] << 8) | (numbers[at + 2] << 16) | (numbers[at + 3] << 24);
    if (number >= table.frames.length) {
      numbers = numbers.slice();
      table.update(core);
    }
    stack[at >> 2] = table.frames[number];
  }
  return stack;
}
