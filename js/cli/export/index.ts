import { refuse } from '../../base/error.js';
import { exportFile, exportFiles, zipped } from '../../export/files.js';
import {
  type ExportOptions,
  exporters,
  type FilePiece,
  type Format,
  type FormatName,
  formats,
} from '../../export/formats.js';
import type { Trace } from '../../trace/trace.js';
import {
  type Call,
  type Command,
  type Flag,
  type FlagValues,
  type Superseded,
  UsageError,
} from '../command.js';
import { isTerminal } from '../io/output.js';
import { pairFlags, pairsFrom } from '../pair-flags.js';
import { datasetUpdate } from './dataset.js';
import { note } from './note.js';

const path = process.getBuiltinModule('node:path');

const formatRows = Object.entries(formats).map(
  ([name, { description }]: [string, Format]): string => `  ${name.padEnd(15)}${description}\n`,
);

const flags: readonly Flag[] = [
  ['-f, --format <NAME>', "one of the formats below; by default, that of the output's extension"],
  ['--event <NAME>', 'the event whose stacks are written, for folded, svg and pprof'],
  [
    '--weight <period|samples>',
    'what each stack is weighted by, for folded and svg: period (the default) or samples',
  ],
  ['--annotate', 'end kernel, JIT and inlined frames of folded stacks with _[k], _[j] and _[i]'],
  ...pairFlags,
  [
    '--labels',
    'in tables, write a field that has a label as that text, and give samples with stacks the ' +
      'columns function, binary and stack',
  ],
  [
    '--dataset',
    'add to a Parquet dataset, as event=NAME/host=HOST/FILE.parquet. Each recording is ' +
      'stored once. This is implied if you name several recordings',
  ],
  ['--host <NAME>', "the dataset's host, in place of the recorded one"],
];

const notes = `Formats:
${formatRows.join('')}
Tables go to the folder of -o. A name that ends in .zip gives a zip. One that ends in
the format's extension, or standard output, takes the one table that --name chooses.
`;

function hasExtension(file: unknown, extension: string): boolean {
  return String(file).toLowerCase().endsWith(extension);
}

function formatFrom({ format, output }: FlagValues): FormatName {
  const names = Object.keys(formats) as FormatName[];
  const implied = names.find((name: FormatName): boolean =>
    hasExtension(output, formats[name].extension),
  );
  const found = (format ?? implied) as FormatName | undefined;
  if (found === undefined) throw new UsageError(`Give a --format: one of ${names.join(', ')}.`);
  if (!names.includes(found)) refuse('--format', `one of ${names.join(', ')}`, found);
  if (implied && implied !== found && formats[found].isFolder) {
    throw new UsageError(`${output} is the name of a ${implied} file, but the format is ${found}.`);
  }
  return found;
}

async function writeMany(
  call: Call,
  output: string,
  pieces: AsyncIterable<FilePiece>,
  superseded?: Superseded,
): Promise<void> {
  if (hasExtension(output, '.zip')) return call.write(zipped(pieces));
  const count = await call.writeFolder(output, pieces, superseded);
  if (count === 0) note('No event matches, so no table is written.');
}

function print(
  call: Call,
  trace: Trace,
  format: FormatName,
  chunks: AsyncIterable<Uint8Array>,
): Promise<void> {
  const { isFolder, mediaType } = formats[format];
  const { name, where } = call.query;
  if (isFolder && name === undefined && where === undefined && trace.eventTypes.length > 1) {
    throw new UsageError(
      `${format} writes a table for each event. Give -o FOLDER, or --name EVENT.`,
    );
  }
  if (!isTerminal(1) || /^text\/|(\/json|\+xml)$/.test(mediaType)) return call.write(chunks);
  throw new UsageError(`${format} is not text. Give -o FILE, or redirect the output.`);
}

/** The flags that only some formats take. */
const FORMATS_OF_FLAG: Readonly<Record<string, readonly FormatName[]>> = {
  event: ['folded', 'svg', 'pprof'],
  weight: ['folded', 'svg'],
  annotate: ['folded'],
  pair: ['chrome'],
  labels: ['csv', 'arrow', 'parquet'],
};

function optionsFor(format: FormatName, values: FlagValues): ExportOptions {
  const options: FlagValues = {};
  for (const [flag, takers] of Object.entries(FORMATS_OF_FLAG)) {
    options[flag] = values[flag];
    if (values[flag] === undefined || takers.includes(format)) continue;
    const advice = flag === 'event' ? ` For ${format}, use --name.` : '';
    throw new UsageError(`--${flag} applies only to ${takers.join(', ')}.${advice}`);
  }
  return { ...options, pairs: pairsFrom(values) };
}

/** A CompressionStream has only one level, which takes three times as long to save an eighth. */
async function pack(bytes: Uint8Array): Promise<string> {
  const gzip = process
    .getBuiltinModule('node:util')
    .promisify(process.getBuiltinModule('node:zlib').gzip);
  return (await gzip(bytes, { level: 3, chunkSize: 1 << 18 })).toString('base64');
}

/** Its thread works while the core makes the next pieces, if there is room for those to wait in. */
function gzip(source: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const { Readable, pipeline } = process.getBuiltinModule('node:stream');
  const options = { level: 1, chunkSize: 1 << 20, highWaterMark: 1 << 23 };
  const packer = process.getBuiltinModule('node:zlib').createGzip(options);
  // A failure destroys the last stream, and so reaches its reader.
  return pipeline(Readable.from(source), packer, (): void => {});
}

async function run(call: Call): Promise<void> {
  const { values, inputs } = call;
  const query = { ...call.query, labels: !!values.labels };
  const output = values.output === '-' ? undefined : (values.output as string | undefined);
  const isDataset = values.dataset || values.host !== undefined || inputs.length > 1;
  const format = formatFrom(isDataset ? { format: 'parquet', ...values } : values);
  const title = inputs[0] === '-' ? undefined : path.basename(inputs[0]);
  const options = { ...optionsFor(format, values), title, pack, gzip };
  if (isDataset) {
    if (format !== 'parquet') {
      throw new UsageError('Only parquet takes several recordings, --dataset or --host.');
    }
    if (!output) throw new UsageError('A dataset needs -o FOLDER.');
    const { pieces, superseded } = datasetUpdate(call, output);
    return writeMany(call, output, pieces, superseded);
  }
  const { isFolder, extension } = formats[format];
  const trace = await call.open();
  if (output && (hasExtension(output, '.zip') || (isFolder && !hasExtension(output, extension)))) {
    return writeMany(call, output, exportFiles(trace, format, query, options));
  }
  // A format's own chunks can be written straight from the core's memory.
  const exporter = await exporters[format]();
  const chunks =
    'chunks' in exporter
      ? exporter.chunks(trace, query, options)
      : exportFile(trace, format, query, options);
  return output ? call.write(chunks) : print(call, trace, format, chunks);
}

export const command: Command = {
  flags,
  notes,
  takesQuery: true,
  takesSymbols: true,
  takesManyInputs: true,
  run,
};
