import { spawn } from 'node:child_process';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { viewerFiles } from '../../export/viewer-files.js';
import { type Call, type Command, UsageError } from '../command.js';
import { isTerminal, printError } from '../io/output.js';
import { folderRoutes, serve } from './server.js';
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

async function run(call: Call): Promise<void> {
  const port = portOf(call.values.port);
  const trace = await call.open(undefined, { onProgress: undefined });
  const files = await viewerFiles(trace);
  const routes = folderRoutes(fileURLToPath(new URL('./viewer', import.meta.url)));
  const [input] = call.inputs;
  const link = new URLSearchParams(input === '-' ? {} : { name: basename(resolve(input)) });
  for (const { role, name, source } of files) {
    // The files of a --threads folder keep their names, which give their order. Any other name is
    // left out of the address.
    const path = `files/${role === 'url' && !/^data(\.\d+)?$/.test(name) ? 'perf.data' : name}`;
    routes.set(path, source);
    link.append(role, path);
  }
  if (!call.values['no-source']) link.append('source', addSourceRoutes(routes, trace));
  const url = `${await serve(routes, port)}?${String(link).replaceAll('%2F', '/')}`;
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
  takesQuery: false,
  takesSymbols: true,
  keepsRunning: true,
  run,
};
