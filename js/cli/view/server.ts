import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ioError } from '../../base/error.js';
import { type ByteSource, bufferSource, chunksOf } from '../../sources/source.js';

/** By the path under the server's base. */
export type Routes = Map<string, () => Promise<ByteSource>>;

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  '': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
};

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/**
 * A page that uses DNS rebinding still sends its own host name, and so is refused. Any port is
 * allowed, since a tunnel changes it.
 */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Lists the files of `folder` now, so that no request is ever turned into a path. */
export function folderRoutes(folder: string): Routes {
  const routes: Routes = new Map();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    const path = relative(folder, file)
      .replaceAll('\\', '/')
      .replace(/^index\.html$/, '');
    if (entry.isFile())
      routes.set(path, async (): Promise<ByteSource> => bufferSource(readFileSync(file)));
  }
  return routes;
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { ...HEADERS, 'content-type': 'text/plain' }).end(`${reason}\n`);
}

/** Serves the routes on loopback, under a path that the machine's other users cannot guess. */
export async function serve(routes: Routes, port: number): Promise<URL> {
  const base = `/${randomBytes(12).toString('hex')}/`;

  async function answer(
    { method, headers, url = '' }: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    if (!LOOPBACK_HOST.test(headers.host ?? ''))
      return refuse(response, 403, 'Only localhost is served.');
    if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405, 'Only GET is served.');
    const path = url.split('?')[0].slice(base.length);
    const route = url.startsWith(base) && routes.get(path);
    if (!route)
      return refuse(
        response,
        404,
        'There is no such page. Use the whole address that perf-data printed.',
      );
    const source = await route();
    // A recording is never a page or a script, whatever its name.
    const type = !path.startsWith('files/') && MEDIA_TYPES[extname(path)];
    response.writeHead(200, {
      ...HEADERS,
      'content-type': type || 'application/octet-stream',
      'content-length': source.size,
    });
    await pipeline(chunksOf(source), response);
  }

  const server = createServer((request: IncomingMessage, response: ServerResponse): void => {
    answer(request, response).catch((error: Error): unknown =>
      response.headersSent ? response.destroy() : refuse(response, 500, error.message),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause: unknown): never => {
    throw ioError(`listen on port ${port}`, cause);
  });
  return new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`);
}
