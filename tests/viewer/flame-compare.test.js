import assert from 'node:assert/strict';
import axe from 'axe-core';
import { open } from 'perf-data';
import { runCli } from '../support/cli.js';
import { cell, cellsOf, WAITER, waiterFile } from '../support/flame.js';
import { example } from '../support/paths.js';
import {
  button,
  choose,
  drop,
  dropAt,
  eventually,
  factsOf,
  reads,
  settled,
  useViewCommand,
  useViewer,
} from '../support/viewer.js';

const build = (name) => example(`builds/${name}`);
const OLD = ['old.data', 'wordfreq-old'].map(build);
const NEW = ['new.data', 'wordfreq-new'].map(build);

describe('viewer: comparing recordings', () => {
  const viewer = useViewer();
  const startView = useViewCommand();
  const first = async (page) =>
    (await cellsOf(page, 'Changed functions', 'Function', 'Old self', 'New self', 'Self ±%'))[0];
  // perf report -n gives find_entry 35 samples and then 329, at 1,999 a second.
  const GREW = ['find_entry', '17.5 ms', '165 ms', '+840%'];

  it('shows what changed in a second recording, swaps the two, and stops', async () => {
    const page = await viewer.open(OLD, '#view=flame');
    await choose(page, 'Compare…', NEW);
    await eventually(() => first(page), GREW);
    await reads(page, '#sides', 'From old.data to new.data');
    await settled(page);
    await page.locator('.flame').click({ position: { x: 600, y: 10 } });
    assert.deepEqual(await factsOf(page, '.selection-bar'), {
      Old: '130 ms',
      New: '296 ms',
      Change: '+128%',
    });
    await button(page, 'Swap').click();
    await eventually(() => first(page), ['find_entry', '165 ms', '17.5 ms', '-89.4%']);
    await page.goBack();
    await eventually(() => first(page), GREW);
    await cell(page, 'Changed functions', 'find_entry').click();
    await button(page, 'Drop').click();
    await reads(page, '#verdict', /from 113 ms to 132 ms: .* within the noise/);
    await button(page, 'Stop comparing').click();
    await reads(page, '#whole', /^100% is 113 ms/);
  });

  it('offers to compare with the recording that a drop has replaced', async () => {
    const page = await viewer.open(OLD, '#view=flame');
    await drop(page, ...NEW);
    await button(page, 'Compare with old.data').click();
    await eventually(() => first(page), GREW);
  });

  it('compares with a recording that is dropped on the lower part of the page', async () => {
    const page = await viewer.open(OLD, '#view=flame');
    await dropAt(page, 750, ...NEW);
    await eventually(() => first(page), GREW);
    await page.getByRole('radio', { name: 'Shares' }).check();
    await reads(page, '#verdict', /from 296 ms to 296 ms/);
  });

  it('compares the two recordings that view is given, each with its own symbols', async () => {
    const url = await startView([OLD[0], NEW[0], '--symfs', example('builds')]);
    const page = await viewer.visit(url);
    await eventually(() => first(page), GREW);
    await reads(page, '#sides', 'From old.data to new.data');
    await page.getByRole('radio', { name: 'Call tree' }).check();
    await page.getByLabel('Find a function').fill('^find_e');
    await reads(page, '#view output', '1 function');
    await page.reload();
    await eventually(
      async () =>
        (await cellsOf(page, 'Call tree', 'Function', 'Old', 'New')).find(
          ([name]) => name === 'find_entry',
        ),
      // 298 of the new samples have it under count_word.
      ['find_entry', '17.5 ms', '149 ms'],
    );
    assert.equal(runCli(['view', OLD[0], NEW[0], OLD[0]]).status, 2);
  });

  it('counts a range of time from the start of each recording', async () => {
    const page = await viewer.open(OLD, '#view=flame');
    await choose(page, 'Compare…', NEW);
    await eventually(() => first(page), GREW);
    const [{ time }] = await open(OLD[0]);
    await page.goto(`${page.url()}&to=${time + 50_000_000n}`);
    // Both programs keep a CPU busy from their start.
    await reads(page, '#verdict', /from (49|50)\.\d ms to (49|50)\.\d ms/);
  });

  it('asks for the other recording of a link, and says why two cannot be compared', async () => {
    const page = await viewer.open(OLD, '#view=flame&new=scheduler.data');
    await reads(page, '.notice h2', 'This comparison needs scheduler.data');
    await choose(page, 'Choose that recording', [example('scheduler.data')]);
    await reads(page, '.notice h2', /cannot be compared/);
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`passes axe in every part at 768 px in the ${colorScheme} theme`, async function () {
      this.timeout(180_000);
      const files = [...WAITER, waiterFile('waiter.c')];
      const fragment = '#view=flame&function=spin&shape=tree&transforms=merge%3Drun&tids=9788';
      const page = await viewer.open(files, fragment, {
        colorScheme,
        viewport: { width: 768, height: 800 },
      });
      await page.evaluate(axe.source);
      async function check(...labels) {
        for (const label of labels) await page.getByRole('radio', { name: label }).check();
        await settled(page);
        const { violations } = await page.evaluate(() =>
          axe.run('#view', { preload: false, resultTypes: ['violations'] }),
        );
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id} at ${nodes[0].html}`),
          [],
        );
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 768);
      }
      await check();
      await check('Time order', 'Source');
      await check('Graph', 'Threads');
      await choose(page, 'Compare…', [example('profile.data')]);
      await page.locator('#verdict').waitFor();
      await check();
      await check('Call tree', /^Notes/);
    });
  }
});
