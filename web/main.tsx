// The hosted viewer.
import type { Control } from './loading/attempt.js';
import { download, nameOf } from './loading/download.js';
import { EXAMPLES } from './loading/examples.js';
import type { Linked } from './loading/host.js';
import { Loader } from './loading/loader.js';
import type { Role } from './loading/source.js';
import { start } from './shell/app.js';

function linked(search: string): Linked | undefined {
  const link = new URLSearchParams(search);
  const example = link.get('example') ?? '';
  if (EXAMPLES.has(example)) link.set('url', `examples/${example}.data`);
  if (EXAMPLES.get(example)?.hasSymbols) link.set('symbols', `examples/${example}.symbols`);

  async function read(role: Role, control: Control): Promise<File[]> {
    const files: File[] = [];
    for (const url of link.getAll(role)) files.push(await download(url, control));
    return files;
  }
  const url = link.get('url');
  return url ? { name: link.get('name') ?? nameOf(url), read } : undefined;
}

const loader = new Loader({
  startWorker: (): Worker => new Worker(new URL('worker.js', import.meta.url), { type: 'module' }),
  linked,
  hasFiles: true,
  manual: 'manual.html',
});
const example = new URLSearchParams(location.search).get('example');
if (example !== null && !EXAMPLES.has(example)) {
  const known = [...EXAMPLES.keys()].join(', ');
  loader.say({ isError: true, text: `There is no example "${example}". Use one of ${known}.` });
}
start(loader);
