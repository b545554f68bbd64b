import { spawn } from 'node:child_process';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { viewerFiles } from '../../export/viewer-files.js';
import type { Trace } from '../../trace/trace.js';
import { type Call, type Command, UsageError } from '../command.js';
import { isTerminal, printError } from '../io/output.js';
import { folderRoutes, type Routes, serve } from './server.js';
import { addSourceRoutes } from './source-code.js';

function portOf(given: unknown = '0'): number {
  if (/^\d+$/.test(String(given)) && Number(given) <= 65535) return Number(given);
  throw new UsageError(`--port must be a number from 0 to 65535, not ${given}.`);
}

/** Where that fails, as over ssh, the user still has the printed address. */
function openBrowser(url: string): void {
  const { platform, env } = process;
  if (platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) return;
  const openers: Partial<Record<string, string[]>> = {
    darwin: ['open'],
    win32: ['rundll32', 'url.dll,FileProtocolHandler'],
  };
  const [program, ...args] = openers[platform] ?? ['xdg-open'];
  spawn(program, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', (): void => {})
    .unref();
}

/** Adds a recording's files to the routes and to the page's link, under names with `prefix`. */
async function offer(
  trace: Trace,
  prefix: '' | 'old-',
  routes: Routes,
  link: URLSearchParams,
): Promise<void> {
  for (const { role, name, source } of await viewerFiles(trace)) {
    // The files of a --threads folder keep their names, which give their order. Any other name is
    // left out of the address.
    const file = role === 'url' && !/^data(\.\d+)?$/.test(name) ? 'perf.data' : name;
    const path = `files/${prefix && 'old/'}${file}`;
    routes.set(path, source);
    link.append(prefix + role, path);
  }
}

/** Folders are named only where the files' names are the same. */
function namesOf(inputs: readonly string[]): readonly string[] {
  const names = inputs.map((input: string): string => basename(resolve(input)));
  return names[0] === names[1] ? inputs : names;
}

async function run(call: Call): Promise<void> {
  const port = portOf(call.values.port);
  if (call.inputs.length > 2) throw new UsageError('view shows one recording, or compares two.');
  const [input, old] = call.inputs.toReversed();
  const [name, oldName] = namesOf(call.inputs).toReversed();
  if (old === '-' && input === '-')
    throw new UsageError('Only one recording can be standard input.');
  const routes = folderRoutes(fileURLToPath(new URL('./viewer', import.meta.url)));
  const link = new URLSearchParams(input === '-' ? {} : { name });
  const trace = await call.open(input, { onProgress: undefined });
  await offer(trace, '', routes, link);
  if (!call.values['no-source']) link.append('source', await addSourceRoutes(routes, trace, input));
  const oldTrace = old ? await call.open(old, { onProgress: undefined }) : undefined;
  if (oldTrace) {
    await offer(oldTrace, 'old-', routes, link);
    link.append('old-name', oldName);
  }
  // The run then fails, which a server would keep it from doing.
  if (call.values.strict && (trace.warnings.length || oldTrace?.warnings.length)) return;
  const fragment = old ? `#${new URLSearchParams({ view: 'flame', old: oldName })}` : '';
  const url = `${await serve(routes, port)}?${String(link).replaceAll('%2F', '/')}${fragment}`;
  await call.write([`${url}\n`]);
  if (!isTerminal(1)) return;
  printError('The viewer is served to this machine only. Ctrl+C stops it.\n');
  if (!call.values['no-open']) openBrowser(url);
}

export const command: Command = {
  flags: [
    ['--port <N>', 'the port on 127.0.0.1; by default, any that is free'],
    ['--no-open', 'only print the address, and start no browser'],
    ['--no-source', 'do not show the source files that debug information names'],
  ],
  notes: 'With two files, the page shows what changed from the first to the second.\n',
  takesManyInputs: true,
  takesQuery: false,
  takesSymbols: true,
  keepsRunning: true,
  run,
};
