import { type Answer, answered, type Core, type Pointer } from '../wasm/module.js';
import type { Session } from '../wasm/session.js';
import { ValueTape } from '../wasm/values.js';
import { textOf } from './restored.js';
import type { Rows } from './rows.js';

interface TextBindings extends Core {
  /** Reads the input that core/output/host/one_event.h describes. */
  eventTexts(trace: Pointer, count: number): Answer;
}

/** Rendering one text alone costs about as much as rendering six in a batch. */
const READS_BEFORE_RENDERING_AHEAD = 12;

/** The texts of one batch of rows. A loop that reads many has the rest rendered in one call. */
export class RowTexts {
  readonly #batch: Rows;
  readonly #session: Session;
  #reads = 0;
  #rows: number[] = [];
  #next = 0;
  #texts: ValueTape | undefined;
  #symbolRevision = 0;

  constructor(batch: Rows, session: Session) {
    this.#batch = batch;
    this.#session = session;
  }

  at(row: number): string {
    const session = this.#session;
    if (session.isClosed || session.symbolRevision !== this.#symbolRevision)
      this.#texts = undefined;
    if (++this.#reads === READS_BEFORE_RENDERING_AHEAD) this.#renderFrom(row);
    if (this.#texts) {
      const index = this.#rows[this.#next] === row ? this.#next : this.#rows.indexOf(row);
      this.#next = index + 1;
      if (index >= 0 && index < this.#texts.length) return this.#texts.text(index);
    }
    return textOf(session, this.#batch.record(row), this.#batch.key(row));
  }

  #renderFrom(first: number): void {
    const batch = this.#batch;
    const places: number[] = [];
    for (let row = first; row < batch.end; row = batch.after(row)) {
      this.#rows.push(row);
      places.push(
        8 * (row + batch.places(row).time),
        batch.recordStart(row),
        batch.recordSize(row),
      );
    }
    const core = this.#session.core as TextBindings;
    const rows = new Uint8Array(batch.buffer, 0, 8 * batch.end);
    const input = answered(core.reserveInput(4 * places.length + rows.length));
    input.set(new Uint8Array(new Uint32Array(places).buffer));
    input.set(rows, 4 * places.length);
    this.#texts = new ValueTape(
      answered(core.eventTexts(this.#session.pointer, this.#rows.length)),
    );
    this.#symbolRevision = this.#session.symbolRevision;
  }
}
