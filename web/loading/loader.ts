import type { AddedSymbols } from 'perf-data';
import { address, BLANK_ADDRESS, navigate } from '../state/address.js';
import { type Recording, recordingOf } from '../state/recording.js';
import { Store } from '../state/store.js';
import { failureOf } from '../worker/failure.js';
import type { Running } from '../worker/jobs.js';
import type { Candidate, Given, Sorted } from '../worker/sorting.js';
import { Attempt, type Control } from './attempt.js';
import { Decoder } from './decoder.js';
import type { Host } from './host.js';
import {
  type Action,
  isSymbols,
  isUsed,
  type Message,
  sourceMessage,
  symbolsMessage,
} from './message.js';
import { Met } from './met.js';
import { droppedSource, type Source } from './source.js';
import { Visits } from './visits.js';

export interface Opened {
  readonly recording: Recording;
  readonly decoder: Decoder;
  readonly source: Source;
}

export interface LoaderState {
  /** It stays open until the next one has arrived. */
  readonly opened?: Opened;
  readonly message?: Message;
}

function ignore(): void {}

function showComparison(side: { old: string } | { new: string }): void {
  navigate({ view: 'flame', zoom: '', frame: '', function: '', old: '', new: '', ...side });
}

/** Opens recordings and symbols, from wherever they come. */
export class Loader {
  readonly state = new Store<LoaderState>({});
  /** These are separate so that none of them cancels another. */
  readonly attempts = { sorting: new Attempt(), opening: new Attempt(), symbols: new Attempt() };
  readonly host: Host;
  readonly visits: Visits;
  readonly #met = new Met();
  readonly #sourceFiles = new Store<readonly Given[]>([]);
  /** The decoder that the next recording gets. */
  #spare: Decoder | undefined;
  /** The recording that is being opened. */
  #arriving: { source: Source; outcome: Promise<void> } | undefined;
  #lastSorting: Promise<unknown> = Promise.resolve();

  constructor(host: Host) {
    this.host = host;
    this.visits = new Visits(host);
    this.#spare = new Decoder(host);
    addEventListener('popstate', (): void => this.#followAddress());
    this.#followAddress();
  }

  /** Opens the recording among the user's files, and takes the others as symbols or source. */
  take(arriving: Promise<Given[]> | Given[]): void {
    this.#try(async (): Promise<void> => {
      const sorted = await this.#sort(arriving);
      const { candidates, others, refusal } = sorted;
      const [first] = candidates;
      // A recording that lies in a folder of symbols for the open one may be there by chance.
      const mayBeSymbols = !first || first.path.includes('/');
      const results = mayBeSymbols ? await this.#addSymbols(others) : [];
      if (first && !results.some(isUsed)) return this.#choose(first, sorted);
      const message = symbolsMessage(results);
      const ofSource = this.state.value.opened && sourceMessage(others);
      const refused = { ...message, text: `${refusal} ${message.text}` };
      this.#offer(results.some(isSymbols) ? message : (ofSource ?? refused), sorted);
    });
  }

  /** Compares the open recording with the one among these files. The others are its symbols. */
  compareWith(arriving: Promise<Given[]> | Given[]): void {
    this.#try(async (): Promise<void> => {
      const sorted = await this.#sort(arriving);
      const [first] = sorted.candidates;
      if (!first) throw new Error(sorted.refusal);
      const source = droppedSource(first.name, first.files);
      source.symbols.push(...sorted.others);
      showComparison({ new: this.#met.add(source) });
    });
  }

  keepSource(given: Given[]): void {
    this.#sourceFiles.set([...this.#sourceFiles.value, ...given]);
  }

  /** Opens the recording again, with more of the tracepoint formats that it lost. */
  borrowFormats(donors: File[]): void {
    const { source } = this.state.value.opened as Opened;
    this.#try((): Promise<unknown> => this.#open(source, [...source.donors, ...donors]));
  }

  say(message: Message | undefined): void {
    this.state.update({ message });
  }

  /** Closes the recording. The first page then offers to open it again. */
  close(): void {
    this.attempts.opening.stop();
    this.attempts.symbols.stop();
    this.#arriving = undefined;
    this.state.value.opened?.decoder.stop();
    this.state.set({});
  }

  #followAddress(): void {
    const source = this.visits.named();
    const shown = this.state.value.opened?.source;
    if (source && source === (shown ?? this.#arriving?.source)) return;
    // A fragment that was typed in, and names no recording, is meant for the open one.
    if (shown && !source && location.hash && !address.value.file) {
      this.visits.enter(shown);
    } else {
      this.close();
      if (source) this.#try((): Promise<unknown> => this.#open(source));
    }
  }

  #try(work: () => Promise<unknown>): void {
    this.say(undefined);
    this.#report(work);
  }

  #report(work: () => Promise<unknown>): void {
    work().catch((error: unknown): void => {
      const { code, message: text } = failureOf(error);
      const again = { title: 'Try again', run: (): void => this.#try(work) };
      if (code === 'cancelled') this.say({ text, actions: [again] });
      else if (code !== 'aborted') this.say({ text, isError: true });
    });
  }

  #spareDecoder(): Decoder {
    this.#spare ??= new Decoder(this.host);
    return this.#spare;
  }

  /** One drop at a time, so that symbols go to the recording that was dropped before them. */
  #sort(arriving: Promise<Given[]> | Given[]): Promise<Sorted> {
    const sort = async (): Promise<Sorted> => {
      const given = await arriving;
      this.keepSource(given);
      const decoder = this.#spare ?? this.state.value.opened?.decoder ?? this.#spareDecoder();
      return decoder.sort(given);
    };
    const start = (): Promise<Sorted> => this.attempts.sorting.run('Reading files', sort);
    const sorting = this.#lastSorting.then(start, start);
    this.#lastSorting = sorting;
    return sorting;
  }

  async #choose(candidate: Candidate, sorted: Sorted): Promise<void> {
    const source = droppedSource(candidate.name, candidate.files);
    source.donors = candidate.donors;
    source.symbols.push(...sorted.others);
    const before = this.state.value.opened?.recording.mayHaveStacks && this.#met.openName;
    const outcome = await this.#open(source).then(
      (results: AddedSymbols[]): Message =>
        results.some(isSymbols) ? symbolsMessage(results) : { text: '' },
      (error: unknown): Message => {
        const { code, message } = failureOf(error);
        if (code === 'aborted' || code === 'cancelled') throw error;
        return { text: `${candidate.path}: ${message}`, isError: true };
      },
    );
    this.#offer(outcome, sorted, candidate);
    const { message } = this.state.value;
    if (before && !message?.isError && !message?.actions?.length) this.#offerComparison(before);
  }

  #offerComparison(old: string): void {
    const { recording } = this.state.value.opened ?? {};
    if (!recording?.mayHaveStacks || !recording.others.value.has(old)) return;
    const run = (): void => {
      this.say(undefined);
      showComparison({ old });
    };
    this.say({
      text: this.state.value.message?.text ?? `Opened ${recording.name}.`,
      actions: [{ title: `Compare with ${old}`, run }],
    });
  }

  /** Says `message`, and offers the other recordings of a drop. */
  #offer(message: Message, sorted: Sorted, chosen?: Candidate): void {
    const choice = (candidate: Candidate): Action => ({
      title: candidate.path,
      run: (): void => this.#try((): Promise<void> => this.#choose(candidate, sorted)),
    });
    const actions = sorted.candidates
      .filter((candidate: Candidate): boolean => candidate !== chosen)
      .map(choice);
    const text =
      actions.length > 0 ? `${message.text} These were also found, but not opened:` : message.text;
    if (text) this.say({ ...message, text: text.trim(), actions });
  }

  /** Opens it, and returns what became of the symbols that the user had brought for it. */
  async #open(source: Source, donors: File[] = source.donors): Promise<AddedSymbols[]> {
    const opening = this.attempts.opening.run(
      'Opening',
      (control: Control): Promise<Opened> => this.#read(source, donors, control),
    );
    const arriving = { source, outcome: opening.then(ignore, ignore) };
    this.#arriving = arriving;
    const opened = await opening.finally((): void => {
      if (this.#arriving === arriving) this.#arriving = undefined;
    });
    this.#report((): Promise<void> => this.#fetchSymbols(opened));
    return addTo(opened.recording, source.symbols);
  }

  async #read(source: Source, donors: File[], control: Control): Promise<Opened> {
    const decoder = this.#spareDecoder();
    // The spare decoder may be in the middle of opening the recording.
    const discard = (): void => {
      if (this.#spare !== decoder) return;
      decoder.stop();
      this.#spare = undefined;
    };
    control.signal.addEventListener('abort', discard);
    const files = await source.files('url', control);
    const formats = [...(await source.files('formats', control)), ...donors];
    control.report('Opening', 0);
    const reader = await decoder.open(files, formats);
    // Where the file does not say which events come first, finding them is a whole pass.
    const stopFollowing = decoder.running.subscribe(({ Opening = 0 }: Running): void =>
      control.report('Opening', Opening),
    );
    const recording = await recordingOf({ name: source.name, files }, reader, {
      others: this.#met.others,
      sourceFiles: this.#sourceFiles,
      startWorker: this.host.startWorker,
    }).finally(stopFollowing);
    control.signal.throwIfAborted();
    this.#spare = undefined;
    this.state.value.opened?.decoder.stop();
    source.donors = donors;
    const opened = { recording, decoder, source };
    this.#met.add(source, true);
    this.state.set({ opened });
    this.visits.enter(source);
    // Only the overview has anything to show of counters.
    if (recording.hasCounters && address.value.view === BLANK_ADDRESS.view)
      navigate({ view: 'overview' }, 'replace');
    return opened;
  }

  /** Fetches the symbols that the link names. `perf-data view` may need a while to find them. */
  async #fetchSymbols({ source, recording }: Opened): Promise<void> {
    const title = 'Finding symbols';
    const files = await this.attempts.symbols.run(
      title,
      ({ signal, report }: Control): Promise<File[]> =>
        source.files('symbols', {
          signal,
          report: (_: string, done: number): void => report(title, done),
        }),
    );
    const results = await addTo(
      recording,
      files.filter(({ size }: File): boolean => size > 0),
    );
    if (results.length > 0 && !results.some(isUsed)) this.say(symbolsMessage(results));
  }

  /** If a recording is being opened, the symbols wait for it. */
  async #addSymbols(files: File[]): Promise<AddedSymbols[]> {
    if (files.length === 0) return [];
    while (this.#arriving) await this.#arriving.outcome;
    const { opened } = this.state.value;
    if (!opened) return [];
    opened.source.symbols.push(...files);
    return addTo(opened.recording, files);
  }
}

async function addTo(recording: Recording, files: File[]): Promise<AddedSymbols[]> {
  const results = files.length > 0 ? await recording.stacks.addSymbols(files) : [];
  if (results.length === 0) return results;
  await recording.events.forgetFiltered();
  recording.symbolsVersion.set(recording.symbolsVersion.value + 1);
  return results;
}
