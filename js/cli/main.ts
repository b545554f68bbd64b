import { TraceError } from '../base/error.js';
import { inert } from '../base/inert.js';
import { useCompiledCore } from '../wasm/load.js';
import { runCommand } from './call.js';
import { type Command, errorStatusOf, UsageError } from './command.js';
import { ClosedPipe, print, printError } from './io/output.js';
import type { Launch } from './launch.js';

declare const launch: Launch;

interface Entry {
  readonly summary: string;
  /** Only the command that runs is loaded. */
  readonly load: () => Promise<{ command: Command }>;
}

const commands: Readonly<Record<string, Entry>> = {
  info: {
    summary: 'what was recorded, where and when',
    load: (): ReturnType<Entry['load']> => import('./info/index.js'),
  },
  json: {
    summary: 'one line of JSON for each event',
    load: (): ReturnType<Entry['load']> => import('./json.js'),
  },
  script: {
    summary: 'the text of `perf script`',
    load: (): ReturnType<Entry['load']> => import('./script.js'),
  },
  report: {
    summary: 'top functions, system call times, scheduling delays and spans',
    load: (): ReturnType<Entry['load']> => import('./report/index.js'),
  },
  diff: {
    summary: 'what changed between two recordings',
    load: (): ReturnType<Entry['load']> => import('./diff/index.js'),
  },
  group: {
    summary: 'counts, sums and percentiles by any fields, or by time',
    load: (): ReturnType<Entry['load']> => import('./group/index.js'),
  },
  export: {
    summary: 'stacks, a timeline or tables, for other tools',
    load: (): ReturnType<Entry['load']> => import('./export/index.js'),
  },
  view: {
    summary: 'show the recording in a browser',
    load: (): ReturnType<Entry['load']> => import('./view/index.js'),
  },
};

function overview(): string {
  const rows = Object.entries(commands).map(
    ([name, { summary }]: [string, Entry]): string => `  ${name.padEnd(8)} ${summary}\n`,
  );
  return `Usage: perf-data COMMAND [FLAG...] [FILE]

Reads a Linux perf.data recording, or a Mono profiler log. With no FILE it reads
what is piped in, or else ./perf.data. The FILE - is standard input.

${rows.join('')}
\`perf-data COMMAND --help\` lists a command's flags.
`;
}

function version(): string {
  const manifest = new URL('../package.json', import.meta.url);
  return JSON.parse(process.getBuiltinModule('node:fs').readFileSync(manifest, 'utf8')).version;
}

async function run([name, ...args]: string[]): Promise<number> {
  if (name === 'help' && args.length > 0) return run([args[0], '--help']);
  if (name === undefined) {
    printError(overview());
    return 2;
  }
  if (name === '--version' || name === 'help' || name === '--help' || name === '-h') {
    await print([name === '--version' ? `${version()}\n` : overview()]);
    return 0;
  }
  if (!Object.hasOwn(commands, name)) {
    const names = Object.keys(commands).join(', ');
    throw new UsageError(`There is no command "${name}". The commands are ${names}.`);
  }
  const { summary, load } = commands[name];
  const { command } = await load();
  return runCommand(name, summary, command, args).catch((error: unknown): number =>
    fail(error, errorStatusOf(command)),
  );
}

function fail(error: unknown, errorStatus: number = 1): number {
  if (error instanceof ClosedPipe) return 0;
  if (!(error instanceof TraceError || error instanceof UsageError)) {
    console.error(error);
    return errorStatus;
  }
  const isWrongCall =
    error instanceof UsageError || ['bad-query', 'bad-argument'].includes(error.code);
  // A filter's error has lines of its own, which point at the column.
  const message = isWrongCall
    ? error.message.split('\n').map(inert).join('\n')
    : inert(error.message);
  printError(`perf-data: ${message}\n`);
  return isWrongCall ? 2 : errorStatus;
}

useCompiledCore(launch.core);
run(process.argv.slice(2))
  .catch(fail)
  .then((status: number): void => {
    process.exitCode = status;
  });
