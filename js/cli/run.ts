import { TraceError, type TraceWarning } from '../base/error.js';
import { inert } from '../base/inert.js';
import type { FilePiece } from '../export/formats.js';
import type { Query } from '../query/query.js';
import { type OpenOptions, open } from '../trace/open.js';
import type { Trace } from '../trace/trace.js';
import { checkJobs } from '../wasm/threads/crew.js';
import {
  type Call,
  type Command,
  errorStatusOf,
  type FlagValues,
  type Output,
  type Superseded,
  UsageError,
} from './command.js';
import { InputFiles } from './io/input-files.js';
import { print, printError } from './io/output.js';
import { ProgressLine } from './io/progress.js';
import type { Recorder } from './io/recorder.js';
import { receiveEvents, removeTemporaries } from './io/signals.js';
import { Staging } from './io/staging.js';
import { standardInput } from './io/standard-input.js';
import { symbolsFrom } from './symbol-flags.js';

function warningLine(prefix: string, { code, count, message }: TraceWarning): string {
  return `perf-data: warning: ${inert(prefix + message)} (${code}${count > 1 ? `: ${count}` : ''})\n`;
}

/** The paths of the inputs that are not recordings. */
export function broughtPaths(values: FlagValues): string[] {
  return [values.formats ?? [], symbolsFrom(values).symbols as string[]].flat() as string[];
}

/** One run of a command, from its first input to the moment when its outputs appear. */
export class Run implements Call {
  readonly values: FlagValues;
  readonly inputs: readonly string[];
  readonly query: Query;
  readonly #opened: [input: string, trace: Trace][] = [];
  readonly #jobs: number | undefined;
  readonly #progress = new ProgressLine();
  /** Absent when the output is standard output. */
  readonly #staging: Staging | undefined;
  /** The recording on standard input, where that is a stream. */
  #recorder: Recorder | undefined;

  constructor(values: FlagValues, inputs: readonly string[], query: Query) {
    this.values = values;
    this.inputs = inputs;
    this.query = query;
    const { jobs } = values;
    this.#jobs = checkJobs('--jobs', /^\d+$/.test(String(jobs)) ? Number(jobs) : jobs);
    if (values.output !== undefined && values.output !== '-') {
      this.#staging = new Staging(new InputFiles(inputs, broughtPaths(values)));
    }
  }

  async open(input: string = this.inputs[0], options: OpenOptions = {}): Promise<Trace> {
    const source = input === '-' ? standardInput() : input;
    const shared = {
      onProgress: this.#progress.listener(),
      formats: this.values.formats as string[] | undefined,
      jobs: this.#jobs,
      ...symbolsFrom(this.values),
    };
    if (typeof source !== 'string') this.#recorder = source;
    const trace = await open(source, { ...shared, ...options }).catch((error: unknown): never => {
      if (!(error instanceof TraceError) || error.code === 'io') throw error;
      const shown = input === '-' ? 'standard input' : input;
      throw new TraceError(error.code, `${shown}: ${error.message}`, error.offset);
    });
    this.#opened.push([input, trace]);
    if (typeof source !== 'string') source.follow(trace);
    return trace;
  }

  write(output: Output): Promise<void> {
    const path = this.values.output as string | undefined;
    if (this.#staging && path !== '/dev/stdout')
      return this.#staging.addFile(path as string, output);
    return this.print(output);
  }

  print(output: Output): Promise<void> {
    return print(output, (isShown: boolean): void => {
      this.#recorder?.stopIfCut();
      if (isShown) this.#progress.clear();
    });
  }

  writeFolder(
    folder: string,
    pieces: AsyncIterable<FilePiece>,
    superseded?: Superseded,
  ): Promise<number> {
    if (!this.#staging) throw new UsageError('This output needs -o FOLDER.');
    return this.#staging.addFolder(folder, pieces, superseded);
  }

  /** Gives the exit status. */
  async perform(command: Command): Promise<number> {
    try {
      const outcome = await command.run(this).finally((): void => this.#progress.clear());
      // Ctrl-C may have ended a named pipe early, and not have been noticed yet.
      if (this.#staging) await receiveEvents();
      this.#recorder?.stopIfCut();
      const status = this.#conclude(command)
        ? Number(outcome === 'failed')
        : errorStatusOf(command);
      // An open stream would keep the process alive.
      if (this.#recorder && !command.keepsRunning) this.#close();
      return status;
    } catch (error) {
      this.#recorder?.stopIfCut();
      this.#close();
      throw error;
    } finally {
      removeTemporaries();
    }
  }

  #close(): void {
    for (const [, trace] of this.#opened) trace.close();
  }

  /** Prints the warnings, and puts the outputs in place unless one of them fails the run. Returns whether none did. */
  #conclude({ printsWarnings, keepsRunning }: Command): boolean {
    const { strict, output } = this.values;
    let failure: string | undefined;
    for (const [input, { warnings }] of this.#opened) {
      const prefix = this.inputs.length > 1 ? `${input}: ` : '';
      for (const warning of warnings) {
        if (!printsWarnings || output !== undefined) printError(warningLine(prefix, warning));
        if (warning.code === 'interrupted' && !keepsRunning) failure = 'the input broke off';
        if (strict) failure ??= '--strict does not allow warnings';
      }
    }
    if (!failure) {
      this.#staging?.commit();
    } else if (this.#staging?.isEmpty === false) {
      printError(
        `perf-data: Nothing was written to ${inert(String(output))}, because ${failure}.\n`,
      );
    }
    return !failure;
  }
}
