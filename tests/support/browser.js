import path from 'node:path';
import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/lib/chromium.js';
import { manifest } from './paths.js';
import { skipWithout } from './skip.js';

/**
 * Starts headless Chromium and gives Playwright's `Browser`. Pass mocha's `this` from a `before`
 * hook, so that the suite is skipped on a machine that has none.
 */
export function launchChromium(context) {
  const executablePath = findChromium();
  if (!executablePath && context) skipWithout(context, 'Chromium (set CHROMIUM to its path)');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Markup that lets a page import the package by name, where it is served at the path `base`. */
export function importMap(base) {
  const imports = Object.entries(manifest.exports)
    .filter(([, entry]) => entry.default)
    .map(([name, entry]) => [
      path.posix.join('perf-data', name),
      path.posix.join(base, entry.default),
    ]);
  return `<script type="importmap">${JSON.stringify({ imports: Object.fromEntries(imports) })}</script>`;
}
