// Finds or installs a Chromium for the browser tests.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runTool, which } from './system.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const USUAL_PLACES = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

/** Where Playwright keeps its own Chromium. It is loaded late: `npm test` installs it. */
function playwrightsPlace() {
  return createRequire(import.meta.url)('playwright-core').chromium.executablePath();
}

export function findChromium() {
  return (
    process.env.CHROMIUM || which(NAMES) || [...USUAL_PLACES, playwrightsPlace()].find(existsSync)
  );
}

/** Downloads Playwright's Chromium into the user's cache if there is no other: conda has none. */
export async function installChromium() {
  if (findChromium()) return;
  await runTool('playwright-core', ['install', '--no-shell', 'chromium']).catch(() =>
    console.error('No Chromium was found or could be installed: the browser tests are skipped.'),
  );
}
