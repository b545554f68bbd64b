import { TreeCollection } from '../analysis/call-tree.js';
import { refuse } from '../base/error.js';
import type { Query } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { TreeBits } from '../wasm/constants.js';
import type { Core, Pointer } from '../wasm/module.js';
import { sessionOf } from '../wasm/session.js';
import type { ExportOptions } from './formats.js';

interface FoldedBindings extends Core {
  foldedTask(trace: Pointer, trees: Pointer, countsSamples: boolean): Pointer;
}

export async function* chunks(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncGenerator<Uint8Array> {
  const { weight = 'period', annotate, signal } = options;
  if (weight !== 'period' && weight !== 'samples') refuse('weight', 'period or samples', weight);
  const session = sessionOf(trace);
  const sameness = annotate ? TreeBits.byKind : TreeBits.byName;
  const collection = new TreeCollection(session, TreeBits.byComm | sameness, options);
  try {
    await collection.fill(query, options);
    yield* session.chunks(
      (core: FoldedBindings, pointer: Pointer): Pointer =>
        core.foldedTask(pointer, collection.pointer, weight === 'samples'),
      { parts: [], signal },
    );
  } finally {
    collection.free();
  }
}
