import assert from 'node:assert/strict';
import { reportedAllocations } from '../support/mono-reference.js';
import { example, fixture, fixtureText } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import {
  button,
  dragAcross,
  eventually,
  factsOf,
  filter,
  fragmentOf,
  reads,
  rowsOf,
  settled,
  show,
  useViewer,
} from '../support/viewer.js';
import { countText, grouped, milliseconds, samplesOf, tally } from './reference.js';

const all = samplesOf('perf61-sched');

async function counts(page, table, key) {
  const rows = await rowsOf(page, table);
  return Object.fromEntries(rows.map((row) => [row[key], Number(row.Events.replaceAll(',', ''))]));
}

/** `perf sched timehist`, in milliseconds. */
function timehist() {
  const lines = fixtureText('analysis/perf61-sched.timehist.txt.gz').matchAll(
    /\[(\d+)(?:\/\d+)?\] +[\d.]+ +([\d.]+) +([\d.]+) *$/gm,
  );
  return [...lines].map(([, tid, delay, ran]) => ({ tid, delay: Number(delay), ran: Number(ran) }));
}

/** The viewer shows three digits, and perf microseconds. */
function assertNear(text, expected) {
  assert.ok(
    Math.abs(milliseconds(text) - expected) <= expected / 200 + 0.001,
    `${text} for ${expected} ms`,
  );
}

describe('viewer: overview, timeline and latency', () => {
  const viewer = useViewer();

  it('describes the recording, and leads from a count to its events', async () => {
    const page = await viewer.open(recordingPath('perf61-sched'), '#view=overview');
    const { Host, Kernel, CPUs, Command, Duration } = await factsOf(page, '.cards');
    assert.deepEqual([Host, Kernel, CPUs], ['demo', '6.12.122+deb12-amd64', '4']);
    assert.match(Command, / record -o perf61-sched\.data -a .* -- wl threads 15$/);
    assertNear(Duration, Number(all.at(-1).time - all[0].time) / 1e6);
    assert.deepEqual(
      await counts(page, 'By event', 'Event'),
      tally(all, ({ name }) => name),
    );
    assert.deepEqual(
      await counts(page, 'By CPU', 'CPU'),
      tally(all, ({ cpu }) => `CPU ${cpu}`),
    );
    const [busiest] = await rowsOf(page, 'By process');
    await page.getByRole('grid', { name: 'By process' }).getByRole('row').nth(1).click();
    await reads(
      page,
      '#count',
      countText(
        all.filter(({ pid }) => `${pid}` === busiest.PID),
        all,
      ),
    );
    await reads(page, '#count', new RegExp(`^${busiest.Events} of`));
    await reads(page, '[aria-current]', 'Events');
  });

  for (const surface of ['.tracks', '.range-strip']) {
    it(`filters the other views by a range brushed on ${surface}`, async () => {
      const page = await viewer.open(recordingPath('perf61-sched'), '#view=timeline');
      await dragAcross(page, surface, 0.4, 0.7);
      await eventually(() => Object.keys(fragmentOf(page)), ['view', 'from', 'to']);
      const { from, to } = fragmentOf(page);
      const inRange = all.filter(({ time }) => time >= BigInt(from) && time <= BigInt(to));
      assert.ok(inRange.length > 0 && inRange.length < all.length);
      await reads(page, '#count', countText(inRange, all));
      await show(page, 'Overview');
      assert.deepEqual(
        await counts(page, 'By event', 'Event'),
        tally(inRange, ({ name }) => name),
      );
    });
  }

  it('zooms, selects and describes the slices of a thread', async () => {
    const page = await viewer.open(recordingPath('perf61-sched'), '#view=timeline');
    const inView = async () => milliseconds(await page.locator('#in-view').textContent());
    const whole = await inView();
    await page.keyboard.press('w');
    await eventually(async () => Math.round((10 * whole) / (await inView())), 15);
    await page.keyboard.press('0');

    await page.getByLabel('Find a thread').fill('migration/0');
    await page.locator('.tracks').focus();
    for (let row = 0; row < 3; row++) await page.keyboard.press('ArrowDown');
    await reads(page, '.selection-bar strong', 'migration/0 22: state');
    const { delay, ran } = timehist().find(({ tid }) => tid === '22');
    for (const [state, expected] of [
      ['runnable', delay],
      ['running', ran],
    ]) {
      await page.keyboard.press('ArrowRight');
      await reads(page, '.selection-bar strong', state);
      assertNear((await factsOf(page, '.selection-bar')).Duration, expected);
    }

    await page.keyboard.press('f');
    await eventually(async () => (await inView()) < whole, true);
    await page.locator('.tracks').hover({ position: { x: 600, y: 82 } });
    await reads(page, '.tooltip strong', 'running');
    assertNear((await factsOf(page, '.tooltip')).Duration, ran);
    const pixel = (canvas) => [...canvas.getContext('2d').getImageData(600, 82, 1, 1).data];
    await eventually(() => page.locator('.tracks canvas').evaluate(pixel), [0x7f, 0xcf, 0x9f, 255]);

    await button(page, 'Show events').click();
    await reads(
      page,
      '#count',
      countText(
        all.filter(({ tid }) => tid === 22),
        all,
      ),
    );
    await reads(page, '.detail h2', 'sched:sched_migrate_task');
  });

  it('shows the events and the threads that match', async () => {
    const page = await viewer.open(recordingPath('perf61-sched'), '#view=timeline');
    await filter(page, '$cpu == 3');
    const matching = all.filter(({ cpu }) => cpu === 3);
    await reads(page, '#count', countText(matching, all));
    await page.locator('.tracks').click({ position: { x: 50, y: 34 } });
    await reads(page, '.selection-bar strong', /^Matching/);
    assert.equal((await factsOf(page, '.selection-bar')).Events, grouped(matching.length));

    await filter(page, '$tid == 22');
    await page.getByLabel('Matching threads').check();
    await settled(page);
    await page.locator('.tracks').press('End');
    await reads(page, '.selection-bar strong', 'migration/0 22: events');
  });

  it('marks where events were lost', async () => {
    const page = await viewer.open(recordingPath('lost-events'), '#view=timeline');
    await reads(page, '#warning', /^Lost events\d+ events: The kernel dropped/);
    for (let row = 0; row < 4; row++) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowRight');
    await reads(page, '.selection-bar strong', /^\d+ events? lost$/);
  });

  it("agrees with perf sched timehist's longest delay, and jumps to it", async () => {
    const page = await viewer.open(recordingPath('perf61-sched'), '#view=latency');
    const [worst] = await rowsOf(page, 'Longest delays');
    const delays = timehist()
      .filter(({ tid }) => worst.Thread.endsWith(` ${tid}`))
      .map(({ delay }) => delay);
    assertNear(worst.Duration, Math.max(...delays));
    await page.getByRole('grid', { name: 'Longest delays' }).getByRole('row').nth(1).click();
    await reads(page, '.selection-bar strong', 'runnable');
    const { Duration, Start, Thread } = await factsOf(page, '.selection-bar');
    assert.deepEqual([Duration, Start, Thread], [worst.Duration, worst.Start, worst.Thread]);
  });

  it('agrees with perf trace on system calls, and jumps to the longest', async () => {
    const page = await viewer.open(fixture('analysis/syscalls.data'), '#view=latency');
    const summary = fixtureText('analysis/syscalls.perf-trace.txt.gz');
    const [, calls, errors, total, longest] = /wait4 +(\d+) +(\d+) +(\S+) +\S+ +\S+ +(\S+)/.exec(
      summary,
    );
    const row = (await rowsOf(page, 'System calls')).find(
      (found) => found['System call'] === 'wait4',
    );
    assert.deepEqual([row.Calls, row.Errors], [calls, `ECHILD ${errors}`]);
    assertNear(row.Total, Number(total));
    await page.getByRole('grid', { name: 'System calls' }).getByText('wait4').click();
    await reads(page, '.selection-bar strong', 'wait4');
    assertNear((await factsOf(page, '.selection-bar')).Duration, Number(longest));
  });

  it("jumps from a disk's longest request to that disk's track", async () => {
    const page = await viewer.open(example('disks.data'), '#view=latency');
    const [longest] = await rowsOf(page, 'Longest block spans');
    assert.equal(longest.Span, '254,16');
    await page.getByRole('grid', { name: 'Longest block spans' }).getByRole('row').nth(1).click();
    await reads(page, '.selection-bar strong', '254,16');
    assert.equal((await factsOf(page, '.selection-bar')).Start, longest.Start);
  });

  it("shows a Mono log's allocations and collections", async () => {
    const page = await viewer.open(fixture('mono/heap_shots.mprof.gz'), '#view=overview');
    const reported = reportedAllocations(fixtureText('mono/heap_shots.report.txt.gz'));
    const [top] = await rowsOf(page, 'mono:alloc by class');
    assert.deepEqual(
      [top.class, top.Total],
      ['Demo.Node', `${(reported.get('Demo.Node') / 1000).toFixed(1)} kB`],
    );
    await show(page, 'Flame graph');
    await reads(page, '.selection-bar', /kB/);
    await show(page, 'Latency');
    const starts = fixtureText('mono/heap_shots.events.jsonl.gz').match(/"gc_start"/g).length;
    const spans = await rowsOf(page, 'Spans');
    assert.equal(spans.find(({ Category }) => Category === 'gc').Count, `${starts}`);
  });
});
