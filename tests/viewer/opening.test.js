import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { example, fixture, scratchDir } from '../support/paths.js';
import { recordingBytes, recordingPath } from '../support/reading.js';
import { serve } from '../support/server.js';
import {
  button,
  choose,
  drop,
  eventually,
  reads,
  rowsOf,
  settled,
  show,
  useViewer,
  viewerDir,
} from '../support/viewer.js';
import { countText, samplesOf } from './reference.js';

describe('viewer: opening', () => {
  const viewer = useViewer();

  it('opens dropped files of each layout, and a --threads folder', async () => {
    const page = await viewer.visit();
    for (const name of ['perf61-sched', 'zstd-tracepoints', 'pipe-tracepoints', 'threads-dir']) {
      await drop(page, recordingPath(name));
      await reads(page, '#count', countText(samplesOf(name)));
      await reads(page, '#name', `${name}.data`);
    }
  });

  it('opens a gzipped file from the picker', async () => {
    const page = await viewer.visit();
    await choose(page, 'Choose a file', {
      name: 'x.gz',
      mimeType: 'application/gzip',
      buffer: gzipSync(recordingBytes('overwrite')),
    });
    await reads(page, '#count', countText(samplesOf('overwrite')));
  });

  it('opens each example in one click, and asks only for its own files', async () => {
    const page = await viewer.visit();
    const asked = [];
    page.context().on('request', (request) => asked.push(request.url()));
    for (const [title, count] of [
      ['Scheduler', '1,045'],
      ['Profile', '1,641'],
      ['EventHeader', '879'],
    ]) {
      await page.getByRole('link', { name: title }).click();
      await reads(page, '#count', `${count} events`);
      await settled(page);
      await page.goBack();
    }
    const own = ['', ...readdirSync(viewerDir, { recursive: true })].map(
      (name) => viewer.site.url + name,
    );
    assert.ok(asked.length > 10);
    assert.deepEqual(
      asked.filter((url) => !own.includes(url.split('?')[0])),
      [],
    );
  });

  it('opens ?url= from another origin with the view and filter of the fragment', async () => {
    const files = await serve(fixture('recordings'), {
      headers: { 'access-control-allow-origin': '*' },
    });
    const plainHost = await serve(viewerDir);
    try {
      const page = await viewer.visit(
        `${plainHost.url}?url=${files.url}perf61-sched.data#view=overview&where=%24cpu+%3D%3D+2`,
      );
      const all = samplesOf('perf61-sched');
      await reads(
        page,
        '#count',
        countText(
          all.filter(({ cpu }) => cpu === 2),
          all,
        ),
      );
      await reads(page, '[aria-current]', 'Overview');
      assert.deepEqual(files.requests, ['/perf61-sched.data']);

      await page.goto(`${plainHost.url}?url=${files.url}gone.data`);
      await reads(page, '#message', /Cannot fetch .*gone\.data: its server answered 404/);
      assert.match(viewer.faults.splice(0).join(), /404/);
    } finally {
      files.close();
      plainHost.close();
    }
  });

  it('cancels a download that never ends', async () => {
    const page = await viewer.visit();
    await page.route(
      (url) => url.pathname.endsWith('/slow.data'),
      () => {},
    );
    await page.goto(`${viewer.site.url}?url=slow.data`);
    await button(page, 'Cancel: Downloading').click();
    await page.locator('.progress').waitFor({ state: 'detached' });
    await drop(page, example('scheduler.data'));
    await reads(page, '#count', '1,045 events');
    assert.equal(new URL(page.url()).search, '');
  });

  it('names the cause for a wrong file, and keeps what is open', async () => {
    const notes = path.join(scratchDir(), 'notes.data');
    writeFileSync(notes, 'These are not events, however many of them there are.\n');
    const page = await viewer.visit();
    await drop(page, notes);
    await reads(page, '#message', /^notes\.data: .*text/);
    await drop(page, example('scheduler.data'));
    await settled(page);
    assert.equal(await page.locator('#message').count(), 0);
    await drop(page, fixture('mono/newer_format.mlpd'));
    await reads(page, '#message', /MLPD/);
    await drop(page, notes);
    await reads(page, '#message', /^notes\.data: .*text/);
    await reads(page, '#count', '1,045 events');
  });

  it('opens a damaged file with a warning, and takes its formats from another', async () => {
    const page = await viewer.open(recordingPath('killed-tracepoints'));
    await reads(page, '#count', countText(samplesOf('killed-tracepoints')));
    await reads(page, '#warning', /never finished/);
    await show(page, 'Overview');
    await choose(page, 'Choose one', recordingPath('killed-pipe'));
    await eventually(
      async () => (await rowsOf(page, 'By event')).map((row) => row.Event),
      ['raw_syscalls:sys_enter', 'sched:sched_switch'],
    );
  });

  it('says why a view has nothing to show', async () => {
    const page = await viewer.open(recordingPath('minimal-no-time'));
    for (const [view, reason] of [
      ['Timeline', /no times/],
      ['Latency', /no system calls/],
    ]) {
      await show(page, view);
      await reads(page, '.notice', reason);
    }
    await drop(page, recordingPath('stat-record'));
    await reads(page, '#count', '0 events');
    for (const view of ['Events', 'Flame graph']) {
      await show(page, view);
      await reads(page, '.notice', /has counters, and no events/);
    }
  });
});
