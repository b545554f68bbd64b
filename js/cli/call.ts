// The flags and the services that all commands share.
import { sessionOf } from '../core/session.js';
import { TraceError, type TraceWarning } from '../error.js';
import { inert } from '../inert.js';
import { type OpenOptions, open } from '../open.js';
import type { Source } from '../sources/resolve.js';
import type { Trace } from '../trace.js';
import {
  type Call,
  type Command,
  type FlagOptions,
  type FlagValues,
  type Output,
  UsageError,
} from './command.js';
import { print, printError, writeWhole } from './output.js';
import { ProgressLine } from './progress.js';
import { queryFrom, queryHelp, queryOptions } from './query-flags.js';
import { outliveRecorder } from './signals.js';
import { symbolHelp, symbolOptions, symbolsFrom } from './symbol-flags.js';

const sharedOptions: FlagOptions = {
  input: { type: 'string', short: 'i', multiple: true },
  output: { type: 'string', short: 'o' },
  formats: { type: 'string', multiple: true },
  strict: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
};

const sharedHelp = `Input and output:
  -i, --input FILE   the recording: ./perf.data by default, - for standard input
  -o, --output FILE  write there, not to standard output
  --formats PATH     tracepoint formats for a recording that lost its own: another
                     recording, or a copy of /sys/kernel/tracing
  --strict           exit with status 1 if there is any warning
`;

function helpOf(name: string, summary: string, command: Command): string {
  return [
    `Usage: perf-data ${name} [FLAG...] [FILE${command.takesManyInputs ? '...' : ''}]\n`,
    `${summary[0].toUpperCase()}${summary.slice(1)}.\n`,
    command.help,
    command.takesQuery && queryHelp,
    command.takesSymbols && symbolHelp,
    sharedHelp,
  ]
    .filter(Boolean)
    .join('\n');
}

/** `parseArgs` refuses a value that starts with one dash, as in `-F -cpu`, unless it is joined. */
function withValuesJoined(args: readonly string[], options: FlagOptions): string[] {
  const joined = [...args];
  for (let i = 0; i + 1 < joined.length && joined[i] !== '--'; i++) {
    if (!/^-[^-]./.test(joined[i + 1]) && !/^-\d/.test(joined[i + 1])) continue;
    for (const [name, { type, short }] of Object.entries(options)) {
      if (type !== 'string' || ![`--${name}`, `-${short}`].includes(joined[i])) continue;
      joined.splice(i, 2, `--${name}=${joined[i + 1]}`);
    }
  }
  return joined;
}

function parseFlags(
  name: string,
  command: Command,
  args: string[],
): { values: FlagValues; positionals: string[] } {
  // Where two flags have one letter, the first counts.
  const options = {
    ...command.options,
    ...sharedOptions,
    ...(command.takesQuery ? queryOptions : {}),
    ...(command.takesSymbols ? symbolOptions : {}),
    ...command.options,
  };
  try {
    return process
      .getBuiltinModule('node:util')
      .parseArgs({ args: withValuesJoined(args, options), options, allowPositionals: true });
  } catch (error) {
    const [cause] = (error as Error).message.split('. To specify a positional');
    throw new UsageError(`${cause}\n\`perf-data ${name} --help\` lists the flags.`);
  }
}

function sourceOf(input: string): Source {
  if (input !== '-') return input;
  const isFile = process.getBuiltinModule('node:fs').fstatSync(0).isFile();
  if (isFile && process.platform === 'linux') return '/dev/stdin';
  if (process.stdin.isTTY)
    throw new UsageError('Standard input is a terminal. Pipe a recording in, or name a file.');
  return process.stdin;
}

function warningLine(prefix: string, { code, count, message }: TraceWarning): string {
  return `perf-data: warning: ${inert(prefix + message)} (${code}${count > 1 ? `: ${count}` : ''})\n`;
}

/** Gives the exit status. */
export async function runCommand(
  name: string,
  summary: string,
  command: Command,
  args: string[],
): Promise<number> {
  const { values, positionals } = parseFlags(name, command, args);
  if (values.help) {
    await print([helpOf(name, summary, command)]);
    return 0;
  }
  const named = [...([values.input ?? []].flat() as string[]), ...positionals];
  const inputs = named.length > 0 ? named : ['perf.data'];
  if (inputs.length > 1 && !command.takesManyInputs) {
    throw new UsageError(`${name} reads one recording, but ${inputs.length} are named.`);
  }
  if (inputs.includes('') || values.output === '') throw new UsageError('A file name is empty.');
  const opened: [prefix: string, trace: Trace][] = [];
  const progress = new ProgressLine();
  const call: Call = {
    values,
    inputs,
    query: command.takesQuery ? queryFrom(values) : {},
    async open(input: string = inputs[0], options: OpenOptions = {}): Promise<Trace> {
      const shared = {
        onProgress: progress.listener(),
        formats: values.formats as string[] | undefined,
        ...symbolsFrom(values),
      };
      const prefix = inputs.length > 1 ? `${input}: ` : '';
      const trace = await open(sourceOf(input), { ...shared, ...options }).catch(
        (error: unknown): never => {
          if (!(error instanceof TraceError) || error.code === 'io') throw error;
          const shown = input === '-' ? 'standard input' : input;
          throw new TraceError(error.code, `${shown}: ${error.message}`, error.offset);
        },
      );
      opened.push([prefix, trace]);
      if (input === '-' && sessionOf(trace).parts[0].size === undefined) outliveRecorder();
      return trace;
    },
    write: (output: Output): Promise<void> =>
      typeof values.output === 'string' && values.output !== '-'
        ? writeWhole(values.output, output, inputs)
        : print(output, progress),
  };
  try {
    await command.run(call);
  } catch (error) {
    // An open stream would keep the process alive.
    for (const [, trace] of opened) trace.close();
    throw error;
  } finally {
    progress.clear();
  }
  const lines = opened.flatMap(([prefix, trace]: [string, Trace]): string[] =>
    trace.warnings.map((warning: TraceWarning): string => warningLine(prefix, warning)),
  );
  if (!command.printsWarnings || values.output !== undefined) printError(lines.join(''));
  if (inputs.includes('-') && name !== 'view') for (const [, trace] of opened) trace.close();
  return values.strict && lines.length > 0 ? 1 : 0;
}
