// The viewer and a recording as one page. web/standalone.tsx reads what this writes.
import { TraceError, throwIfAborted } from '../base/error.js';
import type { Query } from '../query/query.js';
import { type ByteSource, chunksOf } from '../sources/source.js';
import type { Trace } from '../trace/trace.js';
import type { ExportOptions } from './formats.js';
import { type ViewerFile, viewerFiles } from './viewer-files.js';

const encoder = /* @__PURE__ */ new TextEncoder();

/** With no `<`, text from a file can neither end its element nor start a comment. */
function contentsElement(contents: object): Uint8Array {
  const json = JSON.stringify(contents).replaceAll('<', '\\u003c');
  return encoder.encode(`<script type="application/json" id="contents">${json}</script>\n`);
}

/** Pieces are gzipped apart, so that the platform's threads can work on several at once. */
const PIECE_SIZE = 1 << 20;
const PIECES_AT_ONCE = 8;
/** So many bytes are passed to a function as its arguments. A multiple of 3 needs no padding. */
const BASE64_STEP = 3 << 13;

async function gzipToBase64(bytes: Uint8Array): Promise<string> {
  const { readable, writable } = new CompressionStream('gzip');
  const writer = writable.getWriter();
  const [packed] = await Promise.all([
    new Response(readable).arrayBuffer(),
    writer.write(bytes.slice()),
    writer.close(),
  ]);
  let base64 = '';
  for (let at = 0; at < packed.byteLength; at += BASE64_STEP) {
    const step = new Uint8Array(packed).subarray(at, at + BASE64_STEP);
    base64 += btoa(String.fromCharCode.apply(null, step as unknown as number[]));
  }
  return base64;
}

function pieceElement(file: number, base64: string): Uint8Array {
  return encoder.encode(`<script type="text/plain" data-file="${file}">${base64}</script>\n`);
}

async function* pieces(
  file: number,
  source: ByteSource,
  { signal, onProgress, pack = gzipToBase64 }: ExportOptions,
): AsyncGenerator<Uint8Array> {
  const pending: Promise<Uint8Array>[] = [];
  let bytesRead = 0;
  for await (const chunk of chunksOf(source, PIECE_SIZE)) {
    throwIfAborted(signal);
    bytesRead += chunk.length;
    onProgress?.({ bytesRead, totalBytes: source.size });
    pending.push(pack(chunk).then((base64: string): Uint8Array => pieceElement(file, base64)));
    if (pending.length === PIECES_AT_ONCE) yield* pending.splice(0, 1);
  }
  yield* pending;
}

/**
 * A user who filters an export expects to share only what matches, but this format holds the whole
 * recording.
 */
function refuseFilter(query: Query): void {
  const { order: _, labels: __, ...filter } = query;
  if (Object.values(filter).every((member: unknown): boolean => member === undefined)) return;
  throw new TraceError(
    'bad-argument',
    'The html export holds the whole recording, so it takes no filter. Filter in the page, or use another format to share only some events.',
  );
}

export async function* chunks(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncGenerator<Uint8Array> {
  refuseFilter(query);
  const files = await viewerFiles(trace, options);
  const { title = files[0].name, view = '' } = options;
  yield encoder.encode((await import('generated:viewer')).page);
  yield contentsElement({
    title,
    view,
    files: files.map(({ role, name }: ViewerFile): object => ({ role, name })),
  });
  for (const [index, file] of files.entries()) yield* pieces(index, await file.source(), options);
  // A page that was cut between two pieces lacks this.
  yield encoder.encode('<template id="end"></template>\n');
}
