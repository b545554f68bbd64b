import assert from 'node:assert/strict';
import { example } from '../support/paths.js';
import { perfSamples } from '../support/profiles.js';
import {
  button,
  drop,
  eventually,
  factsOf,
  filter,
  reads,
  rowsOf,
  settled,
  useViewer,
} from '../support/viewer.js';
import { grouped } from './reference.js';

const samples = perfSamples('profile-fp');
const count = (test) => samples.filter(test).length;
const selfOf = (name) => count(({ frames }) => frames[0]?.symbol === name);
const totalOf = (name) => count(({ frames }) => frames.some(({ symbol }) => symbol === name));
const share = (part) => `${((100 * part) / samples.length).toFixed(1)}%`;

describe('viewer: flame graph', () => {
  const viewer = useViewer();
  const top = async (page) => (await rowsOf(page, 'Top functions'))[0];
  const selected = async (page) => [
    await page.locator('.selection-bar strong').textContent(),
    (await factsOf(page, '.selection-bar')).Total,
  ];
  const amount = (part) => `${grouped(part)} samples (${share(part)})`;

  it('resolves symbols in place as binaries and kallsyms are dropped', async () => {
    const page = await viewer.open(example('profile.data'), '#view=flame&weight=samples');
    assert.match((await top(page)).Function, /^\[/);
    await reads(page, '#warning', /No symbols/);
    await drop(page, example('symbols/opt'));
    await reads(page, '#message', /^Added [\d,]+ symbols from/);
    await eventually(async () => (await top(page)).Function, 'distance_row');
    const { Self, Total } = await top(page);
    assert.deepEqual([Self, Total], [selfOf('distance_row'), totalOf('distance_row')].map(grouped));

    await page.getByLabel('Find a function').fill('do_syscall_64');
    await reads(page, '#view output', /^0 functions/);
    await drop(page, example('symbols/kallsyms'));
    await reads(
      page,
      '#view output',
      `1 function, in ${share(totalOf('do_syscall_64'))} of the stacks`,
    );
  });

  it('zooms by click and by key, inverts, and follows the filter', async () => {
    const page = await viewer.visit('?example=profile#view=flame&weight=samples');
    await eventually(async () => (await top(page)).Function, 'distance_row');
    await page.locator('.flame').click({ position: { x: 5, y: 30 } });
    await eventually(() => selected(page), ['calc', amount(count(({ comm }) => comm === 'calc'))]);
    await page.locator('.flame').hover({ position: { x: 1200, y: 30 } });
    await reads(page, '.tooltip strong', 'calc');
    await page.keyboard.press('ArrowRight');
    await eventually(
      () => selected(page),
      ['diffstat', amount(count(({ comm }) => comm === 'diffstat'))],
    );
    await button(page, 'Show all').click();

    await page.getByLabel('Inverted').check();
    await settled(page);
    await page.locator('.flame').press('ArrowDown');
    await eventually(() => selected(page), ['distance_row', amount(selfOf('distance_row'))]);

    await page.getByLabel('Period').check();
    await filter(page, '$comm == "imgtool"');
    const expected = [
      'convolve_row',
      `${Math.round((selfOf('convolve_row') * samples[0].period) / 1e6)} ms`,
    ];
    await eventually(async () => [(await top(page)).Function, (await top(page)).Self], expected);
  });
});
