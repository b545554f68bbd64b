import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { runCli } from '../support/cli.js';
import { example } from '../support/paths.js';
import { recordingBytes, recordingPath } from '../support/reading.js';
import {
  ask,
  button,
  eventually,
  reads,
  readsManual,
  rowsOf,
  settled,
  useViewCommand,
  useViewer,
} from '../support/viewer.js';
import { countText, samplesOf } from './reference.js';

describe('perf-data view', () => {
  const viewer = useViewer();
  const view = useViewCommand();

  it('shows a profile with the symbols that Node finds', async () => {
    const page = await viewer.visit(
      `${await view([example('profile.data'), '--symfs', example('symbols')])}#view=flame`,
    );
    await eventually(async () => (await rowsOf(page, 'Top functions'))[0].Function, 'distance_row');
    await reads(page, '#name', 'profile.data');
  });

  it('shows a folder, and standard input', async () => {
    const folder = await viewer.visit(await view([recordingPath('threads-dir')]));
    await reads(folder, '#count', countText(samplesOf('threads-dir')));
    const piped = await viewer.visit(
      await view(['-'], { input: recordingBytes('pipe-tracepoints') }),
    );
    await reads(piped, '#count', countText(samplesOf('pipe-tracepoints')));
  });

  it('serves the manual', async () => {
    const page = await viewer.visit(await view([example('scheduler.data')]));
    await settled(page);
    await button(page, 'Help').click();
    await readsManual(page, 'The viewer');
  });

  it('serves the viewer and the recording on loopback, and nothing else', async () => {
    const url = await view([example('scheduler.data')]);
    const base = url.pathname;
    const recording = base + url.searchParams.get('url');
    assert.equal(url.hostname, '127.0.0.1');
    assert.deepEqual((await ask(url, recording)).body, readFileSync(example('scheduler.data')));
    assert.equal((await ask(url, base, { headers: { host: 'localhost:9000' } })).status, 200);
    for (const host of ['other.invalid', `127.0.0.1.other.invalid:${url.port}`]) {
      assert.equal((await ask(url, recording, { headers: { host } })).status, 403);
    }
    for (const path of [
      '/',
      '/files/perf.data',
      `${base}../cli.js`,
      `${base}%2e%2e/cli.js`,
      `${base}files/profile.data`,
    ]) {
      assert.equal((await ask(url, path)).status, 404, path);
    }
    assert.equal((await ask(url, recording, { method: 'POST' })).status, 405);

    const taken = runCli(['view', '--port', url.port, example('scheduler.data')]);
    assert.equal(taken.status, 1);
    assert.match(taken.stderr, /Cannot listen on port/);
  });

  it('refuses a wrong file or port, or a warning with --strict, before it serves', () => {
    assert.equal(runCli(['view', example('README.md')]).status, 1);
    assert.equal(runCli(['view', '--port', 'http', example('scheduler.data')]).status, 2);
    assert.equal(runCli(['view', '--strict', recordingPath('cut-short')]).status, 1);
  });
});
