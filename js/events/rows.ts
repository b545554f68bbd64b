import { Has, HeadingWord, Slot, Word } from '../wasm/constants.js';
import { type Fields, ValueTape } from '../wasm/values.js';
import { ReadAhead } from './read-ahead.js';
import { notSelected, type Selection } from './selection.js';
import { type Catalog, HEAD_PLACES, type RowPlaces, type Shape } from './shapes.js';
import { type Frame, rowStacks } from './stack.js';
import { rowTexts } from './texts.js';

/** One output of core/output/host/batch.c. A row is known by its first slot. */
export class Rows extends ValueTape {
  readonly catalog: Catalog;
  readonly selection: Selection | undefined;
  /** The catalog's own arrays, which have all that these rows refer to. */
  readonly shapes: readonly Shape[];
  readonly names: readonly (string | undefined)[];
  /** The slot after the last row. The decoded values start there. */
  readonly end: number;
  /** The next row to become an event. */
  next: number = Slot.firstRow;
  #texts: ReadAhead<string> | undefined;
  #stacks: ReadAhead<readonly Frame[] | undefined> | undefined;

  constructor(output: Uint8Array, catalog: Catalog, selection?: Selection) {
    super(output);
    this.catalog = catalog;
    this.selection = selection;
    this.shapes = catalog.shapes as Shape[];
    this.names = catalog.namesUpTo(this.i32[HeadingWord.nameCount]);
    this.end = this.i32[HeadingWord.valuesSlot];
    catalog.refreshClock();
    if (!this.i32[HeadingWord.hasNewShapes]) return;
    for (let row = this.next; row < this.end; row = this.after(row)) {
      catalog.shape(this.word(row, Word.shape));
    }
  }

  word(row: number, word: number): number {
    return this.i32[2 * row + word];
  }

  has(row: number, flag: Has): boolean {
    return (this.i32[2 * row + Word.flags] & flag) !== 0;
  }

  after(row: number): number {
    const flags = this.word(row, Word.flags);
    return row + (flags & Has.parts ? this.word(row, Word.slotCount) : flags >>> 16);
  }

  shape(row: number): Shape {
    return this.shapes[this.i32[2 * row + Word.shape]];
  }

  places(row: number): RowPlaces {
    return this.has(row, Has.head) ? HEAD_PLACES : this.shape(row).rowPlaces;
  }

  /** Throws if the query's `select` has left out any of `parts`, which `member` is made from. */
  require(parts: number, member: string, selectedAs: string = member): void {
    if (this.selection !== undefined && this.selection.leftOut & parts) {
      throw notSelected(member, `$${selectedAs}`);
    }
  }

  optional(row: number, flag: Has, slot: number): bigint | undefined {
    return this.has(row, flag) ? this.u64[row + slot] : undefined;
  }

  /**
   * The time at which the row's thread name and mappings are looked up. A row has it even with no
   * time of its own.
   */
  key(row: number): bigint {
    return this.u64[row + this.places(row).time];
  }

  /** This and the next three count bytes. */
  recordStart(row: number): number {
    return 8 * (row + (this.has(row, Has.head) ? Slot.record : Slot.shortRecord));
  }

  recordSize(row: number): number {
    if (this.has(row, Has.head)) return this.word(row, Word.recordSize);
    return 8 * ((this.word(row, Word.flags) >>> 16) - Slot.shortRecord);
  }

  rawStart(row: number): number {
    if (this.has(row, Has.head)) return 8 * (row + Slot.record) + this.word(row, Word.rawStart);
    return 8 * row + this.shape(row).rowPlaces.raw;
  }

  rawSize(row: number): number {
    return this.word(row, this.places(row).rawSize);
  }

  /** This and the next two are views, which keep the whole batch alive. */
  bytesOf(first: number, end: number): Uint8Array {
    return new Uint8Array(this.buffer, 8 * first, 8 * (end - first));
  }

  record(row: number): Uint8Array {
    return new Uint8Array(this.buffer, this.recordStart(row), this.recordSize(row));
  }

  callchain(row: number): BigUint64Array {
    const slot = row + Slot.record + ((this.word(row, Word.recordSize) + 7) >> 3);
    return new BigUint64Array(this.buffer, 8 * slot, this.word(row, Word.chainLength));
  }

  fault(row: number): string | undefined {
    return this.has(row, Has.fault) ? this.text(this.end + this.word(row, Word.values)) : undefined;
  }

  details(row: number): Fields {
    const countSlot = this.end + this.word(row, Word.values) - 1;
    this.at = countSlot - this.i32[2 * countSlot];
    return this.shape(row).readers(this.selection).details(this);
  }

  fields(row: number): Fields {
    const words = this.i32;
    const flags = words[2 * row + Word.flags];
    const shape = this.shapes[words[2 * row + Word.shape]];
    this.at = this.end + words[2 * row + Word.values];
    if (flags & (Has.fault | Has.swapped) || this.selection !== undefined) {
      return flags & Has.fault ? {} : shape.readers(this.selection).fields(this);
    }
    const payload = flags & Has.head ? this.rawStart(row) : 8 * row + shape.rowPlaces.raw;
    return shape.readInPlace(this, payload);
  }

  renderedText(row: number): string {
    this.#texts ??= new ReadAhead(this, rowTexts);
    return this.#texts.at(row);
  }

  stack(row: number): readonly Frame[] | undefined {
    this.#stacks ??= new ReadAhead(this, rowStacks);
    return this.#stacks.at(row);
  }
}
