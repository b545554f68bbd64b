// Usage: node tests/bench/viewer.js FILE     `npm run bench -- --viewer` runs it for each file.
// Times the viewer in Chromium, inside the page: from an input event to the frame with its result.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { fieldPath, open } from '../../dist/index.js';
import { launchChromium } from '../support/browser.js';
import { drop, filter, serveViewer, settled, show, viewerDir } from '../support/viewer.js';

const JUMPS = 20;
const ZOOM_STEPS = 25;
const ROWS = '.events [aria-selected][aria-busy=false]';
const WORKING = '.progress, [aria-busy=true]';

const file = path.resolve(process.argv[2]);

function report(name, figure, unit = 'ms') {
  console.log(`${name.padEnd(44)}${figure.toFixed(0).padStart(8)} ${unit}`);
}

async function processes() {
  return (await system.send('SystemInfo.getProcessInfo')).processInfo;
}

/** Of all of Chromium's processes. Other work on the machine changes it less than it does wall time. */
async function cpuMs() {
  return (await processes()).reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
}

/** Runs in the page. Notes when, after the next `type` event, each condition is first drawn. */
function watch([type, conditions]) {
  const started = new Promise((resolve) => {
    const listen = (event) => (event.key ?? 'Enter') === 'Enter' && resolve(event.timeStamp);
    addEventListener(type, listen, true);
  });
  const frame = () => new Promise(requestAnimationFrame);
  const holds = ([present, absent]) =>
    document.querySelector(present) && !(absent && document.querySelector(absent));
  globalThis.timings = Promise.all(
    conditions.map(async (condition) => {
      const start = await started;
      do await frame();
      while (!holds(condition));
      return performance.now() - start;
    }),
  );
}

/** Each condition is a selector that has to match, and perhaps one that must not. */
async function time(page, type, action, ...conditions) {
  await page.evaluate(watch, [type, conditions]);
  const before = await cpuMs();
  await action();
  const times = await page.evaluate(() => globalThis.timings);
  return [...times, (await cpuMs()) - before];
}

/** A filter on the first numeric field that the recording has, which makes the viewer read it all. */
async function fieldFilter() {
  const trace = await open(file);
  let looked = 0;
  for (const event of trace) {
    const found = Object.entries(event.fields).find(([, value]) =>
      /number|bigint/.test(typeof value),
    );
    if (found) return `${fieldPath(found[0])} == ${found[1]}`;
    if (++looked === 1000) break;
  }
  return '$period > 1';
}

async function timeFilters(page) {
  for (const where of ['$tid & 1', await fieldFilter()]) {
    const [ms, cpu] = await time(page, 'keydown', () => filter(page, where), [
      '#count:not(:empty)',
      WORKING,
    ]);
    report(`filter ${where}`, ms);
    report('  CPU time', cpu);
    await page.getByRole('button', { name: 'Clear', exact: true }).click();
    await settled(page);
  }
}

async function timeJumps(page) {
  const rows = Number(await page.getByRole('grid').getAttribute('aria-rowcount')) - 1;
  const times = [];
  for (let jump = 1; jump <= JUMPS; jump++) {
    const row = 1 + Math.floor(((jump * 0.618034) % 1) * rows);
    await page.getByLabel('Go to a row').fill(String(row));
    const arrived = [
      `[aria-rowindex="${row + 1}"][aria-selected=true]`,
      '[role=row][aria-busy=true]',
    ];
    const [ms] = await time(page, 'keydown', () => page.keyboard.press('Enter'), arrived);
    times.push(ms);
  }
  times.sort((a, b) => a - b);
  report(`jump to a row, median of ${JUMPS}`, times[JUMPS / 2]);
  report(`jump to a row, slowest of ${JUMPS}`, times.at(-1));
}

/** From Chromium's own trace, since the page is told only of tasks over 50 ms. */
async function reportLongestTask(page, name, action) {
  const browser = page.context().browser();
  await browser.startTracing(page, {
    categories: ['disabled-by-default-devtools.timeline', '__metadata'],
  });
  await action();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mainThreads = traceEvents
    .filter(({ args }) => args?.name === 'CrRendererMain')
    .map(({ tid }) => tid);
  const tasks = traceEvents.filter(
    ({ name, tid }) => name === 'RunTask' && mainThreads.includes(tid),
  );
  const longest = (key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000;
  report(`longest task while zooming ${name}`, longest('dur'));
  report('  the most CPU time in one', longest('tdur'));
}

async function pressRuns(page, keys) {
  for (const key of keys) {
    for (let step = 0; step < ZOOM_STEPS; step++) await page.keyboard.press(key, { delay: 30 });
  }
}

async function timeZooming(page) {
  await show(page, 'Timeline');
  if ((await page.locator('.tracks').count()) === 0) return;
  await page.locator('.tracks').focus();
  await reportLongestTask(page, 'the timeline', () => pressRuns(page, 'wds'));
}

async function timeFlame(page) {
  await show(page, 'Flame graph');
  const flame = page.locator('.flame');
  if ((await flame.count()) === 0) return;
  await reportLongestTask(page, 'the flame graph', async () => {
    for (let step = 0; step < ZOOM_STEPS; step++) {
      const position = { x: 1400 * ((step * 0.618034) % 1), y: 50 + 20 * (step % 5) };
      await flame.click({ position, delay: 100 });
      if (step % 5 === 4) await page.keyboard.press('Escape');
    }
    await settled(page);
  });
  await page.getByRole('radio', { name: 'Time order' }).check();
  await settled(page);
  if ((await flame.count()) === 0) return;
  await flame.focus();
  await reportLongestTask(page, 'the flame chart', () => pressRuns(page, 'wds'));
}

async function reportMemory(when) {
  const peaks = (await processes())
    .filter(({ type, id }) => type === 'renderer' && existsSync(`/proc/${id}/status`))
    .map(({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1] * 1024);
  if (peaks.length > 0) report(`peak memory of the page, ${when}`, Math.max(...peaks) / 1e6, 'MB');
}

const [browser, site] = [await launchChromium(), await serveViewer()];
const system = await browser.newBrowserCDPSession();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(300_000);
  await page.goto(site.url, { waitUntil: 'networkidle' });
  const names = new Set(site.requests.map((request) => request.split('/').at(-1) || 'index.html'));
  const sizes = [...names].map((name) => gzipSync(readFileSync(path.join(viewerDir, name))).length);

  console.log(`\nThe viewer in Chromium ${browser.version()}, with ${path.basename(file)}`);
  report('first load, gzipped', sizes.reduce((sum, size) => sum + size) / 1000, 'kB');
  const [first, all, cpu] = await time(
    page,
    'drop',
    () => drop(page, file),
    [ROWS],
    ['#count:not(:empty)', WORKING],
  );
  report('first rows', first);
  report('indexed, and the timeline built', all);
  report('  CPU time', cpu);
  await reportMemory('once open');
  await timeFilters(page);
  await timeJumps(page);
  await timeZooming(page);
  await timeFlame(page);
  await reportMemory('at the end');
} finally {
  await browser.close();
  site.close();
}
