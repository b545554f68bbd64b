import { type Answer, answered, type Core, type Pointer, setInput } from '../wasm/module.js';
import type { Session } from '../wasm/session.js';
import { ValueTape } from '../wasm/values.js';
import type { RowAnswers, RowValues } from './read-ahead.js';
import { textOf } from './restored.js';
import type { Rows } from './rows.js';

interface TextBindings extends Core {
  /** Reads rows from the input buffer. */
  rowTexts(trace: Pointer): Answer;
}

export const rowTexts: RowAnswers<string> = {
  // Rendering one text alone costs about as much as rendering six in a batch.
  longestStep: 12,
  one: (session: Session, rows: Rows, row: number): string =>
    textOf(session, rows.record(row), rows.key(row)),
  many(session: Session, rows: Rows, first: number): RowValues<string> {
    const core = session.core as TextBindings;
    setInput(core, rows.bytesOf(first, rows.end));
    const tape = new ValueTape(answered(core.rowTexts(session.pointer)));
    return { length: tape.length, at: (index: number): string => tape.text(index) };
  },
};
