import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { indexedTimeline, timeline } from '../../dist/analysis.js';
import { open } from '../../dist/index.js';
import { assertSameList } from '../support/lists.js';
import { example, fixture } from '../support/paths.js';

const key = ({ name, time, cpu, tid, comm, text, callchain }) =>
  `${name} ${time} ${cpu} ${tid} ${comm} ${text} ${callchain}`;
const keysOf = async (index) => (await index.rows(0, Infinity)).map(key);
const blobOf = (file) => new Blob([readFileSync(file)]);

async function assertSameAsTwoPasses(source, file) {
  const both = await indexedTimeline(await open(source));
  const trace = await open(file);
  const line = await timeline(trace);
  assertSameList(await keysOf(both.index), await keysOf(await trace.index()));
  assert.deepEqual(both.timeline.analysis, line.analysis);
  assert.deepEqual(both.timeline.tracks, line.tracks);
}

describe('indexedTimeline', () => {
  const recordings =
    `zstd-tracepoints zstd-pipe overwrite s390x-tracepoints-zstd tracepoint-callchains pid-reuse
    eventheader-collect-circular minimal-no-time cut-short stat-record`.split(/\s+/);
  for (const name of [
    ...recordings.map((each) => `recordings/${each}.data`),
    'mono/heap_shots.mprof.gz',
  ]) {
    it(`gives what two passes give for ${name}, from a path and from a Blob`, async () => {
      await assertSameAsTwoPasses(fixture(name), fixture(name));
      await assertSameAsTwoPasses(blobOf(fixture(name)), fixture(name));
    });
  }

  it('reads a folder, and a stream that has only one pass', async () => {
    const [folder, pipe] = ['threads-dir', 'pipe-tracepoints'].map((name) =>
      fixture(`recordings/${name}.data`),
    );
    await assertSameAsTwoPasses(folder, folder);
    await assertSameAsTwoPasses(blobOf(pipe).stream(), pipe);
  });

  it('filters and sorts by a field, though its ids are not in file order', async () => {
    const file = example('scheduler.data');
    const chosen = async (index) =>
      keysOf(await (await index.narrow({ where: 'next_pid > 0' })).sort('prev_pid'));
    const expected = await chosen(await (await open(file)).index());
    assert.notEqual(expected.length, 0);
    for (const source of [file, blobOf(file)]) {
      assertSameList(await chosen((await indexedTimeline(await open(source))).index), expected);
    }
  });

  it('never goes back to a Blob', async () => {
    const blob = blobOf(example('scheduler.data'));
    const { index } = await indexedTimeline(await open(blob));
    blob.slice = blob.stream = () => assert.fail('The Blob was read again.');
    const rows = await (await index.narrow({ where: 'next_pid > 0' })).rows(0, 10);
    assert.equal(rows.length, 10);
  });

  it('can be cancelled', async () => {
    const trace = await open(example('scheduler.data'));
    await assert.rejects(indexedTimeline(trace, { signal: AbortSignal.abort() }), {
      code: 'aborted',
    });
  });
});
