// Playwright drives only its own build of Firefox; Puppeteer drives any.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { which } from '../../scripts/lib/system.js';
import { sql } from '../support/duckdb.js';
import { samplesWith, WAITER } from '../support/flame.js';
import { example, scratchDir } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import { skipWithout } from '../support/skip.js';
import { eventually, serveViewer } from '../support/viewer.js';
import { countText, samplesOf } from './reference.js';

describe('viewer in Firefox', function () {
  this.timeout(180_000);
  const faults = [];
  let browser;
  let site;
  let page;
  let downloads;

  const reads = (selector, expected) =>
    eventually(() => page.$eval(selector, (element) => element.textContent), expected);

  async function pick(...files) {
    await (await page.waitForSelector('#picker')).uploadFile(...files);
  }

  const clickCell = (table, text) =>
    page
      .locator(`::-p-xpath(//*[@aria-label="${table}"]//*[@role="gridcell"][.="${text}"])`)
      .click();

  /** Firefox makes the file empty at first, and moves the whole of it there at the end. */
  async function exported(format, name) {
    const file = path.join(downloads, name);
    await page.click('.top-bar [popovertarget=export]');
    await page.locator(`::-p-xpath(//*[@id="export"]//button[strong="${format}"])`).click();
    await eventually(() => readFileSync(file).length > 0, true);
    await eventually(() => readdirSync(downloads).some((entry) => entry.endsWith('.part')), false);
    return file;
  }

  before(async function () {
    const executablePath = which(['firefox-esr', 'firefox']);
    if (!executablePath) skipWithout(this, 'Firefox');
    downloads = scratchDir();
    browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      timeout: 120_000,
      extraPrefsFirefox: {
        'browser.download.dir': downloads,
        'browser.download.folderList': 2,
        'browser.download.alwaysOpenPanel': false,
      },
    });
    site = await serveViewer();
  });
  beforeEach(async () => {
    page = await browser.newPage();
    page.on('pageerror', (error) => faults.push(error.message));
    await page.setViewport({ width: 1280, height: 800 });
  });
  afterEach(async () => {
    await page.close();
    assert.deepEqual(faults.splice(0), []);
  });
  after(async () => {
    await browser?.close();
    site?.close();
  });

  it('opens an example and a chosen file, and draws every view', async () => {
    await page.goto(`${site.url}?example=profile#view=flame`);
    await reads('[role=grid]', /distance_row/);
    await pick(recordingPath('zstd-tracepoints'));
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
  });

  it('follows a hot function to its callers and its lines', async () => {
    await page.goto(`${site.url}#view=flame&weight=samples`);
    await pick(...WAITER);
    await clickCell('Top functions', 'spin');
    await reads('[aria-label=Callers]', new RegExp(`%${samplesWith('descend', 'spin')}descend`));
    await clickCell('Callers', 'render');
    await reads('[aria-label=Callers]', new RegExp(`100.0%${samplesWith('render')}serve`));
    await page.locator('::-p-xpath(//label[.="Source"])').click();
    await reads('#view', /waiter\.c/);
  });

  it('follows a delay to the thread that ran instead', async () => {
    await page.goto(`${site.url}?example=scheduler#view=latency`);
    // In perf script, pool/4 wakes pool/2 on CPU 1, and switches to it this much later.
    await clickCell('Longest delays', '3.50 ms');
    await reads('.selection-bar', /^runnable.*pool\/2 4262/);
    await reads('[aria-label="Meanwhile on CPU 1"]', 'pool/4 42643.50 ms');
  });

  it('compares two builds', async () => {
    const build = (name) =>
      [`${name}.data`, `wordfreq-${name}`].map((file) => example(`builds/${file}`));
    await page.goto(`${site.url}#view=flame`);
    await pick(...build('old'));
    await reads('#whole', /^100% is 130 ms/);
    await pick(...build('new'));
    await page.locator('::-p-xpath(//button[.="Compare with old.data"])').click();
    // perf report -n gives find_entry 35 samples and then 329, at 1,999 a second.
    await reads('[aria-label="Changed functions"]', /find_entry17\.5 ms165 ms/);
  });

  it('filters, exports, and opens the page that it exported', async () => {
    const all = samplesOf('perf61-sched');
    const matching = all.filter(({ name, cpu }) => name === 'sched:sched_switch' && cpu === 1);
    await page.goto(`${site.url}#event=sched:sched_switch`);
    await pick(recordingPath('perf61-sched'));
    await reads('#count', / of /);
    await page.type('#filter', '$cpu == 1\n');
    await reads('#count', countText(matching, all));

    const json = readFileSync(await exported('json', 'perf61-sched.jsonl'), 'utf8');
    assert.equal(json.trim().split('\n').length, matching.length);
    for (const format of ['csv', 'parquet']) {
      const file = await exported(format, `perf61-sched.${format}`);
      const rows = await sql(`SELECT count(*)::INT AS n FROM '${file}'`);
      assert.deepEqual(rows, [{ n: matching.length }]);
    }
    await page.goto(pathToFileURL(await exported('html', 'perf61-sched.html')).href);
    await reads('#count', countText(matching, all));
  });

  it('lists warnings, shows counters, and has the manual in an exported page', async () => {
    await page.goto(site.url);
    await pick(recordingPath('killed-tracepoints'));
    await page.locator('#status button').click();
    await reads('#warning:popover-open', /never finished/);
    await page.keyboard.press('Escape');
    await pick(recordingPath('stat-record'));
    await reads('[aria-label=Counters]', /context-switches693/);
    await page.goto(pathToFileURL(await exported('html', 'stat-record.html')).href);
    await reads('[aria-label=Counters]', /context-switches693/);
    await page.click('[popovertarget=help]');
    await page.click('#help .manual-link');
    const title = async () =>
      (await browser.pages()).at(-1).$eval(':target h1', (heading) => heading.textContent);
    await eventually(title, 'The viewer');
  });

  it('selects the text of a value that is dragged over', async () => {
    await page.goto(`${site.url}?example=scheduler#event=sched:sched_switch`);
    await reads('#count', / of /);
    await reads('[role=grid]', /prev_comm=/);
    await page.locator('[role=gridcell]').click();
    const value = await page.waitForSelector('.fields .value');
    const { x, y, width, height } = await value.boundingBox();
    await page.mouse.move(x + 1, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width - 1, y + height / 2, { steps: 3 });
    await page.mouse.up();
    await reads('.fields .value', await page.evaluate(() => String(getSelection())));
    assert.doesNotMatch(await page.evaluate(() => location.hash), /where/);
  });
});
