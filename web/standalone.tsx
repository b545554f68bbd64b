// The viewer inside an exported HTML file. js/export/html.ts writes the elements that it reads.
import type { Control } from './loading/attempt.js';
import type { Linked } from './loading/host.js';
import { Loader } from './loading/loader.js';
import type { Role } from './loading/source.js';
import { start } from './shell/app.js';
import { navigate, parseAddress } from './state/address.js';

interface Contents {
  readonly title: string;
  readonly view: string;
  readonly files: readonly { readonly role: Role; readonly name: string }[];
}

const DAMAGED = 'This page is incomplete or damaged. Ask for it again.';

function decode(piece: Element): Uint8Array<ArrayBuffer> {
  const text = atob(piece.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  piece.remove();
  return bytes;
}

/** A file is cut into pieces, each of which is gzipped, and is an element of base64. */
async function unpack(
  id: number | 'worker' | 'manual',
  onProgress?: (done: number) => void,
): Promise<Blob> {
  const pieces = document.querySelectorAll(`script[data-file="${id}"]`);
  const parts: Blob[] = [];
  try {
    for (const piece of pieces) {
      onProgress?.(parts.length / pieces.length);
      const packed = new Blob([decode(piece)]).stream();
      parts.push(await new Response(packed.pipeThrough(new DecompressionStream('gzip'))).blob());
    }
  } catch {
    throw new Error(DAMAGED);
  }
  return new Blob(parts);
}

async function unpackedUrl(id: 'worker' | 'manual', type: string): Promise<string> {
  return URL.createObjectURL(new Blob([await unpack(id)], { type }));
}

async function load(): Promise<void> {
  if (!document.getElementById('end')) throw new Error(DAMAGED);
  const { title, view, files }: Contents = JSON.parse(
    document.getElementById('contents')?.textContent ?? '',
  );
  const code = await unpackedUrl('worker', 'text/javascript');
  const manual = await unpackedUrl('manual', 'text/html');
  // Unpacking uses up the elements, so a cancelled unpacking continues and is kept for the next
  // try.
  const unpacked: Promise<Blob>[] = [];

  async function read(role: Role, { report }: Control): Promise<File[]> {
    const found: File[] = [];
    for (const [id, file] of files.entries()) {
      if (file.role !== role) continue;
      unpacked[id] ??= unpack(id, (done: number): void => report('Unpacking', done));
      found.push(new File([await unpacked[id]], file.name));
    }
    return found;
  }

  if (!location.hash) navigate(parseAddress(view), 'replace');
  start(
    new Loader({
      startWorker: (): Worker => new Worker(code),
      linked: (): Linked => ({ name: title, read }),
      hasFiles: false,
      manual,
    }),
  );
}

addEventListener('DOMContentLoaded', (): void => {
  load().catch((): void => document.getElementById('unstarted')?.replaceChildren(DAMAGED));
});
