// The viewer inside an exported HTML file. js/export/html.ts writes the elements that it reads.
import { render } from 'preact';
import { Loader, type Role } from './loading/loader.js';
import { App } from './shell/app.js';
import { navigate, parseAddress } from './state/address.js';

interface Contents {
  readonly title: string;
  readonly view: string;
  readonly files: readonly { readonly role: Role; readonly name: string }[];
}

function decode(piece: Element): Uint8Array<ArrayBuffer> {
  const text = atob(piece.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  piece.remove();
  return bytes;
}

/** A file is gzipped and cut into pieces, each of which is an element of base64. */
async function unpack(id: number | 'worker', onProgress?: (done: number) => void): Promise<Blob> {
  const pieces = document.querySelectorAll(`script[data-file="${id}"]`);
  let next = 0;
  const packed = new ReadableStream({
    pull(output: ReadableStreamDefaultController): void {
      if (next % 100 === 0) onProgress?.(next / pieces.length);
      if (next < pieces.length) output.enqueue(decode(pieces[next++]));
      else output.close();
    },
  });
  return new Response(packed.pipeThrough(new DecompressionStream('gzip')))
    .blob()
    .catch((): never => {
      throw new Error('This page is incomplete or damaged. Ask for it again.');
    });
}

async function start(): Promise<void> {
  const { title, view, files }: Contents = JSON.parse(
    document.getElementById('contents')?.textContent ?? '',
  );
  const code = URL.createObjectURL(new Blob([await unpack('worker')], { type: 'text/javascript' }));
  const loader = new Loader({ startWorker: (): Worker => new Worker(code), hasFiles: false });

  async function read(
    role: Role,
    _: AbortSignal,
    onProgress: (done: number) => void,
  ): Promise<File[]> {
    const found: File[] = [];
    for (const [id, file] of files.entries()) {
      if (file.role === role) found.push(new File([await unpack(id, onProgress)], file.name));
    }
    return found;
  }

  if (!location.hash) navigate(parseAddress(view), 'replace');
  loader.load('Unpacking', read, title);
  render(<App loader={loader} />, document.getElementById('app') as HTMLElement);
}

addEventListener('DOMContentLoaded', start);
