import type { Session } from '../wasm/session.js';
import type { Rows } from './rows.js';

export interface RowValues<T> {
  readonly length: number;
  at(index: number): T | undefined;
}

/** One kind of value that the core works out from an event's row. */
export interface RowAnswers<T> {
  /** The reads of a loop count as dense while each is within this many rows of the last. */
  readonly longestStep: number;
  one(session: Session, rows: Rows, row: number): T;
  /** The values of the rows from `first` on, by their count from it. It may stop early. */
  many(session: Session, rows: Rows, first: number): RowValues<T>;
}

const READS_BEFORE_WORKING_AHEAD = 12;

/** The values of one batch. After a few dense reads, the rest are worked out in one call. */
export class ReadAhead<T> {
  readonly #rows: Rows;
  readonly #answers: RowAnswers<T>;
  #denseReads = 0;
  #ahead: RowValues<T> | undefined;
  #symbolRevision = 0;
  /** The row that was read last, and its place among those of `#ahead`. */
  #row = 0;
  #index = 0;

  constructor(rows: Rows, answers: RowAnswers<T>) {
    this.#rows = rows;
    this.#answers = answers;
  }

  at(row: number): T {
    const rows = this.#rows;
    const { session } = rows.catalog;
    const ahead = this.#ahead;
    if (ahead && row >= this.#row && session.symbolRevision === this.#symbolRevision) {
      this.#index += this.#stepTo(row, rows.end);
      if (this.#index < ahead.length && !session.isClosed) return ahead.at(this.#index) as T;
    }
    return this.#ask(session, row);
  }

  /** Moves to `row`, and gives the number of rows passed; -1 if that is more than `most`. */
  #stepTo(row: number, most: number): number {
    let at = this.#row;
    let steps = 0;
    for (; at < row && steps < most; steps++) at = this.#rows.after(at);
    this.#row = row;
    return at === row ? steps : -1;
  }

  #ask(session: Session, row: number): T {
    const isDense = this.#row !== 0 && this.#stepTo(row, this.#answers.longestStep) > 0;
    this.#denseReads = isDense ? this.#denseReads + 1 : 1;
    this.#row = row;
    this.#ahead = undefined;
    if (this.#denseReads >= READS_BEFORE_WORKING_AHEAD) {
      const ahead = this.#answers.many(session, this.#rows, row);
      [this.#ahead, this.#index, this.#symbolRevision] = [ahead, 0, session.symbolRevision];
      if (ahead.length > 0) return ahead.at(0) as T;
    }
    return this.#answers.one(session, this.#rows, row);
  }
}
