import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';

export const STRICT_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

const CONTENT_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Serves `folder` on loopback under the path `base`, with `headers` on every response and the
 * markup `page` as its index. Gives `{ url, requests, close }`, where `requests` lists the paths
 * asked for so far.
 */
export async function serve(folder, { base = '/', headers = {}, page } = {}) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    requests.push(pathname);
    const file = path.join(folder, pathname.slice(base.length).replace(/(^|\/)$/, '$1index.html'));
    const made = page && pathname === base && Buffer.from(`<!doctype html>${page}`);
    const body = made || (pathname.startsWith(base) && (await readFile(file).catch(() => {})));
    if (!body) return response.writeHead(404, headers).end();
    const type = CONTENT_TYPES[path.extname(file)] ?? 'application/octet-stream';
    response.writeHead(200, { 'content-type': type, 'content-length': body.length, ...headers });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
