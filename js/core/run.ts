import { TraceError, throwIfAborted, unlessAborted } from '../error.js';
import { type ByteSource, isSync, type Scratch } from '../sources/source.js';
import { errorFrom } from './document.js';
import { allocated, type Core, type Pointer } from './module.js';

/** core/base/task.h has the same numbers. */
export const Step = { read: 1, write: 2, output: 3, needSymbols: 4, end: 5, failed: 6 } as const;
const SPILL_PART = -1;

/** How far one pass over a recording has come. */
export interface Progress {
  readonly bytesRead: number;
  /** `undefined` for a stream. */
  readonly totalBytes: number | undefined;
}

/** Ways to follow and to stop a pass over a recording. */
export interface RunOptions {
  /** Cancels the reading, which then throws a `TraceError` with the code `'aborted'`. */
  readonly signal?: AbortSignal | undefined;
  /** Called as the input is read. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** What a task runs on. */
export interface Host {
  /** Throws once the trace is closed. */
  readonly core: Core;
  readonly isClosed: boolean;
  /** Cancels every task; each may have a signal of its own too. */
  readonly signal: AbortSignal | undefined;
  /** Scratch space that lasts as long as the trace. */
  kept(): Scratch;
  /** Scratch space that lasts until `release()`, or as long as the trace. */
  newSpill(): Scratch;
  release(spill: Scratch): void;
  seekSymbols(): void;
}

/** What a task holds, apart from the task so that it can be freed after the collector has been. */
interface Held {
  readonly host: Host;
  pointer: Pointer;
  spill?: Scratch;
}

function release(held: Held): void {
  if (held.pointer && !held.host.isClosed) {
    held.host.core.freeTask(held.pointer);
    if (held.spill) held.host.release(held.spill);
  }
  held.pointer = 0;
}

const abandoned = new FinalizationRegistry<Held>(release);

/** How long an awaited task may keep the event loop from timers, messages and signals. */
const TURN_MILLISECONDS = 40;

function nextTurn(): Promise<void> {
  return new Promise<void>((resolve: () => void): void => {
    if (typeof setImmediate === 'function') {
      setImmediate(resolve);
      return;
    }
    // Browsers delay timers, by a second in a hidden tab.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** The one loop that serves the core's requests, whatever the source. */
export class Task {
  readonly #held: Held;
  readonly #parts: readonly ByteSource[];
  readonly #options: RunOptions;
  readonly #reached: number[] = [];
  #bytesRead = 0;
  #turnStart = Date.now();

  constructor(host: Host, pointer: Pointer, parts: readonly ByteSource[], options: RunOptions) {
    this.#held = { host, pointer: allocated(pointer) };
    this.#parts = parts;
    this.#options = options;
    abandoned.register(this, this.#held, this);
  }

  /** The next output, as a view that dies at the next call; `undefined` at the end. */
  nextSync(): Uint8Array | undefined {
    return this.#advance(false) as Uint8Array | undefined;
  }

  /** Gives the next output to `take`, before any other task can move the core's memory. */
  async next<T>(take: (output: Uint8Array) => T): Promise<T | undefined> {
    for (;;) {
      const result = this.#advance(true);
      if (!(result instanceof Promise)) return result && take(result);
      try {
        await unlessAborted(unlessAborted(result, this.#options.signal), this.#held.host.signal);
      } catch (error) {
        this.free();
        throw error;
      }
    }
  }

  /** Needed only to stop early: a task frees itself at its end, and when it fails. */
  free(): void {
    abandoned.unregister(this);
    release(this.#held);
  }

  #advance(mayWait: boolean): Uint8Array | Promise<void> | undefined {
    const { host, pointer } = this.#held;
    try {
      while (this.#held.pointer) {
        throwIfAborted(host.signal);
        throwIfAborted(this.#options.signal);
        if (mayWait && Date.now() - this.#turnStart > TURN_MILLISECONDS) return this.#yieldTurn();
        const { core } = host;
        const step = core.stepTask(pointer);
        if (step === Step.output) return core.taskOutput(pointer);
        if (step === Step.failed) throw errorFrom(core.taskError(pointer));
        if (step === Step.end) this.#finish();
        else if (step === Step.needSymbols) host.seekSymbols();
        else if (step === Step.write) this.#write(core, pointer);
        else if (step === Step.read) {
          const pending = this.#read(core, pointer);
          if (pending) return pending;
        }
      }
      return undefined;
    } catch (error) {
      this.free();
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new TraceError('internal', `The decoder failed: ${error.message}`, undefined, {
        cause: error,
      });
    }
  }

  /** A pass does not read a file's header features, but its progress should still reach the end. */
  #finish(): void {
    this.free();
    const totalBytes = this.#totalSize();
    if (this.#bytesRead === 0 || !(this.#bytesRead < totalBytes)) return;
    this.#options.onProgress?.({ bytesRead: totalBytes, totalBytes });
  }

  /** NaN for a stream. */
  #totalSize(): number {
    return this.#parts.reduce(
      (sum: number, source: ByteSource): number => sum + (source.size ?? Number.NaN),
      0,
    );
  }

  async #yieldTurn(): Promise<void> {
    await nextTurn();
    this.#turnStart = Date.now();
  }

  #scratch(part: number): Scratch {
    if (part !== SPILL_PART) return this.#held.host.kept();
    this.#held.spill ??= this.#held.host.newSpill();
    return this.#held.spill;
  }

  #write(core: Core, pointer: Pointer): void {
    const scratch = this.#scratch(core.requestPart(pointer));
    scratch.write(core.requestData(pointer), core.requestOffset(pointer));
  }

  #read(core: Core, pointer: Pointer): Promise<void> | undefined {
    const part = core.requestPart(pointer);
    const offset = core.requestOffset(pointer);
    const source = part < 0 ? this.#scratch(part) : this.#parts[part];
    const into = core.requestData(pointer);
    if (isSync(source)) {
      this.#received(part, offset, source.readInto(into, offset));
      return undefined;
    }
    return source.read(offset, into.length).then((bytes: Uint8Array): void => {
      if (!this.#held.pointer) return;
      this.#held.host.core.requestData(pointer).set(bytes);
      this.#received(part, offset, bytes.length);
    });
  }

  #received(part: number, offset: number, size: number): void {
    this.#held.host.core.setReceived(this.#held.pointer, size);
    const { onProgress } = this.#options;
    const reached = this.#reached[part] ?? 0;
    if (!onProgress || part < 0 || size === 0 || offset + size <= reached) return;
    this.#reached[part] = offset + size;
    this.#bytesRead += offset + size - reached;
    const total = this.#totalSize();
    const totalBytes = Number.isNaN(total) ? undefined : Math.max(total, this.#bytesRead);
    onProgress({ bytesRead: this.#bytesRead, totalBytes });
  }
}
