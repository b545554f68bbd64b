import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/lib/chromium.js';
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
