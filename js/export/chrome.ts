import { encodePairs } from '../analysis/pairs.js';
import { type Query, withQuery } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import type { Core, Pointer } from '../wasm/module.js';
import { sessionOf } from '../wasm/session.js';
import type { ExportOptions } from './formats.js';

interface ChromeBindings extends Core {
  chromeJob(trace: Pointer, query: Pointer, pairs: string): Pointer;
}

export function chunks(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncIterable<Uint8Array> {
  const pairs = encodePairs(options.pairs);
  return sessionOf(trace).chunks(
    (core: ChromeBindings, pointer: Pointer): Pointer =>
      withQuery(core, query, (chosen: Pointer): Pointer => core.chromeJob(pointer, chosen, pairs)),
    options,
  );
}
