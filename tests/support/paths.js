import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const manifest = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));

/** The path of a file or folder in tests/fixtures/. */
export function fixture(name) {
  return path.join(root, 'tests/fixtures', name);
}

/** The path of a bundled recording in examples/. */
export function example(name) {
  return path.join(root, 'examples', name);
}

/** A fixture's text, inflated if its name ends in .gz. */
export function fixtureText(name) {
  const bytes = readFileSync(fixture(name));
  return (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('utf8');
}

let scratchRoot;

/** A new empty folder outside the checkout, removed when the process ends. */
export function scratchDir() {
  if (!scratchRoot) {
    scratchRoot = mkdtempSync(path.join(os.tmpdir(), 'perf-data-test-'));
    process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));
  }
  return mkdtempSync(scratchRoot + path.sep);
}
