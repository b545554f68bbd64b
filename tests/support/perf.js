// Runs the installed perf as a reference.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pack, u64 } from './pack.js';
import { scratchDir } from './paths.js';

const OLD_ATTR_SIZE = 128;
const RECORD_ATTR = 64;

export const hasPerf = () => spawnSync('perf', ['--version']).status === 0;

function shortened(attr) {
  const copy = Buffer.from(attr.subarray(0, OLD_ATTR_SIZE));
  copy.writeUInt32LE(OLD_ATTR_SIZE, 4);
  return copy;
}

function withOldPipeAttrs(bytes) {
  const parts = [bytes.subarray(0, 16)];
  let at = 16;
  while (bytes.readUInt32LE(at) === RECORD_ATTR && bytes.readUInt32LE(at + 12) > OLD_ATTR_SIZE) {
    const [size, attrSize] = [bytes.readUInt16LE(at + 6), bytes.readUInt32LE(at + 12)];
    const record = bytes.subarray(at, at + size);
    const header = Buffer.from(record.subarray(0, 8));
    header.writeUInt16LE(size - attrSize + OLD_ATTR_SIZE, 6);
    parts.push(header, shortened(record.subarray(8)), record.subarray(8 + attrSize));
    at += size;
  }
  return Buffer.concat([...parts, bytes.subarray(at)]);
}

/** A perf before 6.3 refuses longer attrs than its own. What is cut here is zero in every fixture. */
function withOldAttrs(bytes) {
  if (bytes.toString('latin1', 0, 8) !== 'PERFILE2') return bytes;
  const [headerSize, entrySize, offset, size] = [8, 16, 24, 32].map((at) =>
    Number(bytes.readBigUInt64LE(at)),
  );
  if (headerSize === 16) return withOldPipeAttrs(bytes);
  if (entrySize <= OLD_ATTR_SIZE + 16) return bytes;
  const entries = [];
  for (let at = offset; at < offset + size; at += entrySize) {
    entries.push(
      shortened(bytes.subarray(at)),
      bytes.subarray(at + entrySize - 16, at + entrySize),
    );
  }
  const table = Buffer.concat(entries);
  table.copy(bytes, offset);
  pack([OLD_ATTR_SIZE + 16, offset, table.length].map(u64)).copy(bytes, 16);
  return bytes;
}

/** What `perf ARGS -i FILE` prints, or `undefined` when it fails. `recording` is a path or bytes. */
export function perfOutput(args, recording) {
  const folder = scratchDir();
  const file = path.join(folder, 'perf.data');
  const bytes = typeof recording === 'string' ? readFileSync(recording) : Buffer.from(recording);
  writeFileSync(file, withOldAttrs(bytes));
  const { status, stdout } = spawnSync('perf', [...args, '-i', file], {
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
    env: { ...process.env, HOME: folder, DEBUGINFOD_URLS: '', LC_ALL: 'C' },
  });
  return status === 0 ? stdout : undefined;
}
