import { refuse, TraceError, throwIfAborted, unlessAborted } from '../base/error.js';
import { type ByteSource, isSync, type Scratch } from '../sources/source.js';
import { Part, Step } from './constants.js';
import { errorFrom } from './document.js';
import { allocated, type Core, type Pointer } from './module.js';
import { abandoned, type Held, makeRoom, release } from './task-memory.js';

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
  /** The tasks that wait for their loop to ask for more, and that can start again. */
  readonly paused: Set<Held>;
  /** Settles as `work` does, or rejects as soon as the trace is closed. */
  unlessClosed<T>(work: Promise<T>): Promise<T>;
  /** Scratch space that lasts as long as the trace. */
  kept(): Scratch;
  /** Scratch space that lasts until `release()`, or as long as the trace. */
  newSpill(): Scratch;
  release(spill: Scratch): void;
  /** Only with `newSignal` may it give a promise, of a download that the signal stops. */
  seekSymbols(newSignal?: () => AbortSignal): Promise<void> | undefined;
}

/** How far a pass has come, when it stops between two stripes. */
export interface PassState {
  readonly core: Core;
  readonly job: Pointer;
  readonly spill: Scratch | undefined;
  readonly bytesRead: number;
  /** The milliseconds that the pass has taken, without those of the loop that takes its outputs. */
  readonly busyTime: number;
}

/** Decides which thread does each stripe of a pass. */
export interface Sharer {
  /**
   * Is called between stripes until it gives `'go'`. Before that it may give the outputs of a stripe
   * that another thread did, each valid until the next call.
   */
  between(pass: PassState): Uint8Array | 'wait' | 'go';
  close(): void;
}

export interface TaskPlan extends RunOptions {
  /** Makes the task in the core. */
  start(): Pointer;
  readonly parts: readonly ByteSource[];
  /** Whether a second `start()` gives the same outputs, so that a paused task may be dropped. */
  readonly isRepeatable: boolean;
  /** Is called at the end of the first stripe. Without it, the task runs on one thread. */
  readonly newSharer?: (() => Sharer) | undefined;
  /** Called once, when the task has passed the core's checks and is about to read. */
  onFirstRead?: (() => void) | undefined;
}

/** @internal Refuses faulty options before anything is read. */
export function checkRunOptions(options: RunOptions): void {
  if (typeof options !== 'object' || options === null) refuse('options', 'an object', options);
  const { signal, onProgress } = options;
  if (signal && typeof signal.addEventListener !== 'function') {
    refuse('signal', 'an AbortSignal', signal);
  }
  if (onProgress && typeof onProgress !== 'function') {
    refuse('onProgress', 'a function', onProgress);
  }
}

/** How long an awaited task may keep the event loop from timers, messages and signals. */
const TURN_MILLISECONDS = 40;

/** An awaited source fills one buffer for all of a task's reads, of which few are larger than this. */
const SPARE_SIZE = 640 << 10;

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
  readonly #plan: TaskPlan;
  readonly #reached: number[] = [];
  #bytesRead = 0;
  #turnStart = Date.now();
  #mayBeDropped: boolean;
  /** After a new start, the size of the outputs that the loop has had already. */
  #bytesToSkip = 0;
  #download: AbortController | undefined;
  #spare: Uint8Array | undefined;
  #isBetweenStripes = false;
  #busyTime = 0;

  constructor(host: Host, plan: TaskPlan) {
    makeRoom(host.paused);
    this.#held = { host, pointer: allocated(plan.start()), bytesGiven: 0, isDropped: false };
    this.#plan = plan;
    if (plan.newSharer) host.core.stopAtStripes(this.#held.pointer);
    this.#mayBeDropped = plan.isRepeatable;
    abandoned.register(this, this.#held, this);
  }

  /** The next output, as a view that is valid until the next call; `undefined` at the end. */
  nextSync(): Uint8Array | undefined {
    return this.#advance(false) as Uint8Array | undefined;
  }

  /** Gives the next output to `take`, before any other task can move the core's memory. */
  async next<T>(take: (output: Uint8Array) => T): Promise<T | undefined> {
    for (;;) {
      const result = this.#advance(true);
      if (!(result instanceof Promise)) return result && take(result);
      try {
        const { host } = this.#held;
        await host.unlessClosed(
          unlessAborted(unlessAborted(result, this.#plan.signal), host.signal),
        );
      } catch (error) {
        this.free();
        throw error;
      }
    }
  }

  /** Takes only the first step, at which the core refuses a faulty query, and frees the task. */
  check(): void {
    const { host, pointer } = this.#held;
    try {
      throwIfAborted(this.#plan.signal);
      if (host.core.stepTask(pointer) === Step.failed)
        throw errorFrom(host.core.taskError(pointer));
    } finally {
      this.free();
    }
  }

  /** Needed only to stop early: a task frees itself at its end, and when it fails. */
  free(): void {
    this.#download?.abort();
    abandoned.unregister(this);
    release(this.#held);
  }

  #advance(mayWait: boolean): Uint8Array | Promise<void> | undefined {
    const { host } = this.#held;
    host.paused.delete(this.#held);
    const start = Date.now();
    try {
      if (this.#held.isDropped) this.#startAgain();
      const { pointer } = this.#held;
      while (this.#held.pointer) {
        throwIfAborted(host.signal);
        throwIfAborted(this.#plan.signal);
        if (mayWait && Date.now() - this.#turnStart > TURN_MILLISECONDS) return this.#yieldTurn();
        const { core } = host;
        if (this.#isBetweenStripes) {
          const shared = this.#share(core, this.#busyTime + Date.now() - start);
          if (typeof shared !== 'string') return this.#give(shared);
          this.#isBetweenStripes = shared === 'wait';
          continue;
        }
        const step = core.stepTask(pointer);
        this.#isBetweenStripes = step === Step.stripe;
        if (step === Step.output) {
          const output = core.taskOutput(pointer);
          if (this.#bytesToSkip === 0) return this.#give(output);
          this.#bytesToSkip -= output.length;
        }
        if (this.#bytesToSkip < 0 || (this.#bytesToSkip > 0 && step === Step.end)) {
          throw new TraceError('io', 'The recording changed while a loop over it was paused.');
        }
        if (step === Step.failed) throw errorFrom(core.taskError(pointer));
        if (step === Step.end) this.#finish();
        else if (step === Step.write) this.#write(core, pointer);
        else if (step === Step.read || step === Step.needSymbols) {
          const pending = step === Step.read ? this.#read(core, pointer) : this.#seek(mayWait);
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
    } finally {
      this.#busyTime += Date.now() - start;
    }
  }

  #share(core: Core, busyTime: number): ReturnType<Sharer['between']> {
    const { pointer: job, spill } = this.#held;
    this.#held.sharer ??= this.#plan.newSharer?.();
    const pass = { core, job, spill, bytesRead: this.#bytesRead, busyTime };
    return this.#held.sharer?.between(pass) ?? 'go';
  }

  #seek(mayWait: boolean): Promise<void> | undefined {
    const newSignal = (): AbortSignal => {
      this.#download = new AbortController();
      return this.#download.signal;
    };
    return this.#held.host.seekSymbols(mayWait ? newSignal : undefined);
  }

  #give(output: Uint8Array): Uint8Array {
    this.#held.bytesGiven += output.length;
    if (this.#mayBeDropped) this.#held.host.paused.add(this.#held);
    return output;
  }

  /** This loop was not abandoned after all, so it is never dropped a second time. */
  #startAgain(): void {
    this.#mayBeDropped = this.#isBetweenStripes = false;
    this.#bytesToSkip = this.#held.bytesGiven;
    this.#held.isDropped = false;
    this.#held.pointer = allocated(this.#plan.start());
  }

  /** A pass does not read a file's header features, but its progress should still reach the end. */
  #finish(): void {
    this.free();
    const totalBytes = this.#totalSize();
    if (this.#bytesRead === 0 || !(this.#bytesRead < totalBytes)) return;
    this.#plan.onProgress?.({ bytesRead: totalBytes, totalBytes });
  }

  /** NaN for a stream. */
  #totalSize(): number {
    return this.#plan.parts.reduce(
      (sum: number, source: ByteSource): number => sum + (source.size ?? Number.NaN),
      0,
    );
  }

  async #yieldTurn(): Promise<void> {
    await nextTurn();
    this.#turnStart = Date.now();
  }

  #scratch(part: number): Scratch {
    if (part !== Part.spill) return this.#held.host.kept();
    this.#held.spill ??= this.#held.host.newSpill();
    return this.#held.spill;
  }

  #write(core: Core, pointer: Pointer): void {
    const scratch = this.#scratch(core.requestPart(pointer));
    scratch.write(core.requestData(pointer), core.requestOffset(pointer));
  }

  #read(core: Core, pointer: Pointer): Promise<void> | undefined {
    this.#plan.onFirstRead?.();
    this.#plan.onFirstRead = undefined;
    const part = core.requestPart(pointer);
    const offset = core.requestOffset(pointer);
    const source = part < 0 ? this.#scratch(part) : this.#plan.parts[part];
    const into = core.requestData(pointer);
    if (isSync(source)) {
      this.#received(part, offset, source.readInto(into, offset));
      return undefined;
    }
    this.#spare ??= new Uint8Array(SPARE_SIZE);
    return source.read(offset, into.length, this.#spare).then((bytes: Uint8Array): void => {
      if (!this.#held.pointer) return;
      this.#held.host.core.requestData(pointer).set(bytes);
      this.#received(part, offset, bytes.length);
    });
  }

  #received(part: number, offset: number, size: number): void {
    this.#held.host.core.setReceived(this.#held.pointer, size);
    const { onProgress } = this.#plan;
    const reached = this.#reached[part] ?? 0;
    if (part < 0 || size === 0 || offset + size <= reached) return;
    this.#reached[part] = offset + size;
    this.#bytesRead += offset + size - reached;
    if (!onProgress) return;
    const total = this.#totalSize();
    const totalBytes = Number.isNaN(total) ? undefined : Math.max(total, this.#bytesRead);
    onProgress({ bytesRead: this.#bytesRead, totalBytes });
  }
}
