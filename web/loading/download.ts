import { baseName } from '../text/names.js';
import type { Control } from './attempt.js';

/** The last part of a link's path. A `%` that begins no escape stays as it is. */
export function nameOf(link: string): string {
  const name = baseName(link.replace(/\/*([?#].*)?$/s, ''));
  return new URLSearchParams(`n=${name.replace(/[&+]/g, encodeURIComponent)}`).get('n') ?? name;
}

async function request(url: URL, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal, referrerPolicy: 'no-referrer' }).catch((): never => {
    const advice = url.origin === location.origin ? '' : ', or does not allow this page (CORS)';
    throw new Error(`Cannot fetch ${url.href}: its server did not answer${advice}.`);
  });
  if (response.ok) return response;
  throw new Error(`Cannot fetch ${url.href}: its server answered ${response.status}.`);
}

/** Fetches a whole file. A browser keeps a large Blob on disk. */
export async function download(link: string, { signal, report }: Control): Promise<File> {
  if (!URL.canParse(link, location.href))
    throw new Error(`Cannot fetch ${link}: it is not a valid URL.`);
  const url = new URL(link, location.href);
  report('Downloading', 0);
  const response = await request(url, signal);
  const total = Number(response.headers.get('content-length')) || Number.POSITIVE_INFINITY;
  let received = 0;
  const counter = new TransformStream({
    transform(chunk: Uint8Array, output: TransformStreamDefaultController): void {
      received += chunk.length;
      report('Downloading', Math.min(1, received / total));
      output.enqueue(chunk);
    },
  });
  const blob = await new Response(response.body?.pipeThrough(counter)).blob().catch((): never => {
    throw new Error(`Cannot fetch ${url.href}: the download broke off, or the disk is full.`);
  });
  return new File([blob], nameOf(link));
}
