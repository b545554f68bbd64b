// Labels, the search, the columns, copying and groups, against the text of perf script.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { example, fixture, fixtureText } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import {
  button,
  drop,
  eventually,
  exported,
  filter,
  fragmentOf,
  reads,
  rowsOf,
  settled,
  useViewer,
} from '../support/viewer.js';
import { countText, grouped, samplesOf, tally } from './reference.js';

const linesOf = (name) => fixtureText(`${name}.script.txt.gz`).trimEnd().split('\n');
const NETWORK = recordingPath('s390x-tracepoints-pipe');
const network = linesOf('recordings/s390x-tracepoints-pipe');
const ALLOCATIONS = ['data', 'kallsyms'].map((kind) => fixture(`analysis/allocations.${kind}`));
const allocations = linesOf('analysis/allocations');
const STATES = 'sock:inet_sock_set_state';
const states = network.filter((line) => line.includes(STATES));
const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };

const wordOf = (key) => (line) => new RegExp(` ${key}=(\\S*)`).exec(line)[1];
const column = async (page, title) => (await rowsOf(page, 'Events')).map((row) => row[title]);
const headings = (page) => page.getByRole('columnheader').allTextContents();
const cell = (page, path, row = 0) =>
  page.locator(`[role=gridcell][data-column="${path}"]`).nth(row);
const suggested = (page) => page.locator('#suggestions code').allTextContents();
const copied = (page, expected) =>
  eventually(() => page.evaluate(() => navigator.clipboard.readText()), expected);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

describe('viewer: labels', () => {
  const viewer = useViewer();

  it('stand in the columns, the pane, the histogram and an export, with their numbers', async () => {
    const page = await viewer.open(NETWORK, `#event=${STATES}`);
    const labels = states.map(wordOf('newstate'));
    // As in include/net/tcp_states.h.
    assert.deepEqual(
      [labels[0], (await column(page, 'newstate'))[0]],
      ['TCP_SYN_SENT', 'TCP_SYN_SENT 2'],
    );
    const shown = (await column(page, 'newstate')).map((text) => text.split(' ')[0]);
    assert.deepEqual(shown, labels.slice(0, shown.length));
    assert.equal((await column(page, 'saddr'))[0], wordOf('saddr')(states[0]));

    await press(page, 'ArrowDown');
    await button(page, 'Histogram of newstate').click();
    await reads(page, '.field-line:has([aria-expanded=true])', /^newstateTCP_SYN_SENT2/);
    const counts = async () =>
      Object.fromEntries(
        (await page.locator('.label-counts button').allTextContents()).map((text) => {
          const [label, , count] = text.split(' ');
          return [label, Number(count)];
        }),
      );
    await eventually(counts, tally(labels, String));
    await page.locator('.label-counts button', { hasText: 'TCP_SYN_SENT' }).click();
    const sent = labels.filter((label) => label === 'TCP_SYN_SENT');
    await reads(page, '#count', countText(sent, network));

    await button(page, 'Export').click();
    await page.getByLabel('Labels in place of numbers').check();
    await press(page, 'Escape');
    const events = readFileSync(await exported(page, 'json'), 'utf8')
      .trimEnd()
      .split('\n');
    assert.deepEqual(
      events.map((line) => JSON.parse(line).newstate),
      sent,
    );

    await page.getByLabel('Numbers', { exact: true }).check();
    await eventually(
      () => column(page, 'newstate'),
      sent.map(() => '2'),
    );
  });

  it('are offered in the filter box, as are functions once there are symbols', async () => {
    const page = await viewer.open(NETWORK);
    await page.locator('#filter').fill('newstate == "wait');
    const waits = new Set(states.map(wordOf('newstate')).filter((label) => /WAIT/.test(label)));
    await eventually(async () => new Set((await suggested(page)).map(JSON.parse)), waits);

    const profile = await viewer.open(example('profile.data'));
    await drop(profile, example('symbols'));
    await press(profile, '/');
    await profile.keyboard.type('$sta');
    await press(profile, 'Tab');
    await profile.keyboard.type('== count_p');
    await eventually(() => suggested(profile), ['"count_primes"']);
    await press(profile, 'Tab', 'Enter');
    await eventually(() => fragmentOf(profile).where, '$stack == "count_primes"');
  });

  it('come to a filter when their symbols do', async () => {
    const page = await viewer.open(ALLOCATIONS[0]);
    await filter(page, '$text ~ "*=perf_event_mmap+*"');
    await reads(page, '#count', /^0 of/);
    await drop(page, ALLOCATIONS[1]);
    const named = allocations.filter((line) => line.includes('=perf_event_mmap+'));
    await reads(page, '#count', countText(named, allocations));
  });
});

describe('viewer: searching', () => {
  const viewer = useViewer();
  const rowsWith = (pattern, lines = network) =>
    lines.flatMap((line, row) => (pattern.test(line) ? grouped(row + 1) : []));
  const isAt = (page, row) => reads(page, '.selection-bar', new RegExp(`^Row ${row} of`));

  it('steps through the rows that have a word, and goes round', async () => {
    const page = await viewer.open(NETWORK);
    const rows = rowsWith(/sys_exit: NR \d+ = -2$/);
    await filter(page, 'enoent');
    await isAt(page, rows[0]);
    await reads(page, '[aria-selected=true] mark', 'ENOENT');
    await reads(page, '#count', countText(network));
    await press(page, 'n');
    await reads(page, '#matches', `Match 2 of ${rows.length}`);
    await isAt(page, rows[1]);
    await button(page, 'Previous match (Shift+N)').click();
    await isAt(page, rows[0]);
    await press(page, 'Shift+N');
    await isAt(page, rows.at(-1));
    await button(page, 'End the search').click();
    await eventually(() => page.locator('#filter').inputValue(), '');
    await page.goBack();
    await reads(page, '#matches', `Match ${rows.length} of ${rows.length}`);
  });

  it('searches within a filter, for a text in quotes, and from another view', async () => {
    const page = await viewer.open(NETWORK, '#view=overview');
    const onCpu = network.filter((line) => line.includes('[001]'));
    const rows = rowsWith(/next_comm=wget/, onCpu);
    await filter(page, '$cpu == 1 && "next_comm=wget"');
    await reads(page, '#matches', `Match 1 of ${rows.length}`);
    await isAt(page, rows[0]);
    await reads(page, '[id$=-cell] mark', 'next_comm=wget');
    const { where, find } = fragmentOf(page);
    assert.deepEqual([where, find], ['$cpu == 1', 'next_comm=wget']);
    await filter(page, 'no such words');
    await reads(page, '#matches', 'No match');
  });
});

describe('viewer: columns', () => {
  const viewer = useViewer();

  it('are resized, hidden and added, by pointer and by keys, and Back undoes it', async () => {
    const page = await viewer.open(NETWORK);
    const width = async () => Math.round((await cell(page, '$comm').boundingBox()).width);
    const [before, titles] = [await width(), await headings(page)];
    const { x, y } = await page.locator('[data-column="$comm"] .column-edge').boundingBox();
    await page.mouse.move(x + 3, y + 9);
    await page.mouse.down();
    await page.mouse.move(x + 103, y + 9, { steps: 3 });
    await page.mouse.up();
    await eventually(width, before + 100);
    await cell(page, '$cpu').click();
    await press(page, 'ArrowRight', '-');
    await eventually(width, before + 68);
    await press(page, 'h');
    await button(page, 'Columns').click();
    await page.getByLabel('PID', { exact: true }).check();
    await eventually(() => headings(page), titles.with(2, 'PID'));
    assert.equal((await column(page, 'PID'))[0], /(\d+)\/\d+/.exec(network[0].slice(16))[1]);
    await button(page, 'Reset columns and widths').click();
    await eventually(() => headings(page), titles);
    await page.goBack();
    await eventually(() => headings(page), titles.with(2, 'PID'));
  });

  it('give their values, numbers and rows to the clipboard', async () => {
    const page = await viewer.open(NETWORK, `#event=${STATES}&clock=clock`, CLIPBOARD);
    await cell(page, 'newstate').click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Copy the value' }).click();
    await copied(page, wordOf('newstate')(states[0]));
    await press(page, 'Shift+C');
    await copied(page, '2');
    await press(page, 'Control+c');
    const [, comm, tid, cpu, time, text] = /(\S+) +\d+\/(\d+) +\[(\d+)\] +(\S+): \S+ (.*)/.exec(
      states[0],
    );
    await copied(page, new RegExp(`^${time}\t${Number(cpu)}\t${comm}\t${tid}\t.*\t'${text}'$`));
    await button(page, 'Copy dport').click();
    await copied(page, wordOf('dport')(states[0]));
  });
});

describe('viewer: groups', () => {
  const viewer = useViewer();
  const groups = (page) => rowsOf(page, 'Groups');
  const choose = (page, title) =>
    page.getByRole('gridcell', { name: title, exact: true }).first().click();

  it('have counts, sums and percentiles, and lead to their events', async () => {
    const page = await viewer.open(ALLOCATIONS, '#event=kmem:kmalloc');
    await cell(page, 'call_site').click();
    await press(page, 'g');
    await page.getByLabel('Sum and percentiles of').selectOption('bytes_req');
    const sizes = {};
    for (const line of allocations.filter((one) => one.includes(' kmem:kmalloc:'))) {
      const site = wordOf('call_site')(line);
      sizes[site] = [...(sizes[site] ?? []), Number(wordOf('bytes_req')(line))];
    }
    await reads(page, '.selection-bar', new RegExp(`^${Object.keys(sizes).length} groups`));
    await eventually(async () => (await headings(page)).at(-1), 'Most');
    const rows = await groups(page);
    assert.ok(rows.length > 5);
    for (const { call_site: site, 'Of events': _, ...figures } of rows) {
      const sorted = sizes[site].toSorted((a, b) => a - b);
      const ranks = [0, 50, 90, 99, 100].map((p) => Math.ceil((p * sorted.length) / 100));
      const percentiles = ranks.map((rank) => sorted[Math.max(rank, 1) - 1]);
      const sum = sorted.reduce((a, b) => a + b);
      assert.deepEqual(Object.values(figures), [sorted.length, sum, ...percentiles].map(grouped));
    }
    await press(page, 'ArrowDown', 'ArrowDown', 'Enter');
    await reads(page, '#count', countText(sizes[rows[1].call_site], allocations));
    await page.goBack();
    await eventually(() => groups(page), rows);
  });

  it('can be of time steps, of several keys, and of the events that lack a field', async () => {
    const page = await viewer.open(NETWORK, '#group=newstate');
    await choose(page, '(none)');
    const others = network.filter((line) => !line.includes(STATES));
    await reads(page, '#count', countText(others, network));

    const samples = samplesOf('perf61-sched');
    const sched = await viewer.open(recordingPath('perf61-sched'), '#group=$cpu', CLIPBOARD);
    await sched.getByLabel('Group by').selectOption('Time, every 10ms');
    await eventually(async () => (await headings(sched))[0], 'From (s)');
    await button(sched, 'Copy the groups').click();
    await reads(sched, '#copied', 'Copied the groups');
    const [, ...lines] = (await sched.evaluate(() => navigator.clipboard.readText())).split('\n');
    const rows = lines.map((line) => line.split('\t').map(Number));
    assert.deepEqual(
      Object.fromEntries(rows.map(([count, from, cpu]) => [[Math.round(from * 100), cpu], count])),
      tally(samples, ({ time, cpu }) => [(time - samples[0].time) / 10_000_000n, cpu]),
    );
    await sched.getByRole('gridcell').first().click();
    await reads(sched, '#count', `${rows[0][0]} of ${samples.length} events`);
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`pass axe-core at 768 px in the ${colorScheme} theme, as do the menus and marks`, async () => {
      const viewport = { width: 768, height: 600 };
      const address = `#event=${STATES}&find=tcp_&chart=newstate`;
      const page = await viewer.open(NETWORK, address, { colorScheme, viewport });
      await page.evaluate(axe.source);
      async function check(selector) {
        await page.locator(selector).waitFor();
        await settled(page);
        const { violations } = await page.evaluate(() => axe.run('#view', { preload: false }));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id} at ${nodes[0].html}`),
          [],
        );
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 768);
      }
      await press(page, 'ArrowDown', 'm');
      await page.getByRole('menu').waitFor();
      await check('.label-counts');
      await press(page, 'Escape');
      await button(page, 'Columns').click();
      await check('.column-chooser label:first-child');
      await press(page, 'Escape');
      await page.getByLabel('Group by').selectOption('newstate');
      await check('[aria-label=Groups]');
    });
  }
});
