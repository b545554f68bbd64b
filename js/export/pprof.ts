import { emptyTableToken, Label, Profile, Sample, StringTable, ValueType } from 'pprof-format';
import {
  TreeBits,
  TreeCollection,
  type TreeDocument,
  type TreesDocument,
} from '../analysis/call-tree.js';
import type { Core, Pointer } from '../core/module.js';
import { sessionOf } from '../core/session.js';
import type { Query } from '../query.js';
import { FrameTable } from '../symbols/frames.js';
import type { Trace } from '../trace.js';
import type { ExportOptions } from './formats.js';
import { locationsOf } from './pprof-locations.js';

interface PprofBindings extends Core {
  treesFrames(trees: Pointer): Pointer;
  treesNodes(trees: Pointer): Uint8Array;
}

/** A `pd_call_node` is two 32-bit and two 64-bit numbers. */
const NODE_WORDS = 6;
const NO_PARENT = 0xffffffff;
/** Of the samples that are held as objects at one time. */
const BATCH_NUMBERS = 1 << 15;

/** Each event has two columns of its own, so that no reader adds two events together. */
function sampleTypesOf({ trees }: TreesDocument, strings: StringTable): ValueType[] {
  const columns = trees.flatMap(({ event, unit }: TreeDocument): string[][] => [
    [trees.length > 1 ? `${event}_samples` : 'samples', 'count'],
    [event, unit ?? 'count'],
  ]);
  // pprof refuses a profile with no column.
  if (columns.length === 0) columns.push(['samples', 'count']);
  return columns.map(
    ([type, unit]: string[]): ValueType =>
      new ValueType({ type: strings.dedup(type), unit: strings.dedup(unit) }),
  );
}

function labelsOf({ threads }: TreesDocument, strings: StringTable): Label[][] {
  return threads.map((thread: object): Label[] =>
    Object.entries(thread).map(
      ([key, value]: [string, unknown]): Label =>
        new Label({ key: strings.dedup(key), str: strings.dedup(`${value}`) }),
    ),
  );
}

/** The library is quicker with numbers. */
function narrowed(value: bigint): number | bigint {
  return value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

/** A root stands for an event, its children for threads, and the rest for frames. */
function* samplesOf(
  nodes: ArrayBuffer,
  { trees }: TreesDocument,
  labels: Label[][],
): Generator<Sample> {
  const words = new Uint32Array(nodes);
  const weights = new BigUint64Array(nodes);
  const columns = new Map(
    trees.map(({ number }: TreeDocument, index: number): [number, number] => [number, index * 2]),
  );
  for (let leaf = 0; leaf * NODE_WORDS < words.length; leaf++) {
    if (!(words[leaf * NODE_WORDS + 2] | words[leaf * NODE_WORDS + 3])) continue;
    const path: number[] = [];
    for (let node = leaf; node !== NO_PARENT; node = words[node * NODE_WORDS]) {
      path.push(words[node * NODE_WORDS + 1] + 1);
    }
    const column = columns.get((path.pop() as number) - 1) as number;
    const label = labels[(path.pop() as number) - 1];
    const value = new Array<number | bigint>(trees.length * 2).fill(0);
    value[column] = narrowed(weights[leaf * 3 + 1]);
    value[column + 1] = narrowed(weights[leaf * 3 + 2]);
    yield new Sample({ locationId: path, value, label });
  }
}

/** Protocol buffers that follow each other are read as one, so samples can go in batches. */
function* messagesOf(core: PprofBindings, collection: TreeCollection): Generator<Uint8Array> {
  const document = collection.describe();
  const table = new FrameTable(core.treesFrames(collection.pointer));
  table.update(core);
  const nodes = core.treesNodes(collection.pointer).slice().buffer;
  const stringTable = new StringTable();
  const sampleType = sampleTypesOf(document, stringTable);
  const labels = labelsOf(document, stringTable);
  const main = sampleType[1] ?? sampleType[0];
  const head = { sampleType, periodType: main, defaultSampleType: main.type, stringTable };
  yield new Profile({ ...locationsOf(table, stringTable), ...head }).encode();

  const noStrings = new StringTable(emptyTableToken);
  let sample: Sample[] = [];
  let size = 0;
  for (const next of samplesOf(nodes, document, labels)) {
    sample.push(next);
    size += next.locationId.length + next.value.length;
    if (size < BATCH_NUMBERS) continue;
    yield new Profile({ sample, stringTable: noStrings }).encode();
    [sample, size] = [[], 0];
  }
  if (size) yield new Profile({ sample, stringTable: noStrings }).encode();
}

async function* gzipped(pieces: Iterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  const plain = new ReadableStream({
    pull(controller: ReadableStreamDefaultController): void {
      const { done, value } = pieces.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const reader = plain.pipeThrough(new CompressionStream('gzip')).getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    await reader.cancel();
  }
}

export async function* chunks(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncGenerator<Uint8Array> {
  const session = sessionOf(trace);
  const collection = new TreeCollection(session, TreeBits.byFrame, options.event);
  try {
    await collection.fill(query, options);
    yield* gzipped(messagesOf(session.core as PprofBindings, collection));
  } finally {
    collection.free();
  }
}
