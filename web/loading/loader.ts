import type { AddedSymbols } from 'perf-data';
import { startAfresh } from '../state/address.js';
import { type Recording, recordingOf } from '../state/recording.js';
import { Store } from '../state/store.js';
import { type Failure, failureOf } from '../worker/failure.js';
import type { Running } from '../worker/jobs.js';
import { type Candidate, candidatesOf, type Given } from './dropped.js';
import type { Host } from './host.js';
import { type Message, symbolsMessage } from './symbols-message.js';
import { Workers } from './workers.js';

export interface Opened {
  readonly recording: Recording;
  readonly workers: Workers;
  readonly source: Candidate;
}

/** Several files of the role `url` are those of a `--threads` folder. */
export type Role = 'url' | 'formats' | 'symbols';

export type Read = (
  role: Role,
  signal: AbortSignal,
  onProgress: (done: number) => void,
) => Promise<File[]>;

export interface LoaderState {
  readonly opened?: Opened;
  /** A recording that is on its way. The one before it stays open until it has arrived. */
  readonly opening?: { readonly title: string; readonly done: number };
  readonly message?: Message;
}

/** Opens recordings and symbols, from wherever they come. */
export class Loader {
  readonly state = new Store<LoaderState>({});
  readonly host: Host;
  #spare: Workers | undefined;
  #attempt = new AbortController();

  constructor(host: Host) {
    this.host = host;
    this.#spare = new Workers(host);
  }

  /** Opens the recording among the user's files, and takes the others as symbols. */
  take(arriving: Promise<Given[]> | Given[]): Promise<void> {
    return this.#try(async (signal: AbortSignal): Promise<void> => {
      const given = await arriving;
      const files = given.map(({ file }: Given): File => file);
      let refusal: Failure = { message: 'There is no recording in that folder.' };
      for (const [index, candidate] of candidatesOf(given).entries()) {
        try {
          await this.#open(candidate, signal, this.#forgetLink.bind(this));
        } catch (error) {
          const failure = failureOf(error);
          const named = { message: `${candidate.name}: ${failure.message}` };
          if (failure.code !== 'not-a-recording') throw named;
          if (index === 0) refusal = named;
          continue;
        }
        return this.#addSymbols(
          files.filter((file: File): boolean => !candidate.files.includes(file)),
        );
      }
      if (!this.state.value.opened || files.length === 0) throw refusal;
      return this.#addSymbols(files, { refusal });
    });
  }

  /** Opens what a link names, or what an exported page holds. */
  load(title: string, read: Read, name?: string): Promise<void> {
    return this.#try(async (signal: AbortSignal): Promise<void> => {
      const filesOf = (role: Role, doing: string): Promise<File[]> => {
        const onProgress = (done: number): void => this.#progress(doing, done, signal);
        onProgress(0);
        return read(role, signal, onProgress);
      };
      const files = await filesOf('url', title);
      const formats = await filesOf('formats', title);
      await this.#open({ name: name ?? files[0].name, files, formats }, signal);
      const symbols = await filesOf('symbols', 'Finding symbols');
      await this.#addSymbols(
        symbols.filter(({ size }: File): boolean => size > 0),
        { isQuiet: true },
      );
    });
  }

  /** Opens the recording again, with the tracepoint formats that it lost. */
  borrowFormats(formats: File[]): Promise<void> {
    const { source } = this.state.value.opened as Opened;
    return this.#try(
      (signal: AbortSignal): Promise<void> => this.#open({ ...source, formats }, signal),
    );
  }

  cancel(): void {
    this.#attempt.abort();
    if (!this.state.value.opening) return;
    // They may be in the middle of opening it.
    this.#spare?.stop();
    this.#spare = undefined;
    this.state.update({ opening: undefined });
  }

  close(): void {
    this.cancel();
    this.state.value.opened?.workers.stop();
    this.state.set({});
  }

  async #try(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.cancel();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    this.state.update({ message: undefined });
    await work(signal).catch((error: unknown): void => {
      if (signal.aborted) return;
      const message = { isError: true, text: failureOf(error).message };
      this.state.update({ opening: undefined, message });
    });
  }

  /** The URL no longer says what is open, and another recording's filter would not fit this one. */
  #forgetLink(): void {
    if (this.state.value.opened || location.search) startAfresh();
  }

  #progress(title: string, done: number, signal: AbortSignal): void {
    if (!signal.aborted) this.state.update({ opening: { title, done } });
  }

  async #open(source: Candidate, signal: AbortSignal, onOpen?: () => void): Promise<void> {
    signal.throwIfAborted();
    this.#progress('Opening', 0, signal);
    this.#spare ??= new Workers(this.host);
    const workers = this.#spare;
    const readers = await workers.open(source.files, source.formats ?? []);
    // Where the file does not say which events come first, finding them is a whole pass.
    const stopFollowing = workers.running.subscribe(({ Opening = 0 }: Running): void =>
      this.#progress('Opening', Opening, signal),
    );
    const recording = await recordingOf(source, readers).finally(stopFollowing);
    this.#spare = undefined;
    this.state.value.opened?.workers.stop();
    onOpen?.();
    this.state.set({ opened: { recording, workers, source } });
  }

  /** `refusal` says why the files are no recording, for when they are no symbols either. */
  async #addSymbols(
    files: File[],
    { refusal, isQuiet }: { refusal?: Failure; isQuiet?: boolean } = {},
  ): Promise<void> {
    const recording = this.state.value.opened?.recording;
    this.state.update({ opening: undefined });
    if (!recording || files.length === 0) return;
    const results = await recording.stacks.addSymbols(files);
    // A Mono log takes none.
    if (results.length === 0 && !refusal) return;
    if (refusal && results.every(({ kind }: AddedSymbols): boolean => !kind)) throw refusal;
    recording.symbolsVersion.set(recording.symbolsVersion.value + 1);
    const message = symbolsMessage(results);
    if (message.isError || !isQuiet) this.state.update({ message });
  }
}
