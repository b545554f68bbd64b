// What the user chose outlasts other choices and a reload, and Back undoes it.
import assert from 'node:assert/strict';
import { example, fixture, fixtureText } from '../support/paths.js';
import { perfSamples } from '../support/profiles.js';
import { recordingPath } from '../support/reading.js';
import {
  button,
  dragAcross,
  drop,
  eventually,
  factsOf,
  filter,
  filteredRange,
  fragmentOf,
  reads,
  rowsOf,
  settled,
  show,
  useViewer,
} from '../support/viewer.js';
import { countText, grouped, samplesOf, seconds } from './reference.js';

/** Opens the page's address anew, as a reload or a link does. */
function reopen(viewer, page, file) {
  return viewer.open(file, new URL(page.url()).hash);
}

/** Clicks twice, with time between for the first click to change the page. */
async function slowDoubleClick(page, target, change) {
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.locator(change).first().waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  return x;
}

describe('viewer: choices', () => {
  const viewer = useViewer();
  const sched = recordingPath('perf61-sched');
  const all = samplesOf('perf61-sched');

  it("keeps the flame graph's zoom through symbols, another view, a range and a reload", async () => {
    const times = fixtureText('stacks/profile-fp.stacks.txt.gz').match(/\d+\.\d{9}(?=:)/g);
    const samples = perfSamples('profile-fp')
      .map((sample, i) => ({ ...sample, time: BigInt(times[i].replace('.', '')) }))
      .filter(({ comm }) => comm === 'calc');
    const shown = async (page) => [
      await page.locator('.selection-bar strong').textContent(),
      (await factsOf(page, '.selection-bar')).Total.split(' ')[0],
    ];
    const page = await viewer.open(example('profile.data'), '#view=flame&weight=samples');
    await page.locator('.flame').click({ position: { x: 5, y: 30 } });
    await eventually(() => shown(page), ['calc', grouped(samples.length)]);
    await show(page, 'Events');
    await show(page, 'Flame graph');
    await eventually(() => shown(page), ['calc', grouped(samples.length)]);

    // Below libc's start is the program's main, which has no name yet.
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.locator('.flame').press(key);
    await reads(page, '.selection-bar strong', '[calc]');
    await drop(page, example('symbols/opt'));
    const inMain = samples.filter(({ frames }) => frames.at(-2)?.symbol === 'main');
    await eventually(() => shown(page), ['main', grouped(inMain.length)]);

    await settled(page);
    await dragAcross(page, '.range-strip', 0.02, 0.5);
    await reads(page, '#count', / of /);
    const { from, to } = await filteredRange(page);
    const inRange = inMain.filter(({ time }) => time >= BigInt(from) && time <= BigInt(to));
    await eventually(() => shown(page), ['main', grouped(inRange.length)]);
    const again = await reopen(viewer, page, [example('profile.data'), example('symbols/opt')]);
    await eventually(() => shown(again), ['main', grouped(inRange.length)]);

    for (const _ of ['range', 'zoom', 'selection']) await page.goBack();
    await eventually(() => shown(page), ['calc', grouped(samples.length)]);
  });

  it("keeps the timeline's tracks, zoom and selection, and undoes a run of keys at once", async () => {
    const page = await viewer.open(sched, '#view=timeline');
    const shown = async (of) => [
      await of.locator('#in-view').textContent(),
      await of.locator('.selection-bar').textContent(),
    ];
    const [whole] = await shown(page);
    await page.getByLabel('Find a thread').pressSequentially('migration/0');
    for (const key of [...Array(3).fill('ArrowDown'), 'ArrowRight', 'ArrowRight', 'w', 'w', 'w'])
      await page.locator('.tracks').press(key);
    await reads(page, '.selection-bar strong', 'running');
    const zoom = () => Number(fragmentOf(page).end - fragmentOf(page).start);
    await eventually(() => Math.round((8 * Number(all.at(-1).time - all[0].time)) / zoom()), 27);

    const again = await reopen(viewer, page, sched);
    assert.deepEqual(await shown(again), await shown(page));
    assert.equal(await again.getByLabel('Find a thread').inputValue(), 'migration/0');

    await page.goBack();
    await reads(page, '#in-view', whole);
    await reads(page, '.selection-bar strong', 'running');
    await page.goBack();
    await page.goBack();
    await eventually(() => fragmentOf(page), { view: 'timeline' });
  });

  it("keeps the range when it shows a track's events", async () => {
    const [from, to] = [all[100].time, all[300].time];
    const page = await viewer.open(sched, `#view=timeline&thread=CPU 1&from=${from}&to=${to}`);
    await page.keyboard.press('End');
    await reads(page, '.selection-bar strong', /^CPU 1/);
    await button(page, 'Show events').click();
    await reads(
      page,
      '#count',
      countText(
        all.slice(100, 301).filter(({ cpu }) => cpu === 1),
        all,
      ),
    );
  });

  it("keeps a latency table's order on the way back from the timeline", async () => {
    const page = await viewer.open(fixture('analysis/syscalls.data'), '#view=latency');
    const table = page.getByRole('grid', { name: 'System calls' });
    const names = async () => (await rowsOf(page, 'System calls')).map((row) => row['System call']);
    const unsorted = await names();
    await table.getByRole('button', { name: 'System call' }).click();
    const sorted = await names();
    assert.deepEqual(sorted, sorted.toSorted());
    assert.notDeepEqual(sorted, unsorted);
    await table.getByRole('row').nth(1).click();
    await reads(page, '[aria-current]', 'Timeline');
    await page.goBack();
    await eventually(names, sorted);
    await page.goBack();
    await eventually(names, unsorted);
  });

  it('keeps the selected event through a sort, a filter and a reload', async () => {
    const page = await viewer.open(sched, '#clock=clock');
    const chosen = all[12];
    const isSelected = async (of, rows) => {
      await reads(
        of,
        '.selection-bar',
        new RegExp(`^Row ${rows.indexOf(chosen) + 1} of ${rows.length}`),
      );
      await reads(of, '[aria-selected=true] div', seconds(chosen.time));
    };
    await page.getByRole('row').nth(13).click();
    await eventually(() => 'selected' in fragmentOf(page), true);
    await button(page, 'TID').click();
    const sorted = all.toSorted((a, b) => b.tid - a.tid);
    await isSelected(page, sorted);
    await filter(page, `$cpu == ${chosen.cpu}`);
    const narrowed = sorted.filter(({ cpu }) => cpu === chosen.cpu);
    await isSelected(page, narrowed);
    await isSelected(await reopen(viewer, page, sched), narrowed);
    for (const _ of ['filter', 'sort', 'selection']) await page.goBack();
    await page.locator('.detail').waitFor({ state: 'detached' });
  });

  it('filters by a double-clicked value that the details come to cover', async () => {
    const name = 'sched:sched_switch';
    const page = await viewer.open(sched, `#event=${name}`);
    const [first] = await rowsOf(page, 'Events');
    const cell = page
      .getByRole('row')
      .nth(1)
      .getByRole('gridcell')
      .nth(Object.keys(first).indexOf('next_pid'));
    const x = await slowDoubleClick(page, cell, '.detail .fields');
    assert.ok(x > (await page.locator('.detail').boundingBox()).x);
    await eventually(() => fragmentOf(page).where, `next_pid == ${first.next_pid}`);
  });

  it('takes a double click on a count as one click', async () => {
    const page = await viewer.open(sched, '#view=overview');
    const [{ Event }] = await rowsOf(page, 'By event');
    const cell = page.getByRole('grid', { name: 'By event' }).getByRole('gridcell').first();
    await slowDoubleClick(page, cell, '.events:not([aria-busy=true]) [role=gridcell]');
    await reads(
      page,
      '#count',
      countText(
        all.filter(({ name }) => name === Event),
        all,
      ),
    );
    await settled(page);
    assert.deepEqual(fragmentOf(page), { event: Event });
    assert.equal(await page.locator('.detail').count(), 0);
  });
});
