import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { counted, u32, u64 } from '../support/pack.js';
import { example, fixture, fixtureText, scratchDir } from '../support/paths.js';
import { ProfileWriter, perfSamples } from '../support/profiles.js';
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
  const amount = (part) => `${grouped(part)} samples (${share(part)} of all)`;

  it('resolves symbols in place as binaries and kallsyms are dropped', async () => {
    const page = await viewer.open(example('profile.data'), '#view=flame&weight=samples');
    assert.match((await top(page)).Function, /^\[/);
    await reads(page, '#warning', /Symbols are missing/);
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

  it('keeps two functions of one name apart, in the table and in the address', async () => {
    const files = ['namesakes.data', 'app'].map((name) => fixture(`stacks/namesakes/${name}`));
    const reported = [
      ...fixtureText('stacks/namesakes/report.txt').matchAll(/^ *\S+ +(\d+) .* helper$/gm),
    ].map(([, count]) => grouped(Number(count)));
    const page = await viewer.open(
      files,
      '#view=flame&weight=samples&stacks=inverted&search=helper',
    );
    const helpers = () => rowsOf(page, 'Top functions');
    await eventually(async () => (await helpers()).map(({ Self }) => Self), reported);
    const [first, second] = await helpers();
    assert.notEqual(first.Binary, second.Binary);

    await page.getByRole('gridcell', { name: second.Binary }).click();
    await page.waitForURL(/function=/);
    const again = await viewer.open(files, new URL(page.url()).hash);
    await reads(again, '#view output', `1 function, in ${second['Total %']} of the stacks`);
  });

  it('adds up the two kinds of core of a hybrid CPU, and shows either alone', async () => {
    const names = ['cpu_atom/cycles/P', 'cpu_core/cycles/P'];
    const w = new ProfileWriter([10n, 4n].map((pmu) => ({ type: 0, config: pmu << 32n })));
    const descriptions = w.attrs.map((attr, i) => [
      w.attr(attr),
      u32(1),
      counted(names[i]),
      u64(i + 1),
    ]);
    const records = [30, 500].map((period, attr) => w.stack([0x1000], { attr, period }));
    const file = path.join(scratchDir(), 'hybrid.data');
    const EVENT_DESC = 12;
    writeFileSync(
      file,
      w.file(records, { [EVENT_DESC]: [u32(2), u32(w.attrs[0].size), descriptions] }),
    );

    const page = await viewer.open(file, '#view=flame&profile=cycles:P');
    await eventually(() => selected(page), ['all', '530 (100.0% of all)']);
    await page.getByText(`The sum of ${names.join(' and ')}`).waitFor();
    await page.getByLabel('Event', { exact: true }).selectOption(names[0]);
    await eventually(() => selected(page), ['all', '30 (100.0% of all)']);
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
