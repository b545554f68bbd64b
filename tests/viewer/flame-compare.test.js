import assert from 'node:assert/strict';
import axe from 'axe-core';
import { cell, cellsOf, WAITER, waiterFile } from '../support/flame.js';
import { example } from '../support/paths.js';
import {
  button,
  choose,
  drop,
  eventually,
  factsOf,
  reads,
  settled,
  useViewer,
} from '../support/viewer.js';

const build = (name) => example(`builds/${name}`);
const OLD = ['old.data', 'wordfreq-old'].map(build);
const NEW = ['new.data', 'wordfreq-new'].map(build);

describe('viewer: comparing recordings', () => {
  const viewer = useViewer();
  const first = async (page) =>
    (await cellsOf(page, 'Changed functions', 'Function', 'Old', 'New', 'Self %'))[0];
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
      await choose(page, 'Compare…', WAITER);
      await page.locator('#verdict').waitFor();
      await check();
    });
  }
});
