// From a command's arguments to its run, with the flags that all commands share.
import { type Command, type Flag, type FlagValues, UsageError } from './command.js';
import { Flags } from './flags.js';
import { print } from './io/output.js';
import { defaultInput } from './io/standard-input.js';
import { queryFlags, queryFrom } from './query-flags.js';
import { broughtPaths, Run } from './run.js';
import { symbolFlags } from './symbol-flags.js';

const sharedFlags: readonly Flag[] = [
  [
    '-i, --input <FILE>',
    'the recording, or - for standard input. By default, what is piped in, or else ./perf.data',
    'repeats',
  ],
  ['-o, --output <FILE>', 'write to this file instead of standard output'],
  [
    '--formats <PATH>',
    'tracepoint formats for a recording that lost its own: another recording, or a copy of ' +
      '/sys/kernel/tracing',
    'repeats',
  ],
  ['--jobs <N>', 'use N threads, for the same output. By default, as many as help, up to 8'],
  ['--strict', 'if there is any warning, exit with status 1 and do not write the file of -o'],
  ['-h, --help', 'show this text'],
];

function flagsOf(name: string, summary: string, command: Command): Flags {
  const files = command.operands?.join(' ') ?? `[FILE${command.takesManyInputs ? '...' : ''}]`;
  const usage = `[FLAG...] ${files}`;
  return new Flags(name, usage, `${summary[0].toUpperCase()}${summary.slice(1)}.`, {
    Flags: command.flags,
    'Choosing events': command.takesQuery ? queryFlags : [],
    'Symbols, in addition to those found on this machine': command.takesSymbols ? symbolFlags : [],
    'Input and output': sharedFlags,
  });
}

async function inputsOf(
  name: string,
  command: Command,
  values: FlagValues,
  operands: string[],
): Promise<string[]> {
  const named = [...([values.input ?? []].flat() as string[]), ...operands];
  if (command.operands) {
    if (named.length !== command.operands.length) {
      throw new UsageError(`${name} needs the recordings ${command.operands.join(' and ')}.`);
    }
  } else if (named.length > 1 && !command.takesManyInputs) {
    throw new UsageError(`${name} reads one recording, but ${named.length} are named.`);
  }
  if (named.includes('') || values.output === '') throw new UsageError('A file name is empty.');
  return named.length > 0 ? named : [await defaultInput(broughtPaths(values))];
}

/** Gives the exit status. */
export async function runCommand(
  name: string,
  summary: string,
  command: Command,
  args: string[],
): Promise<number> {
  const flags = flagsOf(name, summary, command);
  const { values, operands } = flags.parse(args);
  if (values.help) {
    await print([flags.help(), command.notes ? `\n${command.notes}` : '']);
    return 0;
  }
  const query = command.takesQuery ? queryFrom(values) : {};
  const inputs = await inputsOf(name, command, values, operands);
  return new Run(values, inputs, query).perform(command);
}
