import assert from 'node:assert/strict';
import axe from 'axe-core';
import { example } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import { button, drop, reads, settled, show, useViewer } from '../support/viewer.js';

async function assertAccessible(page, where) {
  const { violations } = await page.evaluate(() =>
    axe.run({ preload: false, resultTypes: ['violations'] }),
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${where}: ${id} at ${nodes[0].html}`),
    [],
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 768, where);
}

describe('viewer: accessibility', () => {
  const viewer = useViewer();

  for (const colorScheme of ['light', 'dark']) {
    it(`has no axe-core finding at 768 px in the ${colorScheme} theme`, async function () {
      this.timeout(180_000);
      const page = await viewer.visit('', { colorScheme, viewport: { width: 768, height: 600 } });
      await page.evaluate(axe.source);
      assert.equal(await page.locator('html').getAttribute('data-theme'), colorScheme);
      await assertAccessible(page, 'the empty page');
      await drop(page, recordingPath('tracepoint-callchains'));
      for (const view of ['Flame graph', 'Overview', 'Timeline', 'Latency']) {
        await show(page, view);
        await assertAccessible(page, view);
      }
      await show(page, 'Events');
      await page.keyboard.press('ArrowDown');
      await page.locator('.chart-button').first().click();
      await page.locator('.bars').waitFor();
      await page.getByText('Format', { exact: true }).click();
      await page.locator('#filter').click();
      await page.keyboard.press('ArrowDown');
      await assertAccessible(page, 'Events');
      await button(page, 'Export').click();
      await assertAccessible(page, 'the export menu');
      for (const popup of ['open', 'warning', 'help']) {
        await page.locator(`[popovertarget=${popup}]`).first().press('Enter');
        await assertAccessible(page, `#${popup}`);
      }
    });
  }

  it('goes from a latency to its event with keys alone', async () => {
    const page = await viewer.open(example('scheduler.data'));
    await page.keyboard.press('5');
    await page.getByRole('grid', { name: 'Longest delays' }).waitFor();
    const focused = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    async function tabTo(name) {
      for (let presses = 0; (await focused()) !== name; presses++) {
        assert.ok(presses < 60, `Tab does not reach ${name}`);
        await page.keyboard.press('Tab');
      }
    }
    await tabTo('Longest delays');
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    await reads(page, '.selection-bar strong', 'runnable');
    await tabTo('Show events');
    await page.keyboard.press('Enter');
    await reads(page, '.detail h2', /^sched:/);
    await page.keyboard.press('Escape');
    await page.locator('.detail').waitFor({ state: 'detached' });
  });

  it('remembers the chosen theme', async () => {
    const page = await viewer.visit('?example=scheduler');
    await button(page, 'Dark theme').click();
    await page.reload();
    await settled(page);
    assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  });
});
