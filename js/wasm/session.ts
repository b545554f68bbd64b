import { TraceError, type TraceWarning } from '../base/error.js';
import { newScratch } from '../sources/scratch.js';
import { type ByteSource, concatenate, isSync, type Scratch } from '../sources/source.js';
import { StreamSource } from '../sources/stream.js';
import { parseDocument } from './document.js';
import type { Core, Pointer } from './module.js';
import { copyOf, Outputs } from './outputs.js';
import { checkRunOptions, type Host, type RunOptions, Task } from './run.js';
import type { Held } from './task-memory.js';
import { sharerOf, type Threads } from './threads/crew.js';

/** Makes a task in the core. `Bindings` declares the calls that it uses. */
export type Start<Bindings extends Core> = (core: Bindings, trace: Pointer) => Pointer;

export interface TaskOptions extends RunOptions {
  /** What the task reads, where that is not the recording: a binary, or nothing at all. */
  readonly parts?: readonly ByteSource[];
  /** Whether each pass over the same bytes gives the same outputs. */
  readonly isRepeatable?: boolean;
  /** Is given the pass before its first step, so that a second result can come from it. */
  readonly share?: (job: Pointer) => void;
}

const closedError = (): TraceError => new TraceError('closed', 'The trace is closed.');

type Closable = Pick<ByteSource, 'close'>;

function closeAll(sources: Set<Closable>): void {
  for (const source of sources) source.close?.();
  sources.clear();
}

const forgotten = new FinalizationRegistry<Set<Closable>>(closeAll);

/**
 * An open trace's instance of the core, and its sources. Events keep it from being garbage
 * collected.
 */
export class Session implements Host {
  /** The `pd_trace`. */
  pointer: Pointer = 0;
  parts: readonly ByteSource[] = [];
  partNames: readonly string[] = [];
  /** The stream that the recording comes from, or was stored from. */
  stream: StreamSource | undefined;
  /** What was wrong with the files or streams themselves, which the core does not see. */
  readonly inputWarnings: TraceWarning[] = [];
  generatesCode = false;
  threads: Threads = {};
  /** Whether an event's stack has a frame for each inlined call. */
  wantsInlines = true;
  /** Called whenever the core wants binaries that nobody has looked for yet. */
  seekSymbols: Host['seekSymbols'] = (): undefined => {};
  /** Counts the files of symbols that were added, each of which may change an event's text. */
  symbolRevision = 0;
  readonly signal: AbortSignal | undefined;
  readonly paused = new Set<Held>();
  /** Each rejects one promise of `unlessClosed()`. */
  readonly #waiting = new Set<(error: TraceError) => void>();
  readonly #onProgress: RunOptions['onProgress'];
  readonly #owned = new Set<Closable>();
  #core: Core | undefined;
  #kept: Scratch | undefined;

  constructor(core: Core, { signal, onProgress }: RunOptions) {
    checkRunOptions({ signal, onProgress });
    this.#core = core;
    this.signal = signal;
    this.#onProgress = onProgress;
    forgotten.register(this, this.#owned);
  }

  get core(): Core {
    if (!this.#core) throw closedError();
    return this.#core;
  }

  get isClosed(): boolean {
    return !this.#core;
  }

  unlessClosed<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve: (value: T) => void, reject: (cause: unknown) => void): void => {
      if (this.isClosed) reject(closedError());
      this.#waiting.add(reject);
      work.then(resolve, reject).finally((): boolean => this.#waiting.delete(reject));
    });
  }

  /** Closes `source` with the session. */
  own<Source extends Closable>(source: Source): Source {
    this.#owned.add(source);
    return source;
  }

  release(source: Closable): void {
    if (this.#owned.delete(source)) source.close?.();
  }

  newSpill(): Scratch {
    return this.own(newScratch(this.parts.every(isSync)));
  }

  kept(): Scratch {
    this.#kept ??= this.newSpill();
    return this.#kept;
  }

  /** Starts a task; by default, a pass over the recording. */
  task<Bindings extends Core>(
    start: Start<Bindings>,
    options: TaskOptions = {},
    mustBeSync: boolean = false,
  ): Task {
    checkRunOptions(options);
    const parts = options.parts ?? this.parts;
    if (mustBeSync && !parts.every(isSync)) {
      throw new TraceError(
        'needs-await',
        'A Blob, URL or stream must be awaited: use `for await` in place of `for...of`.',
      );
    }
    const [first] = parts;
    const stream = first instanceof StreamSource ? first : undefined;
    return new Task(this, {
      start: (): Pointer => {
        const task = start(this.core as Bindings, this.pointer);
        if (task) options.share?.(task);
        return task;
      },
      parts,
      signal: options.signal,
      onProgress: options.onProgress ?? (options.parts ? undefined : this.#onProgress),
      isRepeatable: Boolean(options.isRepeatable) && !stream,
      newSharer: options.parts ? undefined : sharerOf(this),
      // A stream has one pass, which a call that is refused must not use up.
      onFirstRead: options.parts ? undefined : (): void => stream?.rewind(),
    });
  }

  /** A task's outputs, each turned into an item by `take`, which must copy what it keeps. */
  outputs<Bindings extends Core, T>(
    start: Start<Bindings>,
    take: (output: Uint8Array) => T,
    options?: TaskOptions,
  ): Outputs<T> {
    return new Outputs((mustBeSync: boolean): Task => this.task(start, options, mustBeSync), take);
  }

  chunks<Bindings extends Core>(
    start: Start<Bindings>,
    options?: TaskOptions,
  ): Outputs<Uint8Array> {
    return this.outputs(start, copyOf, options);
  }

  /** Runs a task to its end, and gives all of its output. */
  async bytes<Bindings extends Core>(
    start: Start<Bindings>,
    options?: TaskOptions,
  ): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.chunks(start, options)) chunks.push(chunk);
    return concatenate(chunks);
  }

  /** The same, where the output is a document. */
  async document<Bindings extends Core, T>(
    start: Start<Bindings>,
    options?: TaskOptions,
  ): Promise<T> {
    return parseDocument<T>(await this.bytes(start, options));
  }

  /** Dropping the instance returns all of its memory, so nothing in it needs freeing. */
  close(): void {
    this.#core = undefined;
    this.#kept = undefined;
    this.parts = [];
    for (const reject of this.#waiting) reject(closedError());
    closeAll(this.#owned);
  }
}

const sessions = new WeakMap<object, Session>();

export function bindSession(trace: object, session: Session): void {
  sessions.set(trace, session);
}

export function sessionOf(trace: object): Session {
  const session = sessions.get(trace);
  if (!session)
    throw new TraceError(
      'bad-argument',
      'This call needs a trace. Pass the result of `await open()`.',
    );
  return session;
}
