import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { cliOutput } from '../support/cli.js';
import { example, fixture, fixtureText, scratchDir } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import {
  button,
  choose,
  drop,
  eventually,
  exported,
  filter,
  folderOf,
  fragmentOf,
  reads,
  readsManual,
  rowsOf,
  settled,
  show,
  useViewer,
} from '../support/viewer.js';
import { grouped } from './reference.js';

async function chooseFromMenu(page, title, files) {
  await button(page, 'Open').click();
  await choose(page, new RegExp(`^${title} `), files);
}

describe('viewer: the bars around the views', () => {
  const viewer = useViewer();

  it('says what it is, and links a manual whose links all lead somewhere', async () => {
    const page = await viewer.visit();
    await reads(page, '#about', /reads Linux perf recordings/);
    const manual = await readsManual(page, 'Use the viewer');
    const dead = await manual.evaluate(() =>
      [...document.querySelectorAll('a:not([href^=https])')]
        .map((link) => link.getAttribute('href'))
        .filter((href) => !document.getElementById(href.slice(1))),
    );
    assert.deepEqual(dead, []);
  });

  it('has the manual in an exported page, offline', async () => {
    const file = path.join(scratchDir(), 'page.html');
    cliOutput(['export', '--format', 'html', '-o', file, example('scheduler.data')]);
    const page = await viewer.visit(pathToFileURL(file), { offline: true });
    await settled(page);
    await button(page, 'Help').click();
    await readsManual(page, 'The viewer');
  });

  it('has one control for all warnings, which names the one that bears on the view', async () => {
    const page = await viewer.open(recordingPath('killed-tracepoints'));
    await reads(page, '#status .is-warning', /^(Unfinished|Missing formats) and \d more$/);
    assert.equal(await page.locator('.banner').count(), 0);
    await page.locator('#status button').click();
    await page.locator('#warning').getByText('never finished').waitFor();
    await choose(page, 'Choose one', recordingPath('killed-pipe'));
    await reads(page, '#warning', /Borrowed formats/);

    const profile = await viewer.open(example('profile.data'));
    await reads(profile, '#status button:not(.is-warning)', 'Symbols missing');
    await show(profile, 'Flame graph');
    await reads(profile, '#status .is-warning', 'Symbols missing');
  });

  it('shows no control when nothing is wrong', async () => {
    await reads(await viewer.open(example('scheduler.data')), '#status', '');
  });

  it('picks a folder of symbols for the open recording', async () => {
    const page = await viewer.open(example('profile.data'), '#view=flame');
    await chooseFromMenu(page, 'Folder', example('symbols'));
    await reads(page, '#message', /^Added [\d,]+ symbols/);
    await reads(page, '#view', /distance_row/);
  });

  it('keeps a dropped folder of source code', async () => {
    const page = await viewer.open(example('profile.data'));
    await drop(page, folderOf('src', { 'busy.c': fixture('stacks/busy.c') }));
    await reads(page, '#message .grow', 'Kept 1 file as source code.');
  });

  it('takes a recording to compare with, under a name of its own', async () => {
    const page = await viewer.open(example('profile.data'));
    const buffer = readFileSync(recordingPath('tracepoint-callchains'));
    await chooseFromMenu(page, 'Compare', { name: 'profile.data', mimeType: '', buffer });
    await eventually(() => fragmentOf(page), { view: 'flame', new: 'profile.data (2)' });
    await reads(page, '#name', 'profile.data');
  });

  it('offers to compare a profile with the one that it replaced', async () => {
    const page = await viewer.open(example('profile.data'));
    await drop(page, recordingPath('tracepoint-callchains'));
    await button(page, 'Compare with profile.data').click();
    await eventually(() => fragmentOf(page), { view: 'flame', old: 'profile.data' });
  });

  it('exports the flame graph as a picture', async () => {
    const page = await viewer.visit('?example=profile#view=flame');
    await reads(page, '#view', /distance_row/);
    const file = await exported(page, 'svg');
    assert.equal(path.basename(file), 'profile.svg');
    assert.match(readFileSync(file, 'utf8'), /<svg.*distance_row/s);
  });

  it('opens counters on the overview, with the totals of perf script', async () => {
    const lines = fixtureText('recordings/stat-record.default.txt.gz').trim().split('\n');
    const readings = lines.slice(1).map((line) => line.trim().split(/\s+/));
    const total = (name, cpu) =>
      readings
        .filter((words) => words[6] === name && (cpu === undefined || words[0] === String(cpu)))
        .reduce((sum, words) => sum + Number(words[2]), 0);
    const page = await viewer.open(recordingPath('stat-record'));
    const faults = async () => (await rowsOf(page, 'Counters')).at(-1).Total;
    await eventually(faults, grouped(total('page-faults')));
    assert.deepEqual(
      (await rowsOf(page, 'By CPU')).map((row) => row['context-switches']),
      [0, 1, 2, 3].map((cpu) => grouped(total('context-switches', cpu))),
    );
    await filter(page, '$cpu == 2');
    await eventually(faults, grouped(total('page-faults', 2)));
    await settled(page);
    await show(page, 'Events');
    await reads(page, '#view h2', 'This recording has counters, and no events');
  });
});
