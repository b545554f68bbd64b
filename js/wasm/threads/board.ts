// The memory through which threads share a pass. It has a slot for each of the next few stripes,
// and a worker waits while they are all taken, so a slow reader holds up the workers.

/** What has become of a stripe. */
export const State = { free: 0, claimed: 1, done: 2, givenBack: 3 } as const;
const STATE_COUNT = 4;

/** Only the pages that are written to take up memory. A stripe with more output is given back. */
const SLOT_SIZE = 16 << 20;
const SLOTS_FOR_A_THREAD = 5;
const HEADER_SIZE = 1 << 16;
const MESSAGE_SIZE = 1 << 10;

/** The words of the header. After them each slot has one, for its stripe and state together. */
const Word = {
  shift: 0,
  workerCount: 1,
  position: 2,
  failure: 3,
  slotCount: 4,
  firstSlot: 5,
} as const;

/** A slot has pieces, each after its size and aligned for a quick copy. Size -1 ends them. */
const ALIGNMENT = 8;
const roomFor = (size: number): number => ALIGNMENT * (1 + Math.ceil(size / ALIGNMENT));

/** As `to.set(from)`, which copies shared memory a word at a time and takes twice as long. */
export function copyInto(to: Uint8Array, from: Uint8Array): void {
  if (from.length) Buffer.from(to.buffer, to.byteOffset, from.length).fill(from);
}

export class Board {
  readonly buffer: SharedArrayBuffer;
  readonly #words: Int32Array;
  /** How much this thread has put in the slot that it claimed. */
  #filled = 0;

  /** It has room for up to `count` threads. */
  static forThreads(count: number): Board {
    return new Board(new SharedArrayBuffer(HEADER_SIZE + SLOTS_FOR_A_THREAD * count * SLOT_SIZE));
  }

  constructor(buffer: SharedArrayBuffer) {
    this.buffer = buffer;
    this.#words = new Int32Array(buffer, 0, HEADER_SIZE / 4);
  }

  /** The stripe that the first thread is at. */
  get position(): number {
    return Atomics.load(this.#words, Word.position);
  }

  /** Whether no worker is in a shift, so that the next may begin. */
  get isQuiet(): boolean {
    return Atomics.load(this.#words, Word.workerCount) === 0;
  }

  get failure(): string | undefined {
    const size = Atomics.load(this.#words, Word.failure);
    return size ? this.#message.toString('utf8', 0, size) : undefined;
  }

  fail(message: string): void {
    Atomics.compareExchange(this.#words, Word.failure, 0, this.#message.write(message));
  }

  beginShift(number: number, stripe: number, threadCount: number): void {
    Atomics.store(this.#words, Word.slotCount, SLOTS_FOR_A_THREAD * threadCount);
    for (let i = 0; i < this.#slotCount; i++) this.set(stripe + i, State.free);
    Atomics.store(this.#words, Word.position, stripe);
    Atomics.store(this.#words, Word.shift, number);
  }

  endShift(): void {
    Atomics.store(this.#words, Word.shift, 0);
    for (let i = 0; i < this.#slotCount; i++) Atomics.notify(this.#words, Word.firstSlot + i);
  }

  isShift(number: number): boolean {
    return Atomics.load(this.#words, Word.shift) === number;
  }

  /** A worker counts itself in before it looks whether its shift still lasts. */
  countWorkers(change: 1 | -1): void {
    Atomics.add(this.#words, Word.workerCount, change);
  }

  /** Negative while the slot is still an earlier stripe's, and above any state once it is a later one's. */
  stateOf(stripe: number): number {
    return Atomics.load(this.#words, this.#wordOf(stripe)) - STATE_COUNT * stripe;
  }

  set(stripe: number, state: number): void {
    Atomics.store(this.#words, this.#wordOf(stripe), STATE_COUNT * stripe + state);
    Atomics.notify(this.#words, this.#wordOf(stripe));
  }

  /** Returns when the stripe's state is no longer `state`, the shift ends, or the time is up. */
  awaitChange(stripe: number, state: number, milliseconds: number): void {
    Atomics.wait(this.#words, this.#wordOf(stripe), STATE_COUNT * stripe + state, milliseconds);
  }

  claim(stripe: number): boolean {
    const free = STATE_COUNT * stripe;
    this.#filled = 0;
    return Atomics.compareExchange(this.#words, this.#wordOf(stripe), free, free + 1) === free;
  }

  /** The first thread has finished with the stripe, whose slot goes to a later one. */
  leave(stripe: number): void {
    Atomics.store(this.#words, Word.position, stripe + 1);
    this.set(stripe + this.#slotCount, State.free);
  }

  /** False if there is no room for the piece. */
  add(stripe: number, piece: Uint8Array): boolean {
    const at = this.#startOf(stripe) + this.#filled;
    this.#filled += roomFor(piece.length);
    if (this.#filled >= SLOT_SIZE) return false;
    const view = new DataView(this.buffer, at);
    view.setInt32(0, piece.length);
    view.setInt32(roomFor(piece.length), -1);
    copyInto(new Uint8Array(this.buffer, at + ALIGNMENT, piece.length), piece);
    return true;
  }

  piecesOf(stripe: number): Uint8Array[] {
    const view = new DataView(this.buffer);
    const pieces: Uint8Array[] = [];
    for (let at = this.#startOf(stripe); view.getInt32(at) >= 0; at += roomFor(view.getInt32(at))) {
      pieces.push(new Uint8Array(this.buffer, at + ALIGNMENT, view.getInt32(at)));
    }
    return pieces;
  }

  get #slotCount(): number {
    return Atomics.load(this.#words, Word.slotCount);
  }

  get #message(): Buffer {
    return Buffer.from(this.buffer, HEADER_SIZE - MESSAGE_SIZE, MESSAGE_SIZE);
  }

  #wordOf(stripe: number): number {
    return Word.firstSlot + (stripe % this.#slotCount);
  }

  #startOf(stripe: number): number {
    return HEADER_SIZE + (stripe % this.#slotCount) * SLOT_SIZE;
  }
}
