import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  cell,
  cellsOf,
  percent,
  samplesWith,
  selectedBox,
  WAITER,
  waiterSamples,
} from '../support/flame.js';
import { example, fixtureText, scratchDir } from '../support/paths.js';
import { ProfileWriter, perfSamples } from '../support/profiles.js';
import {
  button,
  dragAcross,
  eventually,
  filteredRange,
  reads,
  settled,
  useViewer,
} from '../support/viewer.js';
import { milliseconds, tally } from './reference.js';

const all = waiterSamples.length;
const SERVE = 'waiter;_start;run;serve';

describe('viewer: looking into a profile', () => {
  const viewer = useViewer();
  async function waiter(fragment = '') {
    const page = await viewer.open(WAITER, `#view=flame&weight=samples&${fragment}`);
    await reads(page, '#message', /^Added/);
    await settled(page);
    return page;
  }

  it('has a call tree that the keys walk, close and zoom', async () => {
    const page = await waiter(`shape=tree&zoom=${SERVE}`);
    const rows = () => cellsOf(page, 'Call tree', 'Function', 'Total', '% of zoom');
    const row = (name) => [name, `${samplesWith(name)}`, percent(samplesWith(name), all)];
    const tree = page.getByRole('grid', { name: 'Call tree' });
    await eventually(async () => (await rows()).slice(0, 2), ['serve', 'parse'].map(row));
    await tree.press('ArrowDown');
    await eventually(() => selectedBox(page), ['parse', samplesWith('parse')]);
    await tree.press('ArrowLeft');
    await eventually(async () => (await rows()).slice(1, 3), ['parse', 'render'].map(row));
    await tree.press('ArrowDown');
    await tree.press('Enter');
    await eventually(
      async () => (await rows())[0],
      ['render', `${samplesWith('render')}`, '100.0%'],
    );
  });

  it('lists the functions of the zoomed box, and says what their shares are of', async () => {
    const page = await waiter(`zoom=${SERVE};render`);
    const count = samplesWith('render');
    await reads(page, '#functions-scope', `Shares are of the ${count} samples in render.`);
    const rows = await cellsOf(page, 'Top functions', 'Function', 'Self', 'Self %');
    assert.deepEqual(rows[0], ['spin', `${count}`, '100.0%']);
    assert.ok(!rows.some(([name]) => name === 'parse'));
  });

  it('leads from a function to its callers and callees', async () => {
    const page = await waiter();
    const call = (name, count, of) => [name, `${count}`, percent(count, samplesWith(of))];
    await cell(page, 'Top functions', 'spin').click();
    await eventually(
      () => cellsOf(page, 'Callers', 'Caller', 'Weight', 'Share'),
      ['descend', 'render'].map((name) => call(name, samplesWith(name, 'spin'), 'spin')),
    );
    await cell(page, 'Callers', 'render').click();
    await cell(page, 'Callers', 'serve').click();
    await eventually(
      () => cellsOf(page, 'Callees', 'Callee', 'Weight', 'Share'),
      ['parse', 'render', 'save'].map((name) => call(name, samplesWith('serve', name), 'serve')),
    );
  });

  it('drops, focuses, merges and collapses, and undoes each by its chip or by Back', async () => {
    const page = await waiter('shape=tree&function=render');
    const tree = () => cellsOf(page, 'Call tree', 'Function', 'Total');
    const left = `${all - samplesWith('render')}`;
    await button(page, 'Drop').click();
    await eventually(async () => (await tree())[0], ['all', left]);
    await reads(page, '#whole', new RegExp(`which is ${percent(left, all)} of the weight before`));
    for (const [name, key] of [
      ['parse', 'f'],
      ['descend', 'c'],
      ['parse', 'm'],
    ]) {
      await cell(page, 'Call tree', `Its calls ${name}`).first().click();
      await eventually(async () => (await selectedBox(page))[0], name);
      await page.keyboard.press(key);
      await settled(page);
    }
    const inParse = `${samplesWith('parse')}`;
    const calls = (...names) => names.map((name) => [name, inParse]);
    await eventually(async () => (await tree()).slice(2, 4), calls('descend', 'spin'));
    await page.goBack();
    await eventually(async () => (await tree()).slice(2, 5), calls('parse', 'descend', 'spin'));
    await button(page, 'Undo: Focus parse').click();
    await eventually(async () => (await tree())[0], ['all', left]);
  });

  it('keeps the threads that are clicked', async () => {
    const counts = tally(perfSamples('profile-fp'), ({ tid }) => tid);
    const page = await viewer.open(example('profile.data'), '#view=flame&weight=samples');
    await cell(page, 'Threads', 'calc 20229').click();
    await eventually(() => selectedBox(page), ['all', counts[20229]]);
    await cell(page, 'Threads', 'imgtool 20231').click();
    await eventually(() => selectedBox(page), ['all', counts[20229] + counts[20231]]);
    await button(page, 'Undo: calc 20229').click();
    await eventually(() => selectedBox(page), ['all', counts[20231]]);
  });

  it('comes back to the same stacks and panes from its address', async () => {
    const page = await waiter('shape=tree');
    await cell(page, 'Threads', 'waiter 9788').click();
    await cell(page, 'Top functions', 'render').click();
    await button(page, 'Merge').click();
    await settled(page);
    await cell(page, 'Top functions', 'spin').click();
    await page.getByRole('radio', { name: 'Calls' }).check();
    await page.getByRole('radio', { name: 'Inverted' }).check();
    const again = await viewer.open(WAITER, new URL(page.url()).hash);
    await eventually(
      () => cellsOf(again, 'Callers', 'Caller', 'Weight'),
      [
        ['descend', `${samplesWith('descend', 'spin')}`],
        ['serve', `${samplesWith('render', 'spin')}`],
      ],
    );
    await eventually(async () => (await cellsOf(again, 'Call tree', 'Function'))[1], ['spin']);
    await button(again, 'Undo: waiter 9788').waitFor();
  });

  it('puts the heaviest box first', async () => {
    const counts = Object.entries(tally(perfSamples('profile-fp'), ({ comm }) => comm));
    const page = await viewer.open(
      example('profile.data'),
      '#view=flame&weight=samples&boxes=heaviest',
    );
    await page.locator('.flame').click({ position: { x: 5, y: 30 } });
    await eventually(() => selectedBox(page), counts.sort((a, b) => b[1] - a[1])[0]);
  });

  it('searches by regular expression, and takes a broken one as text', async () => {
    const page = await waiter('search=^(render|sav.)$');
    const share = percent(samplesWith('render') + samplesWith('save'), all);
    await reads(page, '#view output', `2 functions, in ${share} of the stacks`);
    await page.getByLabel('Find a function').fill('[kernel');
    await reads(page, '#search-fault', /not a valid regular expression/);
    await eventually(() => cellsOf(page, 'Top functions', 'Function'), [['[kernel.kallsyms]']]);
  });

  it('gives up a regular expression that would never end, and goes on searching', async () => {
    const w = new ProfileWriter();
    const file = path.join(scratchDir(), 'long.data');
    writeFileSync(file, w.file([w.map(`/${'a'.repeat(100)}`, 0x1000, 0x1000), w.stack([0x1800])]));
    const page = await viewer.open(file, '#view=flame');
    await page.getByLabel('Find a function').fill('(a+)+b');
    await reads(page, '#search-fault', /takes too long/);
    await page.getByLabel('Find a function').fill('a{100}');
    await reads(page, '#view output', '1 function, in 100.0% of the stacks');
  });

  it('weighs stacks by the time off the CPU', async () => {
    const SLEEP =
      /(\d+\.\d+): +sched:sched_switch: .* prev_state=S[\s\S]*?(\d+\.\d+): PERF_RECORD_SWITCH IN/g;
    const sleeps = [...fixtureText('stacks/waiter/script.txt.gz').matchAll(SLEEP)];
    const slept = 1000 * sleeps.reduce((sum, [, start, end]) => sum + (end - start), 0);
    const page = await waiter('search=sleeping');
    await page.getByLabel('Off-CPU').check();
    await eventually(
      async () => milliseconds((await cellsOf(page, 'Top functions', 'Self'))[0][0]),
      Math.round(slept),
    );
  });

  it('draws the stacks in time order, and filters to a drag', async () => {
    const inRender = waiterSamples.find(({ path }) => path.includes(';render;')).time;
    const inParse = waiterSamples.findLast(
      ({ time, path }) => time < inRender && path.includes(';parse;'),
    ).time;
    for (const [name, time] of [
      ['parse', inParse],
      ['render', inRender],
    ]) {
      const page = await waiter(`shape=chart&start=${time + 1000n}&end=${time + 2000n}`);
      await page.locator('.flame').click({ position: { x: 600, y: 90 } });
      await eventually(() => selectedBox(page), [name, samplesWith(name)]);
    }
    const page = await waiter('shape=chart');
    const inView = async () => milliseconds(await page.locator('#chart-span').textContent());
    const whole = await inView();
    await page.locator('.flame').press('w');
    await eventually(async () => Math.abs((await inView()) - whole / 1.5) < 1, true);
    await dragAcross(page, '.flame', 0.2, 0.7);
    const { from, to } = await filteredRange(page);
    const inside = waiterSamples.filter(({ time }) => time >= BigInt(from) && time <= BigInt(to));
    await eventually(() => selectedBox(page), ['all', inside.length]);
  });
});
