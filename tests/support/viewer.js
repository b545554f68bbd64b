// Drives the viewer as a user does, for its tests and its benchmark.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { launchChromium } from './browser.js';
import { startCli } from './cli.js';
import { root, scratchDir } from './paths.js';
import { STRICT_CSP, serve } from './server.js';

export const viewerDir = path.join(root, 'dist/viewer');

export function serveViewer() {
  return serve(viewerDir, {
    base: '/some/where/',
    headers: { 'content-security-policy': STRICT_CSP },
  });
}

/** Drops files or folders on the page, as the desktop does. */
export function drop(page, ...files) {
  return dropAt(page, 300, ...files);
}

export async function dropAt(page, y, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 300, y, data });
  }
  await session.detach();
}

/** Waits until the page has no work pending. */
export function settled(page) {
  return page.waitForFunction(
    () =>
      document.querySelector('#count:not(:empty), #filter-error') &&
      !document.querySelector('.progress, .is-waiting, [aria-busy=true]'),
  );
}

export async function show(page, view) {
  await page.getByRole('link', { name: view }).click();
  await page.locator('[aria-current]', { hasText: view }).waitFor();
  await settled(page);
}

export async function filter(page, where) {
  await page.locator('#filter').fill(where);
  await page.keyboard.press('Enter');
}

/** The rows in view of the table with this name, each as its cells by their headings. */
export function rowsOf(page, name) {
  return page.getByRole('grid', { name, exact: true }).evaluate((grid) => {
    const [head, ...rows] = [...grid.querySelectorAll('[role=row]')].map((row) =>
      [...row.children].map((cell) => cell.textContent),
    );
    return rows.map((row) => Object.fromEntries(row.map((text, i) => [head[i], text])));
  });
}

/** The names and values that are listed inside `selector`. */
export async function factsOf(page, selector) {
  const pairs = page.locator(`${selector} .facts > div`);
  return Object.fromEntries(
    await pairs.evaluateAll((all) =>
      all.map((pair) => [...pair.children].map((part) => part.textContent)),
    ),
  );
}

/** Reads until the value is the expected one, since the page draws what its workers answer later. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + 20_000; ; await setTimeout(50)) {
    try {
      const found = await read();
      return expected instanceof RegExp
        ? assert.match(found, expected)
        : assert.deepEqual(found, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/**
 * Gives a suite a browser and the viewer's site. Each test fails if its pages threw, logged an error
 * or broke the Content Security Policy.
 */
export function useViewer() {
  const viewer = {
    faults: [],
    async visit(url = '', options = {}) {
      const page = await viewer.browser.newPage({
        viewport: { width: 1280, height: 800 },
        ...options,
      });
      page.on('pageerror', (error) => viewer.faults.push(error.stack));
      page.on('console', (line) => line.type() === 'error' && viewer.faults.push(line.text()));
      await page.goto(new URL(url, viewer.site.url).href);
      return page;
    },
    async open(file, url, options) {
      const page = await viewer.visit(url, options);
      await drop(page, ...[file].flat());
      await settled(page);
      return page;
    },
  };
  before(async function () {
    viewer.browser = await launchChromium(this);
    viewer.site = await serveViewer();
  });
  afterEach(async () => {
    for (const context of viewer.browser?.contexts() ?? []) await context.close();
    assert.deepEqual(viewer.faults.splice(0), []);
  });
  after(async () => {
    viewer.site?.close();
    await viewer.browser?.close();
  });
  return viewer;
}

/** Gives a function that runs `perf-data view` until the test ends, and gives its address. */
export function useViewCommand() {
  const children = [];
  afterEach(() => {
    for (const child of children.splice(0)) child.kill();
  });
  return async (args, { input, ...options } = {}) => {
    const child = startCli(['view', ...args], options);
    children.push(child);
    child.stdin.end(input);
    const [line] = await once(child.stdout, 'data');
    return new URL(String(line));
  };
}

/** Sends the path as it is, which `fetch` would tidy. */
export async function ask({ hostname, port }, path, options) {
  const [response] = await once(
    http.request({ hostname, port, path, ...options }).end(),
    'response',
  );
  return { status: response.statusCode, body: await buffer(response) };
}

/** Waits until the first match of `selector` has this text, or matches this pattern. */
export function reads(page, selector, expected) {
  return eventually(() => page.locator(selector).first().textContent(), expected);
}

/** Drags across an element, between two shares of its width. */
export async function dragAcross(page, selector, from, to) {
  const { x, y, width } = await page.locator(selector).boundingBox();
  await page.mouse.move(x + from * width, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 10, { steps: 3 });
  await page.mouse.up();
}

/** The view and the filter in the address, without the recording that they are for. */
export function fragmentOf(page) {
  const fragment = new URLSearchParams(new URL(page.url()).hash.slice(1));
  for (const key of ['file', 'size']) fragment.delete(key);
  return Object.fromEntries(fragment);
}

/** The range that the page is filtered to. The driver learns of a new address a moment late. */
export async function filteredRange(page) {
  await eventually(() => 'from' in fragmentOf(page), true);
  return fragmentOf(page);
}

export function button(page, name) {
  return page.getByRole('button', { name, exact: true });
}

/** Clicks a button that shows the browser's dialog, and picks `files` there. */
export async function choose(page, name, files) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, name).click(),
  ]);
  await chooser.setFiles(files);
}

/** Saves an export, and gives its path. */
export async function exported(page, format) {
  await button(page, 'Export').click();
  const item = page.getByRole('button', { name: new RegExp(`^${format} `) });
  const [download] = await Promise.all([page.waitForEvent('download'), item.click()]);
  const file = path.join(scratchDir(), download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

/** Keeps back the answers to requests for paths that end in `ending`, until the result is called. */
export async function holdBack(page, ending) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.context().route(
    (url) => url.pathname.endsWith(ending),
    // A request that the page has cancelled cannot go on.
    (route) => released.then(() => route.continue()).catch(() => {}),
  );
  return release;
}

/** A new folder called `name`, with a copy of each file or folder, or these bytes, under its key. */
export function folderOf(name, contents) {
  const folder = path.join(scratchDir(), name);
  mkdirSync(folder);
  for (const [entry, content] of Object.entries(contents)) {
    if (typeof content === 'string') cpSync(content, path.join(folder, entry), { recursive: true });
    else writeFileSync(path.join(folder, entry), content);
  }
  return folder;
}

/** Follows the link to the manual, checks the title of the page that it leads to, and gives its tab. */
export async function readsManual(page, title) {
  const [manual] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: 'Read the manual' }).click(),
  ]);
  await reads(manual, ':target h1', title);
  const layout = () => manual.evaluate(() => getComputedStyle(document.body).display);
  await eventually(layout, 'grid');
  return manual;
}
