import { baseName } from '../text/names.js';

function nameOf(url: URL): string {
  const name = baseName(url.pathname) || url.host;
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

/** Fetches a file once, for both workers. A browser keeps a large Blob on disk. */
export async function download(
  link: string,
  signal: AbortSignal,
  onProgress?: (done: number) => void,
): Promise<File> {
  const url = new URL(link, location.href);
  const response = await request(url, signal);
  const total = Number(response.headers.get('content-length')) || Number.POSITIVE_INFINITY;
  let received = 0;
  const counter = new TransformStream({
    transform(chunk: Uint8Array, output: TransformStreamDefaultController): void {
      received += chunk.length;
      onProgress?.(Math.min(1, received / total));
      output.enqueue(chunk);
    },
  });
  return new File([await new Response(response.body?.pipeThrough(counter)).blob()], nameOf(url));
}
