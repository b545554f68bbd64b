import assert from 'node:assert/strict';
import { open } from 'perf-data';
import { cliOutput } from '../support/cli.js';
import { example, fixture } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';
import { assertSameSpans, scriptLines, spansOf } from '../support/spans.js';
import { storyTeller } from '../support/story.js';

/** Follows each request through perf's text, by the merge events that the core does not read. */
function expectedRequests(lines) {
  const requests = new Map();
  const spans = [];
  for (const { event, text, time, tid } of lines) {
    const [, device, rwbs, first, length] = /^(\S+) (\S+) .*?(\d+) \+ (\d+)/.exec(text);
    const keyAt = (sector) => `${device} ${length === '0' ? rwbs : sector}`;
    const key = keyAt(Number(first));
    const request = requests.get(key);
    const step = event.replace(/^block:block_(rq|bio)_/, '');
    if (step === 'insert' && !request) requests.set(key, { tid, queued: time, first });
    if (step === 'issue') requests.set(key, { tid, first, ...request, issued: time });
    if (step === 'requeue') request.queued ??= request.issued;
    if (step === 'frontmerge' && requests.has(keyAt(Number(first) + Number(length)))) {
      const grown = keyAt(Number(first) + Number(length));
      requests.set(key, { ...requests.get(grown), first });
      requests.delete(grown);
    }
    if (step === 'merge' && request) {
      requests.delete(key);
      const before = [...requests.values()].filter((other) => Number(other.first) < Number(first));
      const host = before.sort((a, b) => b.first - a.first)[0];
      host.queued = Math.min(host.queued, request.queued);
    }
    if (step !== 'complete' || !request) continue;
    requests.delete(key);
    const { queued, issued } = request;
    spans.push({ category: 'block', name: device, start: issued, end: time, tid: request.tid });
    if (!queued) continue;
    const name = `${device} queued`;
    spans.push({ category: 'block queue', name, start: queued, end: issued, tid: request.tid });
  }
  return spans;
}

const { tracepoint, openStory } = await storyTeller([fixture('analysis/block-merges.data')]);

/** Each step is `[event, sector, sectors, rwbs, dev]`, and they are 10 ns apart from time 10. */
async function tell(...steps) {
  const records = steps.map(([event, sector, nr_sector, rwbs = 'R', dev = 8 << 20], i) =>
    tracepoint(
      `block:block_rq_${event}`,
      { time: 10 * (i + 1), tid: 5, cpu: 0 },
      { dev, sector, nr_sector, rwbs },
    ),
  );
  const { all, unfinished, unmatched } = await spansOf(await openStory(records));
  return [all.map(({ name, start, end }) => `${name} ${start}-${end}`), unfinished, unmatched];
}

describe('block requests', () => {
  for (const [name, path] of [
    ['disks', example('disks.data')],
    ['block-merges', fixture('analysis/block-merges.data')],
  ]) {
    it(`agree with perf's text of ${name}, with its merges, requeues and flushes`, async () => {
      const { all, unfinished, unmatched } = await spansOf(await open(path));
      assertSameSpans(all, expectedRequests(scriptLines(name)));
      assert.deepEqual([unfinished, unmatched], [0, 0]);
    });
  }

  it('end with the last of their partial completions', async () => {
    assert.deepEqual(await tell(['issue', 64, 24], ['complete', 64, 8], ['complete', 72, 16]), [
      ['8,0 10-30'],
      0,
      0,
    ]);
  });

  it('wait again for what a partial completion leaves', async () => {
    assert.deepEqual(
      await tell(
        ['issue', 64, 24],
        ['complete', 64, 8],
        ['requeue', 72, 16],
        ['insert', 72, 16],
        ['issue', 72, 16],
        ['complete', 72, 16],
      ),
      [['8,0 queued 10-50', '8,0 50-60'], 0, 0],
    );
  });

  it('are told apart by device and operation, and from a flush at sector 0', async () => {
    assert.deepEqual(
      await tell(
        ['issue', 0, 8, 'R'],
        ['issue', 0, 8, 'FWS'],
        ['issue', 0, 0, 'FF'],
        ['issue', 0, 8, 'R', (259 << 20) + 300],
        ['complete', 0, 8, 'R'],
        ['complete', 0, 0, 'WS'],
        ['complete', 0, 8, 'WS'],
        ['complete', -1, 0, 'FF'],
        ['complete', 0, 8, 'R', (259 << 20) + 300],
      ),
      [['8,0 10-50', '8,0 20-70', '8,0 30-80', '259,300 40-90'], 0, 0],
    );
  });

  it("end where a driver's command returns data", async () => {
    assert.deepEqual(await tell(['issue', 0, 0, 'N'], ['complete', -1, 8, 'N']), [
      ['8,0 10-20'],
      0,
      0,
    ]);
  });

  it('count what lacks an end or a beginning', async () => {
    assert.deepEqual(
      await tell(['complete', 8, 8], ['issue', 16, 8], ['issue', 16, 8], ['complete', 16, 8]),
      [['8,0 30-40'], 1, 1],
    );
  });

  it('get a note in the report where many have no completion', () => {
    const note = /Many block requests have no recorded completion/;
    assert.match(cliOutput(['report', fixture('analysis/pairs-lost.data')]), note);
    assert.doesNotMatch(cliOutput(['report', example('disks.data')]), note);
  });

  it('make no spans where only the issue is recorded', async () => {
    assert.equal(await spansOf(await open(recordingPath('tracepoint-callchains'))), undefined);
  });
});
