import assert from 'node:assert/strict';
import axe from 'axe-core';
import { example, fixtureText } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import {
  button,
  eventually,
  factsOf,
  filteredRange,
  reads,
  rowsOf,
  settled,
  useViewer,
} from '../support/viewer.js';
import { grouped, milliseconds, samplesOf, tally } from './reference.js';

/** The lines of `perf script`, with times in nanoseconds. */
function scriptOf(name) {
  const lines = fixtureText(name).matchAll(
    /^ *(.+?) +(-?\d+) +\[(\d+)\] +(\d+)\.(\d+): +(\w+:\w+): (.*)$/gm,
  );
  return [...lines].map(([, comm, tid, cpu, seconds, fraction, event, text]) => ({
    ...{ comm, tid, cpu: Number(cpu), event, text },
    time: BigInt(seconds + fraction.padEnd(9, '0')),
  }));
}

const listed = (page, name = 'Rows in view') =>
  page.locator(`[aria-label="${name}"] li`).allTextContents();

async function press(page, ...keys) {
  for (const key of keys) await page.locator('.tracks').press(key);
}

/** The viewer shows three digits, and perf may show only microseconds. */
function assertNear(text, nanoseconds, slack = 2000) {
  const error = Math.abs(milliseconds(text) * 1e6 - Number(nanoseconds));
  assert.ok(error <= Number(nanoseconds) / 200 + slack, `${text} for ${nanoseconds} ns`);
}

const TALL = { viewport: { width: 1280, height: 1400 } };

describe('viewer: timeline', () => {
  const viewer = useViewer();
  const scheduler = scriptOf('recordings/sched-record.default.txt.gz');
  const switches = scheduler.filter(({ event }) => event === 'sched:sched_switch');
  /** Each thread's stays on a CPU, between two of perf's switches. */
  const runs = switches.flatMap(({ time, cpu, text }, i) => {
    const end = switches.slice(i + 1).find((next) => next.cpu === cpu)?.time;
    const tid = /next_pid=(\d+)/.exec(text)[1];
    return end && tid !== '0' ? { tid, cpu, start: time, end } : [];
  });
  function ranBetween(from, to, isWanted) {
    const times = {};
    for (const { tid, start, end } of runs.filter(isWanted)) {
      const [since, until] = [from - start, to - start].map(Number);
      const time = Math.min(Number(end - start), until) - Math.max(0, since);
      if (time > 0) times[tid] = (times[tid] ?? 0) + time;
    }
    return Object.entries(times).sort(([, a], [, b]) => b - a);
  }

  it('folds threads by process, opens and pins them, and goes back', async () => {
    const page = await viewer.open(example('scheduler.data'), '#view=timeline&tracks=threads');
    const folded = await listed(page);
    const [[busiest]] = ranBetween(0n, 1n << 62n, ({ tid }) => tid >= 4265 && tid <= 4268);
    assert.equal(folded[1], 'wl 4259, closed');
    assert.match(
      folded.find((row) => / 426[5-8],/.test(row)),
      new RegExp(` ${busiest}, closed`),
    );
    await press(page, 'ArrowDown', 'ArrowDown', 'Enter');
    await eventually(
      async () => (await listed(page)).filter((row) => /state$/.test(row)).length,
      6,
    );
    await press(page, 'ArrowDown', 'p', 'End');
    await reads(page, '.selection-bar strong', 'swapper 0');
    assert.match((await listed(page, 'Pinned rows')).join(), /^[^,]+: state$/);
    for (let step = 0; step < 5; step++) await page.goBack();
    await eventually(() => listed(page), folded);
  });

  it('hides the processes that do nothing in view', async () => {
    const { start, end } = runs.findLast(({ tid }) => tid === '4266');
    const [from, to] = [start + 2000n, end - 2000n];
    const page = await viewer.open(
      example('scheduler.data'),
      `#view=timeline&tracks=threads&start=${from}&end=${to}`,
      TALL,
    );
    const shown = async () => (await listed(page)).slice(1).map((row) => /(\d+),/.exec(row)[1]);
    const running = ranBetween(from, to, Boolean).map(([tid]) => tid);
    const before = await shown();
    for (const tid of running) assert.ok(before.includes(tid), tid);
    assert.ok(!before.includes('4265') && !before.includes('4268'));
    await page.getByLabel('Hide empty').uncheck();
    await eventually(async () => (await shown()).includes('4268'), true);
  });

  it('says who woke a thread and what ran instead, and keeps their rows in sight', async () => {
    const page = await viewer.open(example('scheduler.data'), '#view=latency&clock=clock', TALL);
    const delays = await rowsOf(page, 'Longest delays');
    const row = delays.findIndex(
      (delay) => /\d$/.test(delay['Woken by']) && /\d$/.test(delay['Ran instead']),
    );
    await page
      .getByRole('grid', { name: 'Longest delays' })
      .getByRole('row')
      .nth(row + 1)
      .click();
    await reads(page, '.selection-bar strong', 'runnable');
    await settled(page);

    const start = BigInt(delays[row].Start.replace('.', ''));
    const tid = delays[row].Thread.split(' ').at(-1);
    const waking = scheduler.find(
      ({ time, text }) => time === (start / 1000n) * 1000n && text.includes(` pid=${tid} `),
    );
    const run = runs.find((one) => one.tid === tid && one.start >= waking.time);
    assert.match((await factsOf(page, '.wait'))['Woken by'], new RegExp(` ${waking.tid}$`));
    const [[other, time]] = ranBetween(waking.time, run.start, ({ cpu }) => cpu === run.cpu);
    const meanwhile = page.getByRole('list', { name: `Meanwhile on CPU ${run.cpu}` });
    const [name, duration] = await meanwhile.locator('li:first-child span').allTextContents();
    assert.match(name, new RegExp(` ${other}$`));
    assertNear(duration, time, 5000);
    const events = await rowsOf(page, 'Events of the selection');
    assert.deepEqual([events[0].Event, events.at(-1).Event], [waking.event, 'sched:sched_switch']);
    const related = new RegExp(`^[^,]+ ${waking.tid}: state,CPU ${run.cpu}: running$`);
    await eventually(async () => (await listed(page, 'Related rows')).join(), related);

    // The delay fills the middle third of the view, and the arrow is at its start.
    const inkAtStart = (canvas) => {
      const x = Math.round(220 + (canvas.width - 220) / 3) - 1;
      const { data } = canvas.getContext('2d').getImageData(x, 0, 3, canvas.height);
      return data.filter((value, i) => i % 4 === 1 && value < 90 && data[i + 2] > 200).length;
    };
    await eventually(
      async () => (await page.locator('.tracks canvas').evaluate(inkAtStart)) > 60,
      true,
    );
    await page.locator('.wait .link').click();
    await reads(page, '.selection-bar strong', 'running');
    assert.match((await factsOf(page, '.selection-bar')).Thread, new RegExp(` ${waking.tid}$`));
  });

  it('shows the stack at which a thread went to sleep', async () => {
    const script = fixtureText('recordings/tracepoint-callchains.default.txt.gz');
    const [, comm, tid, frames] = /(\S+) +(\d+) \[.*prev_state=S .*\n((?:\t.*\n)+)/.exec(script);
    const page = await viewer.open(
      recordingPath('tracepoint-callchains'),
      `#view=timeline&thread=${tid}`,
    );
    await press(page, 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight');
    await reads(page, '.selection-bar strong', 'sleeping');
    await reads(page, '.frames h2', `Stack of ${comm} ${tid} at sched:sched_switch`);
    const addresses = await page
      .locator('.frames li .grow')
      .evaluateAll((all) => all.map(({ title }) => title.split('0x').at(-1)));
    assert.equal(addresses.length, frames.trim().split('\n').length);
    assert.equal(addresses[0], frames.trim().split(' ')[0]);
  });

  it('totals a range, for everything or for one CPU', async () => {
    const [from, to] = [switches[100].time, switches[200].time];
    const page = await viewer.open(
      example('scheduler.data'),
      `#view=timeline&thread=CPU 2&from=${from}&to=${to}`,
    );
    async function assertBusiest(isWanted) {
      const [[tid, time]] = ranBetween(from, to, isWanted);
      const [first] = await rowsOf(page, 'Threads in the range');
      assert.match(first.Thread, new RegExp(` ${tid}$`));
      assertNear(first.Running, time, 20_000);
    }
    await assertBusiest(Boolean);
    await press(page, 'End');
    await reads(page, '.totals h2', /^CPU 2 in/);
    await settled(page);
    await assertBusiest(({ cpu }) => cpu === 2);
  });

  it("makes runs of a profile's samples, which lead to their stacks", async () => {
    const samples = samplesOf('profile-pipe').filter(({ tid }) => tid > 0);
    const [tid] = Object.entries(tally(samples, ({ tid }) => tid)).sort(([, a], [, b]) => b - a)[0];
    const page = await viewer.open(
      recordingPath('profile-pipe'),
      `#view=timeline&clock=clock&tracks=threads&thread=${tid}`,
    );
    const rows = await listed(page);
    const row = rows.findIndex((text) => text.endsWith(` ${tid}: sampled`));
    await press(page, ...Array(row + 1).fill('ArrowDown'), 'ArrowRight');
    await button(page, 'Filter to this time').waitFor();
    const { Samples } = await factsOf(page, '.selection-bar');
    await reads(page, '.events h2', new RegExp(`^${Samples} events?$`));
    await button(page, 'Show stacks').click();
    await reads(page, '[aria-current]', 'Flame graph');
    const { from, to } = await filteredRange(page);
    const own = samples.filter(
      (one) => `${one.tid}` === tid && one.time >= BigInt(from) && one.time <= BigInt(to),
    );
    assert.equal(Samples, grouped(own.length));
  });

  const disks = scriptOf('analysis/disks.script.txt.gz');
  const count = (event, device = '') =>
    disks.filter((line) => line.event === `block:block_rq_${event}` && line.text.startsWith(device))
      .length;
  async function binsOf(page, name) {
    const bars = page.getByRole('listbox', { name, exact: true }).getByRole('option');
    const labels = await bars.evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
    return labels.reduce((sum, label) => sum + Number(/: (\d+) /.exec(label)[1]), 0);
  }

  it('has a histogram for each kind of span, and for each name', async () => {
    const page = await viewer.open(example('disks.data'), '#view=latency');
    assert.equal(await binsOf(page, 'Durations of block spans'), count('issue'));
    assert.equal(await binsOf(page, 'Durations of block queue spans'), count('insert'));
    await page.getByLabel('Durations of block spans: of which').selectOption('254,16');
    await eventually(() => binsOf(page, 'Durations of block spans'), count('issue', '254,16 '));
  });

  it('lists the longest requests of the disk and the bar that are chosen', async () => {
    const issued = new Map();
    const lengths = disks.flatMap(({ event, text, time }) => {
      const [, kind, sector] = /^254,0 (\w+) .* (\d+) \+ /.exec(text) ?? [];
      // A flush has no sector.
      const key = kind === 'FF' ? kind : sector;
      if (key && event.endsWith('issue')) issued.set(key, time);
      return issued.has(key) && event.endsWith('complete') ? Number(time - issued.get(key)) : [];
    });
    lengths.sort((a, b) => b - a);
    const page = await viewer.open(example('disks.data'), '#view=latency', TALL);
    async function assertLongest(wanted) {
      await eventually(async () => {
        const [first] = await rowsOf(page, 'Longest block spans');
        assertNear(first.Duration, wanted, 0);
        return first.Span;
      }, '254,0');
    }
    await page.getByLabel('Durations of block spans: of which').selectOption('254,0');
    await assertLongest(lengths[0]);

    const bars = page.getByRole('listbox', { name: 'Durations of block spans', exact: true });
    await bars.getByRole('option', { disabled: false }).first().click();
    const edge = 2 ** (Math.floor(Math.log2(lengths.at(-1))) + 1);
    const longestOfFirstBar = lengths.find((length) => length < edge);
    await assertLongest(longestOfFirstBar);
    await button(page, 'Show all bars').click();
    await assertLongest(lengths[0]);
    await page.goBack();
    await assertLongest(longestOfFirstBar);
  });

  it("times the user's own pair, and says what is wrong with one", async () => {
    const page = await viewer.open(example('disks.data'), '#view=latency');
    await page.getByText('Time any two events').click();
    await page.getByLabel('Start event').selectOption('block:block_rq_insert');
    await page.getByLabel('End event').selectOption('block:block_rq_issue');
    await page.getByLabel('Fields that must be equal').fill('dev,sectr');
    await page.keyboard.press('Enter');
    await reads(page, '.pair-form [role=alert]', /sectr/);
    await page.getByLabel('Fields that must be equal').fill('dev,sector');
    await page.keyboard.press('Enter');
    await eventually(() => binsOf(page, 'Durations of pair spans'), count('insert'));
    const [longest] = await rowsOf(page, 'Longest pair spans');
    await page.getByRole('grid', { name: 'Longest pair spans' }).getByRole('row').nth(1).click();
    await reads(page, '.selection-bar strong', longest.Span);
    await reads(page, '.events h2', '2 events');
    for (let step = 0; step < 3; step++) await page.goBack();
    await eventually(() => binsOf(page, 'Durations of block spans'), count('issue'));
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`has no axe-core finding in its details at 768 px in the ${colorScheme} theme`, async () => {
      const options = { colorScheme, viewport: { width: 768, height: 900 } };
      const page = await viewer.open(example('scheduler.data'), '#view=latency', options);
      await page.evaluate(axe.source);
      async function check() {
        await settled(page);
        const { violations } = await page.evaluate(() => globalThis.axe.run('#view'));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
      }
      await page.getByText('Time any two events').click();
      await check();
      await page.getByRole('grid', { name: 'Longest delays' }).getByRole('row').nth(1).click();
      await page.getByRole('grid', { name: 'Events of the selection' }).waitFor();
      await check();
      await press(page, 'm', 'Escape');
      await page.getByRole('grid', { name: 'Threads in the range' }).waitFor();
      await check();
    });
  }
});
