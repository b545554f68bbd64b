// Figures and words that must agree with what other tools say of the same recording.
import assert from 'node:assert/strict';
import { reportedCalls } from '../support/mono-reference.js';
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
  reads,
  rowsOf,
  settled,
  useViewer,
} from '../support/viewer.js';
import { countText, decoded, grouped, samplesOf, seconds, tally } from './reference.js';

/** What Mono's own decoder reads in a log. */
function monoEvents(name) {
  return fixtureText(`mono/${name}.events.jsonl.gz`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** The samples of each process that the workload starts. It runs one at a time, and waits for it. */
function childrenOf(samples) {
  const children = [];
  for (const sample of samples.filter(({ pid }) => pid !== samples[0].pid)) {
    if (children.at(-1)?.[0].pid === sample.pid) children.at(-1).push(sample);
    else children.push([sample]);
  }
  return children;
}

describe('viewer: figures', () => {
  const viewer = useViewer();
  const profile = perfSamples('profile-fp');
  const share = (test) => ((100 * profile.filter(test).length) / profile.length).toFixed(1);

  it('finds functions, and not the threads of a like name', async () => {
    const page = await viewer.visit('?example=profile#view=flame&search=sort');
    const expected = share(({ frames }) => frames.some(({ symbol }) => /sort/i.test(symbol ?? '')));
    await reads(page, '#view output', new RegExp(`in ${expected}% of the stacks`));
  });

  it('says when a filter has a time outside the recording, and only then', async () => {
    const page = await viewer.visit('?example=profile');
    await filter(page, '$time > 0.5');
    await reads(page, '#filter-doubt', /outside the recording.*plus sign/);
    await filter(page, '$time > +0.5');
    await eventually(() => page.locator('#filter-doubt').count(), 0);
  });

  it('says what share of the whole recording lacks symbols, as more are added', async () => {
    const page = await viewer.open(example('profile.data'), '#view=overview');
    const isRight = async (name) => {
      const text = await page.locator('.warnings').textContent();
      const [, shown] = new RegExp(`${name}\\D+([\\d.]+)%`).exec(text);
      return Math.abs(shown - share(({ frames }) => frames[0]?.binary.endsWith(`/${name}`))) < 1;
    };
    await eventually(() => isRight('diffstat'), true);
    await drop(page, example('symbols/opt/demo/bin/sorter'));
    await reads(page, '.warnings', /^(?!.*sorter)/);
    await eventually(() => isRight('diffstat'), true);
  });

  it('drops the events that have a value, and keeps those that lack the field', async () => {
    const all = samplesOf('syscalls-named');
    const failed = decoded('syscalls-named').filter(({ ret }) => ret === -2);
    const page = await viewer.open(recordingPath('syscalls-named'));
    await page
      .getByLabel('Go to a row')
      .fill(`${decoded('syscalls-named').findIndex(({ ret }) => ret === -2) + 1}`);
    await page.keyboard.press('Enter');
    await page
      .locator('.fields')
      .getByText('-2', { exact: true })
      .click({ modifiers: ['Shift'] });
    await reads(page, '#count', `${all.length - failed.length} of ${all.length} events`);
  });

  it('leads from a process to its own events, though others had its id', async () => {
    const all = samplesOf('pid-reuse');
    const page = await viewer.open(recordingPath('pid-reuse'), '#view=overview&clock=clock');
    for (const position of [1, 2, 3, 4]) {
      const { Process, PID, Events } = (await rowsOf(page, 'By process'))[position];
      const own = childrenOf(all).find(
        (samples) => `${samples[0].pid} ${samples.at(-1).comm}` === `${PID} ${Process}`,
      );
      assert.equal(Events, `${own.length}`);
      await page
        .getByRole('grid', { name: 'By process' })
        .getByRole('row')
        .nth(position + 1)
        .click();
      await reads(page, '#count', countText(own, all));
      await reads(page, '.events [role=gridcell]', seconds(own[0].time));
      await page.goBack();
      await reads(page, '#count', countText(all));
      await settled(page);
    }
  });

  it('leads from a track to the events of its own thread, though others had its id', async () => {
    const all = samplesOf('pid-reuse');
    const page = await viewer.open(
      recordingPath('pid-reuse'),
      '#view=timeline&thread=queens-lld 20003',
    );
    await page.keyboard.press('End');
    await reads(page, '.selection-bar strong', 'queens-lld 20003: events');
    await button(page, 'Show events').click();
    const own = childrenOf(all).find(
      (samples) => samples[0].pid === 20003 && samples.at(-1).comm === 'queens-lld',
    );
    await reads(page, '#count', countText(own, all));
    await button(page, 'Show on timeline').click();
    await reads(page, '.selection-bar strong', 'queens-lld 20003: events');
  });

  it('counts calls that never returned, and says what else to record', async () => {
    const entries = tally(samplesOf('tracepoint-callchains'), ({ name }) => name)[
      'syscalls:sys_enter_write'
    ];
    const page = await viewer.open(recordingPath('tracepoint-callchains'), '#view=latency');
    const [{ Calls, Unfinished }] = await rowsOf(page, 'System calls');
    assert.deepEqual([Calls, Unfinished], [`${entries}`, `${entries}`]);
    await reads(page, '.card:has-text("Slowest calls")', /its return.*perf record.*raw_syscalls/);
    await reads(page, '.card:has-text("Longest delays")', /perf record.*sched:sched_waking/);
  });

  it('names what woke a thread, which on an idle CPU is an interrupt', async () => {
    const wakeUps = [
      ...fixtureText('recordings/sched-record.default.txt.gz').matchAll(
        / (\d+) \[\d+\] +(\d+\.\d{6})\d*: +sched:sched_wak\w+: .* pid=(\d+)/g,
      ),
    ];
    const [, , time, tid] = wakeUps.findLast(([, by]) => by === '0');
    const from = BigInt(time.replace('.', '')) * 1000n;
    const page = await viewer.open(
      example('scheduler.data'),
      `#view=latency&clock=clock&where=$tid==${tid}&from=${from}&to=${from + 1000n}`,
    );
    const [delay] = await rowsOf(page, 'Longest delays');
    assert.ok(delay.Start.startsWith(time));
    assert.match(delay['Woken by'], /interrupt$/);
  });

  it('fills the columns of an array of structs', async () => {
    const carts = decoded('eventheader-perf', 'Demo_Web:Cart').slice(0, 20);
    assert.ok(carts.some(({ lines }) => lines.length > 1));
    const page = await viewer.open(example('eventheader.data'), '#event=Demo_Web:Cart');
    const rows = (await rowsOf(page, 'Events')).slice(0, 20);
    for (const member of ['sku', 'qty', 'price']) {
      assert.deepEqual(
        rows.map((row) => JSON.parse(row[`lines.${member}`] || '[]')),
        carts.map(({ lines }) => lines.map((line) => line[member])),
      );
    }
  });

  it('shows seconds for a link that asks for a wall time that was not recorded', async () => {
    const page = await viewer.open(recordingPath('perf61-sched'), '#clock=wall');
    assert.equal((await rowsOf(page, 'Events'))[0]['Time (s)'], seconds(0));
    assert.equal(await page.getByLabel('Times').inputValue(), 'relative');
  });

  it('calls only a compressed recording compressed', async () => {
    for (const [name, expected] of [
      ['stat-record', false],
      ['perf61-zstd', true],
    ]) {
      const page = await viewer.open(recordingPath(name), '#view=overview');
      assert.equal((await factsOf(page, '.cards')).File.includes('compressed'), expected, name);
    }
  });

  it("graphs a Mono log's lock waits, by thread", async () => {
    const waits = monoEvents('monitor_gc').filter(
      ({ kind, event }) => kind === 'monitor' && event === 1,
    );
    const page = await viewer.open(
      fixture('mono/monitor_gc.mprof'),
      '#view=flame&weight=samples&profile=mono:monitor',
    );
    await reads(page, '.selection-bar .facts', new RegExp(`${grouped(waits.length)} samples`));
    await page.keyboard.press('ArrowDown');
    await reads(page, '.selection-bar strong', /^thread \d+$/);
    const name = await page.locator('.selection-bar strong').textContent();
    const own = waits.filter(({ thread }) => name === `thread ${thread}`);
    assert.ok(own.length < waits.length);
    await reads(page, '.selection-bar .facts', new RegExp(`Total${own.length} sample`));
  });

  it("graphs a Mono log's calls", async () => {
    const [, calls] = /(\d+) calls from System.Threading.Thread.Sleep /.exec(
      fixtureText('mono/calls_threads.report.txt.gz'),
    );
    const page = await viewer.open(
      fixture('mono/calls_threads.mprof.gz'),
      '#view=flame&search=SleepInternal',
    );
    await page.getByLabel('Profiled event').selectOption('mono:enter');
    await eventually(async () => (await rowsOf(page, 'Top functions'))[0].Self, calls);
  });

  it('leads from a Mono method to its calls', async () => {
    const { calls } = reportedCalls(fixtureText('mono/calls_threads.report.txt.gz'));
    const page = await viewer.open(fixture('mono/calls_threads.mprof.gz'), '#view=overview');
    const [{ method, Events }] = await rowsOf(page, 'mono:enter by method');
    const expected = [...calls]
      .filter(([edge]) => edge.endsWith(` -> ${method}`))
      .reduce((sum, [, count]) => sum + count, 0);
    assert.equal(Events, grouped(expected));
    await page.getByRole('gridcell', { name: method }).click();
    await reads(page, '#count', new RegExp(`^${Events} of`));
  });

  it('says that a range leaves out the samples that have no time', async () => {
    const page = await viewer.open(
      fixture('mono/stat_chains.mprof.gz'),
      '#view=flame&profile=mono:sample',
    );
    const whole = await factsOf(page, '.selection-bar');
    await dragAcross(page, '.range-strip', 0.2, 0.8);
    await page.locator('#status', { hasText: 'Untimed events' }).click();
    await reads(page, '#warning', /events of mono:sample, which have no time/);
    await button(page, 'Remove the range').click();
    await eventually(() => factsOf(page, '.selection-bar'), whole);
  });
});
