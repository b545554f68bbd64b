// Usage: node tests/bench/enlarge.js [--times N | --bytes N] [--as FORM] INPUT OUTPUT
// Makes a large recording by repeating the records of a real one, each time later. FORM is `file`,
// `no-rounds`, `pipe`, `zstd` or `directory`.
import { execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Dissection } from '../support/dissect.js';
import { u32, u64 } from '../support/pack.js';
import { FEATURE, RECORD, Writer } from '../support/writer.js';

const { values: options, positionals } = parseArgs({
  options: {
    times: { type: 'string', default: '1' },
    bytes: { type: 'string' },
    as: { type: 'string', default: 'file' },
  },
  allowPositionals: true,
});
const [input, output] = positionals;

const original = new Dissection(readFileSync(input));
const { bytes, view, bigEndian } = original;
const writer = new Writer({ bigEndian });

/** The records that perf makes up at the start, and each round's runs of records from one CPU. */
function split() {
  const [preamble, rounds, timeOffsets] = [[], [[]], []];
  for (const record of original.records()) {
    const timeOffset = original.offsetOf('time', record);
    if (record.type === RECORD.round) rounds.push([]);
    else if (!timeOffset || original.word(timeOffset) === 0n) {
      preamble.push(bytes.subarray(record.start, record.end));
    } else {
      timeOffsets.push(timeOffset);
      const cpuOffset = original.offsetOf('cpu', record);
      const cpu = cpuOffset ? view.getUint32(cpuOffset, !bigEndian) : 0;
      const run = rounds.at(-1).at(-1);
      if (run?.cpu === cpu && run.end === record.start) run.end = record.end;
      else rounds.at(-1).push({ ...record, cpu });
    }
  }
  return { preamble: Buffer.concat(preamble), rounds: rounds.filter(([run]) => run), timeOffsets };
}

const { preamble, rounds, timeOffsets } = split();
const bytesOf = (runs) => Buffer.concat(runs.map(({ start, end }) => bytes.subarray(start, end)));

/** Each round of each copy, as its runs. Their times are shifted in place. */
function* repeatedRounds() {
  const times = BigUint64Array.from(timeOffsets, (offset) => original.word(offset)).sort();
  const duration = times.at(-1) - times[0] + 1000n;
  const copySize = original.dataEnd - original.dataStart - preamble.length;
  const copies = options.bytes ? Math.ceil(options.bytes / copySize) : Number(options.times);
  for (let copy = 0; copy < copies; copy++) {
    yield* rounds;
    for (const at of timeOffsets) view.setBigUint64(at, original.word(at) + duration, !bigEndian);
  }
}

function* plainData(roundEnd = writer.round()) {
  yield preamble;
  for (const round of repeatedRounds()) yield* [bytesOf(round), roundEnd];
}

/** At perf's default level. Each round is a frame, because the zstd command cannot flush. */
function* compressedData() {
  const pieceSize = 65_000;
  yield preamble;
  for (const round of repeatedRounds()) {
    const settings = { input: bytesOf(round), maxBuffer: 2 ** 30 };
    const frame = execFileSync('zstd', ['-1', '--no-check', '--single-thread'], settings);
    for (let at = 0; at < frame.length; at += pieceSize) {
      yield writer.compressed(frame.subarray(at, at + pieceSize));
    }
    yield writer.round();
  }
}

function writeAll(file, head, chunks) {
  const descriptor = openSync(file, 'w');
  let size = 0;
  writeFileSync(descriptor, head);
  for (const chunk of chunks) {
    writeFileSync(descriptor, chunk);
    size += chunk.length;
  }
  return { descriptor, size };
}

function writeFileMode(file, chunks, features) {
  const { descriptor, size } = writeAll(file, original.fileAround(0)[0], chunks);
  const [head, tail] = original.fileAround(size, features);
  writeFileSync(descriptor, tail);
  writeSync(descriptor, head, 0, head.length, 0);
  closeSync(descriptor);
}

const forms = {
  file: () => writeFileMode(output, plainData()),
  'no-rounds': () => writeFileMode(output, plainData(Buffer.alloc(0))),
  pipe: () => closeSync(writeAll(output, original.pipeHead(), plainData()).descriptor),
  zstd() {
    const [version, zstd, level, ratio, largestChunk] = [0, 1, 1, 10, 16 << 20];
    const feature = [version, zstd, level, ratio, largestChunk].map(u32);
    writeFileMode(output, compressedData(), { [FEATURE.compressed]: feature });
  },
  // As `perf record --threads` writes it: a file for each CPU, with no rounds.
  directory() {
    mkdirSync(output);
    writeFileMode(path.join(output, 'data'), [preamble], { [FEATURE.directory]: u64(1) });
    for (const round of repeatedRounds()) {
      for (const cpu of new Set(round.map((run) => run.cpu))) {
        const runs = round.filter((run) => run.cpu === cpu);
        writeFileSync(path.join(output, `data.${cpu}`), bytesOf(runs), { flag: 'a' });
      }
    }
  },
};

if (!(options.as in forms)) throw new Error(`--as takes one of ${Object.keys(forms).join(', ')}`);
forms[options.as]();
