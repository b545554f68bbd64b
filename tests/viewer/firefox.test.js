// Playwright drives only its own build of Firefox; Puppeteer drives any.
import assert from 'node:assert/strict';
import puppeteer from 'puppeteer-core';
import { which } from '../../scripts/lib/system.js';
import { recordingPath } from '../support/reading.js';
import { skipWithout } from '../support/skip.js';
import { eventually, serveViewer } from '../support/viewer.js';
import { countText, samplesOf } from './reference.js';

describe('viewer in Firefox', () => {
  it('opens an example and a chosen file, and draws every view', async function () {
    this.timeout(180_000);
    const executablePath = which(['firefox-esr', 'firefox']);
    if (!executablePath) skipWithout(this, 'Firefox');
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      timeout: 120_000,
    });
    const site = await serveViewer();
    try {
      const page = await browser.newPage();
      const faults = [];
      page.on('pageerror', (error) => faults.push(error.message));
      const reads = (selector, expected) =>
        eventually(() => page.$eval(selector, (element) => element.textContent), expected);

      await page.setViewport({ width: 1280, height: 800 });
      await page.goto(`${site.url}?example=profile#view=flame`);
      await reads('[role=grid]', /distance_row/);
      await (await page.$('#picker')).uploadFile(recordingPath('zstd-tracepoints'));
      await reads('#count', countText(samplesOf('zstd-tracepoints')));
      for (const [key, text] of [
        ['1', /Hostdemo/],
        ['2', /s in view/],
        ['3', /prev_comm=|NR \d/],
        ['5', /Longest/],
      ]) {
        await page.keyboard.press(key);
        await reads('#view', text);
      }
      assert.deepEqual(faults, []);
    } finally {
      await browser.close();
      site.close();
    }
  });
});
