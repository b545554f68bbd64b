import { appendFileSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { scratchDir } from './paths.js';

/** Writes an export's pieces, and gives the paths of its files. */
export async function save(pieces, folder = scratchDir()) {
  const files = new Set();
  for await (const piece of pieces) {
    const file = path.join(folder, piece.path);
    mkdirSync(path.dirname(file), { recursive: true });
    appendFileSync(file, piece.bytes);
    files.add(file);
  }
  return [...files];
}
