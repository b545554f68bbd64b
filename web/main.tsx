// The hosted viewer.
import { render } from 'preact';
import { download } from './loading/download.js';
import { EXAMPLES } from './loading/examples.js';
import { Loader, type Role } from './loading/loader.js';
import { App } from './shell/app.js';

const loader = new Loader({
  startWorker: (): Worker => new Worker(new URL('worker.js', import.meta.url), { type: 'module' }),
  hasFiles: true,
});
render(<App loader={loader} />, document.getElementById('app') as HTMLElement);

const link = new URLSearchParams(location.search);
const example = link.get('example') ?? '';
if (EXAMPLES.has(example)) link.set('url', `examples/${example}.data`);
if (EXAMPLES.get(example)?.hasSymbols) link.set('symbols', `examples/${example}.symbols`);

async function read(
  role: Role,
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<File[]> {
  const files: File[] = [];
  for (const url of link.getAll(role)) files.push(await download(url, signal, onProgress));
  return files;
}

if (link.has('url')) loader.load('Downloading', read, link.get('name') ?? undefined);
