import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { cliOutput } from '../support/cli.js';
import { example, fixture } from '../support/paths.js';
import { serve } from '../support/server.js';
import { button, drop, folderOf, reads, useViewer, viewerDir } from '../support/viewer.js';

describe('viewer: failures in plain words', () => {
  const viewer = useViewer();
  /** The browser itself logs each request that fails. */
  function forgiveRequests() {
    viewer.faults = viewer.faults.filter((fault) => !/Failed to load|CORS policy/.test(fault));
  }

  it('says that an exported page was cut short, wherever the cut is', async () => {
    const whole = cliOutput(['export', '-f', 'html', example('scheduler.data')]);
    const marks = ['<style>', '<script>', '"worker">', 'id="contents">', 'data-file="0">'];
    for (const mark of marks) assert.ok(whole.includes(mark), mark);
    const ends = marks.map((mark) => whole.lastIndexOf(mark) + mark.length + 20);
    for (const end of [...ends, whole.lastIndexOf('<script type="text/plain"')]) {
      const cut = Buffer.from(whole.slice(0, end));
      const file = path.join(folderOf('cut', { 'page.html': cut }), 'page.html');
      const page = await viewer.visit(pathToFileURL(file).href);
      await page.getByText(/incomplete.* Ask for it again/).waitFor();
      await page.close();
    }
    // Half a style sheet no longer has the hash that the page's policy allows.
    viewer.faults = viewer.faults.filter((fault) => !/Content Security Policy/.test(fault));
  });

  it('says that index.html does not start from disk', async () => {
    const page = await viewer.visit(pathToFileURL(path.join(viewerDir, 'index.html')).href);
    await page.getByText(/opened from disk.*perf-data view/).waitFor();
    await page.close();
    // The browser logs its refusal to load a module from disk.
    viewer.faults.length = 0;
  });

  it('names an unknown example, a link that is not a valid URL, and a command without backticks', async () => {
    const page = await viewer.visit('?example=nope');
    await reads(page, '#message', /no example "nope".*scheduler, profile, eventheader/);
    await drop(page, fixture('stacks/busy.c'));
    await reads(page, '#message', /that “perf record” writes/);
    await page.goto(`${viewer.site.url}?url=http://`);
    await reads(page, '#message', /is not a valid URL/);
  });

  it('says that a download broke off', async () => {
    const bytes = readFileSync(example('scheduler.data'));
    const files = http.createServer((_, response) => {
      response.writeHead(200, {
        'access-control-allow-origin': '*',
        'content-length': bytes.length,
      });
      response.write(bytes.subarray(0, 5000), () => response.socket.end());
    });
    await once(files.listen(0, '127.0.0.1'), 'listening');
    const plainHost = await serve(viewerDir);
    try {
      const page = await viewer.visit(
        `${plainHost.url}?url=http://127.0.0.1:${files.address().port}/a.data`,
      );
      await reads(page, '#message', /^Cannot fetch .*a\.data: the download broke off/);
      await page.close();
      forgiveRequests();
    } finally {
      files.close();
      plainHost.close();
    }
  });

  it('says that its server has gone when an export needs more code', async () => {
    const host = await serve(viewerDir);
    const page = await viewer.open(example('scheduler.data'), host.url).finally(host.close);
    await button(page, 'Export').click();
    await page.getByRole('button', { name: /^parquet / }).click();
    await reads(page, '#message', /its server no longer answers/);
    await page.close();
    forgiveRequests();
  });
});
