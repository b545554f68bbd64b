import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { example, scratchDir } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import {
  button,
  eventually,
  factsOf,
  filter,
  fragmentOf,
  reads,
  rowsOf,
  settled,
  useViewer,
} from '../support/viewer.js';
import { Writer } from '../support/writer.js';
import { countText, decoded, samplesOf, seconds } from './reference.js';

const column = async (page, title) => (await rowsOf(page, 'Events')).map((row) => row[title]);
const firstRow = (page) => page.getByRole('row').nth(1);

/** A recording with a sample at each nanosecond from 1 to `count`. */
function ticks(count) {
  const writer = new Writer({ attrs: [{ sample: ['time'] }] });
  const record = Buffer.from(writer.sample({ time: 0 }));
  const records = Buffer.alloc(count * record.length, record);
  for (let i = 0; i < count; i++) records.writeUInt32LE(i + 1, i * record.length + 8);
  const file = path.join(scratchDir(), 'ticks.data');
  writeFileSync(file, writer.file([records]));
  return file;
}

describe('viewer: events', () => {
  const viewer = useViewer();
  const all = samplesOf('perf61-sched');

  it("lists perf's samples, from the first to the last", async () => {
    const page = await viewer.open(recordingPath('perf61-sched'), '#clock=clock');
    const shown = async () =>
      (await rowsOf(page, 'Events')).map((row) => Object.values(row).slice(0, 5));
    const expected = all.map(({ time, cpu, comm, tid, name }) => [
      seconds(time),
      `${cpu}`,
      comm,
      `${tid}`,
      name,
    ]);
    assert.deepEqual((await shown()).slice(0, 20), expected.slice(0, 20));
    assert.equal((await column(page, 'Text'))[0], 'comm=migration/0 pid=22 prio=0 target_cpu=000');

    await page.keyboard.press('End');
    await eventually(async () => (await shown()).slice(-20), expected.slice(-20));
    await page.getByLabel('Times').selectOption('relative');
    await eventually(async () => (await shown()).at(-1)[0], seconds(all.at(-1).time - all[0].time));
    await page.getByLabel('Go to a row').fill(seconds(all[200].time - all[0].time));
    await page.keyboard.press('Enter');
    await reads(page, '.selection-bar', /^Row 201 of 397/);
  });

  it('filters, completes names, explains a bad filter, and goes back', async () => {
    const page = await viewer.open(recordingPath('perf61-sched'));
    await page.keyboard.press('/');
    await page.keyboard.type('next_c');
    await page.keyboard.press('Tab');
    await page.keyboard.type('~ "*" && migr');
    assert.equal(await page.locator('#filter').inputValue(), 'next_comm ~ "*" && migr');
    assert.deepEqual(await page.locator('[role=option] code').allTextContents(), [
      '$name == "sched:sched_migrate_task"',
      '$text ~ "*migr*"',
    ]);
    await filter(page, 'next_comm ~ "*" && $cpu == 1');
    const wanted = all.filter(({ name, cpu }) => name === 'sched:sched_switch' && cpu === 1);
    await reads(page, '#count', countText(wanted, all));

    await filter(page, 'next_pidd == 1');
    await reads(page, '#filter-error', /next_pid\b/);
    await page.goBack();
    await reads(page, '#count', countText(wanted, all));
    assert.equal(await page.locator('#filter').inputValue(), 'next_comm ~ "*" && $cpu == 1');
  });

  it('gives one event type a sortable column for each field, and a histogram', async () => {
    const name = 'syscalls:sys_exit_read';
    const results = decoded('syscalls-named', name).map(({ ret }) => ret);
    const page = await viewer.open(recordingPath('syscalls-named'));
    await page.getByLabel('Event', { exact: true }).selectOption(name);
    await button(page, 'ret').click();
    const largest = results.toSorted((a, b) => b - a).map(String);
    await eventually(async () => (await column(page, 'ret')).slice(0, 15), largest.slice(0, 15));
    assert.deepEqual(fragmentOf(page), { event: name, sort: 'ret', order: 'descending' });

    await firstRow(page).click();
    await button(page, 'Histogram of ret').click();
    await page.getByLabel('Linear').click();
    await reads(
      page,
      'figcaption span',
      `${results.length} values, from ${largest.at(-1)} to ${largest[0]}`,
    );
    const bar = page.locator('.bars [aria-disabled=false]').first();
    const [from, to] = (await bar.getAttribute('aria-label')).match(/-?\d+/g).map(Number);
    await bar.click();
    const inBin = results.filter((value) => value >= from && value < to);
    await reads(page, '#count', countText(inBin, samplesOf('syscalls-named')));
  });

  it('shows nested fields, the header and the bytes, and filters by a clicked value', async () => {
    const name = 'Demo_Web:RequestStart';
    const requests = decoded('eventheader-perf', name);
    const page = await viewer.open(example('eventheader.data'), `#event=${name}&clock=wall`);
    await firstRow(page).click();
    const facts = () => factsOf(page, '.detail');
    await eventually(async () => (await facts()).Provider, 'Demo_Web');
    const { Activity, 'Wall time': wallTime } = await facts();
    const { peer, meta } = requests.find((request) => request.meta.activity === Activity);
    assert.equal(wallTime.slice(0, 27), meta.time.replace('T', ' ').slice(0, 27));
    assert.equal((await column(page, 'peer.port'))[0], `${peer.port}`);
    await page.getByText(/^Payload, \d+ bytes/).click();
    await reads(page, '.detail pre', /^0000 {2}([0-9a-f]{2} ){16}/);

    await page.locator('.fields .fields').getByRole('button', { name: peer.addr }).click();
    const same = requests.filter((request) => request.peer.addr === peer.addr);
    await reads(page, '#count', `${same.length} of 879 events`);
    assert.equal(fragmentOf(page).where, `peer.addr == "${peer.addr}"`);
  });

  it("shows a tracepoint's declared types, stack and format", async () => {
    const page = await viewer.open(recordingPath('tracepoint-callchains'));
    const [first] = samplesOf('tracepoint-callchains');
    await firstRow(page).click();
    await eventually(() => page.locator('.stack li').count(), first.frames);
    await reads(page, '.stack li', new RegExp(`^0x${first.ip}`));
    await page.getByText('Format', { exact: true }).click();
    const type = await page.locator('.field-type').first().textContent();
    await reads(
      page,
      '.detail pre',
      new RegExp(`^name: ${first.name.split(':')[1]}\n[^]*field:${type.split('[')[0]}`),
    );
  });

  it("shows a sample's address and the counters of its group", async () => {
    const page = await viewer.open(recordingPath('group-leader-read'));
    const [first] = samplesOf('group-leader-read');
    await firstRow(page).click();
    await page.getByText('Sample', { exact: true }).click();
    await eventually(async () => (await factsOf(page, '.detail')).ip, `0x${first.ip}`);
    await reads(page, '.detail', /read.*value=\d+/);
  });

  it('cancels a running filter, leaves it cancelled, and goes on to another', async () => {
    const page = await viewer.open(ticks(1_500_000));
    // This takes many seconds, since every event is put to every comparison.
    await filter(page, Array.from({ length: 900 }, (_, i) => `$time == ${2 * i}`).join(' || '));
    await button(page, 'Cancel: Filtering').click();
    await button(page, 'Try again').waitFor();
    await page.setViewportSize({ width: 1100, height: 700 });
    await eventually(
      () => page.locator('.range-strip canvas').getAttribute('width'),
      /^1[01]\d\d$/,
    );
    assert.equal(await page.locator('#count').textContent(), '');
    assert.equal(await button(page, 'Cancel: Filtering').count(), 0);

    await button(page, 'Try again').click();
    await button(page, 'Cancel: Filtering').waitFor();
    await filter(page, '$time <= 25');
    await reads(page, '#count', '25 of 1,500,000 events');
    await settled(page);
  });

  it('reaches every row of a table that is taller than an element can be', async () => {
    const count = 1_500_000;
    const page = await viewer.open(ticks(count), '#clock=clock');
    const times = () => column(page, 'Time (s)');
    await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
    await eventually(async () => (await times()).at(-1), seconds(count));
    await page.getByLabel('Go to a row').fill('777,777');
    await page.keyboard.press('Enter');
    await reads(page, '[aria-selected=true] div', seconds(777_777));
    await settled(page);
    const before = await times();
    await page.mouse.move(200, 400);
    await page.mouse.wheel(0, 72);
    await eventually(async () => (await times())[0], before[3]);
  });
});
