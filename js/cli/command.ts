import type { FilePiece } from '../export/formats.js';
import type { Query } from '../query/query.js';
import type { OpenOptions } from '../trace/open.js';
import type { Trace } from '../trace/trace.js';

/**
 * One flag. Its syntax is as in `'-F, --fields <LIST>'`, or `'--ns'` for one that takes no value.
 * A flag that `repeats` gives the list of all its values; any other gives the last.
 */
export type Flag = readonly [syntax: string, help: string, repetition?: 'repeats'];
/** The flags that were given, by their long names without the dashes in front. */
export type FlagValues = Record<string, string | boolean | string[] | undefined>;
export type Output = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

/** Given the paths that were written in a folder, returns those of older files there to delete. */
export type Superseded = (written: readonly string[]) => readonly string[];

/** One run of a command. */
export interface Call {
  /** The flags that were given, the shared ones too (`output`, `strict`, `symfs`, ...). */
  readonly values: FlagValues;
  /** The recordings named, or else `-` or `perf.data`. There is one, unless the command takes many. */
  readonly inputs: readonly string[];
  /** What the query flags ask for. */
  readonly query: Query;
  /**
   * Opens an input, by default the first, with the shared flags and a progress line. Its warnings
   * are printed when the command ends.
   */
  open(input?: string, options?: OpenOptions): Promise<Trace>;
  /**
   * Writes to standard output, or to the file of `-o`. That file appears only once the whole command
   * has succeeded. It replaces no input, and is no more readable than the recordings.
   */
  write(output: Output): Promise<void>;
  /** Writes to standard output, even with `-o`. */
  print(output: Output): Promise<void>;
  /**
   * Adds files to a folder under the same rules, replacing any of the same name, and returns their
   * count.
   */
  writeFolder(
    folder: string,
    pieces: AsyncIterable<FilePiece>,
    superseded?: Superseded,
  ): Promise<number>;
}

export interface Command {
  /** Its own flags, which replace shared ones of the same name. */
  readonly flags: readonly Flag[];
  /** A paragraph for the end of `--help`. */
  readonly notes?: string;
  /** Whether it takes the query flags. */
  readonly takesQuery: boolean;
  /** Whether it takes `--symfs`, `--kallsyms` and the other flags for symbols. */
  readonly takesSymbols?: boolean;
  readonly takesManyInputs?: boolean;
  /** The names of its recordings in the help, if it needs exactly those. */
  readonly operands?: readonly string[];
  /** Whether it keeps exit status 1 for a run that gives `'failed'`, so that errors give 2. */
  readonly isTest?: boolean;
  /** Whether its output already lists the trace's warnings. */
  readonly printsWarnings?: boolean;
  /** Whether it goes on using its trace after `run`, as a server does. */
  readonly keepsRunning?: boolean;
  run(call: Call): Promise<void> | Promise<'failed' | undefined>;
}

/** The exit status for an input that cannot be read, or an output that cannot be written. */
export const errorStatusOf = ({ isTest }: Command): number => (isTest ? 2 : 1);

/** A mistake in the command line, which ends the command with exit status 2. */
export class UsageError extends Error {}
