import assert from 'node:assert/strict';
import fc from 'fast-check';
import { open } from 'perf-data';
import { group } from 'perf-data/analysis';
import { assertSameList, chunked, read } from '../support/reading.js';
import { Writer } from '../support/writer.js';
import { frameHeader, storedBlock } from '../support/zstd.js';

const w = new Writer();
const at = (...times) => times.map((time) => w.sample({ time }));
const rounds = (...lists) => lists.map((times) => [at(...times), w.round()]);
const ascending = (numbers) => numbers.toSorted((a, b) => a - b);

const SOURCES = {
  'a file': (records) => w.file(records),
  'a pipe-mode file': (records) => w.pipe(records),
  'a stream': (records) => chunked(w.pipe(records), [1000]),
};

for (const [kind, sourceOf] of Object.entries(SOURCES)) {
  describe(`time order in ${kind}`, () => {
    it('merges a round with the one before it', async () => {
      const { times, warnings } = await read(sourceOf(rounds([10, 30], [20, 40])));
      assert.deepEqual(times, [10, 20, 30, 40]);
      assert.deepEqual(warnings, {});
    });

    it('keeps a record that is two rounds late, and counts it if it is out of order', async () => {
      const source = sourceOf(rounds([10, 30], [40, 50], [60], [20, 70]));
      const { times, warnings } = await read(source);
      assert.deepEqual(ascending(times), [10, 20, 30, 40, 50, 60, 70]);
      assert.equal(warnings['late-events'].count, 1);
    });

    it('says nothing of a late record where the order makes no difference', async () => {
      const trace = await open(sourceOf(rounds([10, 30], [40, 50], [60], [20, 70])));
      assert.equal((await group(trace))[0].count, 7);
      assert.deepEqual(trace.warnings, []);
    });

    it('keeps equal times in the order of the file', async () => {
      const samples = [5, 7, 5, 7, 5].map((time, ip) => w.sample({ time, ip, cpu: ip % 3 }));
      const { events } = await read(sourceOf([samples.slice(0, 4), w.round(), samples[4]]));
      assert.deepEqual(
        events.map((event) => Number(event.ip)),
        [0, 2, 4, 1, 3],
      );
    });

    it('mends an inversion inside one CPU', async () => {
      assert.deepEqual((await read(sourceOf(rounds([1, 3, 2, 4])))).times, [1, 2, 3, 4]);
    });

    it('sorts a recording with no rounds and a record 164 places late', async () => {
      const sorted = Array.from({ length: 30_000 }, (_, i) => i + 1);
      const stored = sorted.toSpliced(20_000, 1).toSpliced(20_164, 0, sorted[20_000]);
      const { times, warnings } = await read(sourceOf(at(...stored)));
      assertSameList(times, sorted);
      assert.deepEqual(warnings, {});
    });

    it('sorts a recording that is stored newest first', async () => {
      const sorted = Array.from({ length: 20_000 }, (_, i) => i + 1);
      assertSameList((await read(sourceOf(rounds(sorted.toReversed())))).times, sorted);
    });

    it('is a stable sort whenever no record is over a round late', async () => {
      const lags = fc.array(fc.array(fc.nat(19), { maxLength: 30 }), { maxLength: 8 });
      const property = fc.asyncProperty(lags, async (lists) => {
        // Round n has times from 10n + 1 to 10n + 20, so it overlaps only its neighbours.
        let ip = 0;
        const stored = lists.map((list, n) =>
          list.map((t) => ({ time: 10 * n + t + 1, ip: ip++ })),
        );
        const records = stored.map((round) => [round.map((s) => w.sample(s)), w.round()]);
        const wanted = stored.flat().sort((a, b) => a.time - b.time);
        const { events } = await read(sourceOf([records, w.round()]));
        assert.deepEqual(
          events.map((event) => Number(event.ip)),
          wanted.map((sample) => sample.ip),
        );
      });
      await fc.assert(property, { seed: 16, numRuns: 60 });
    });

    it('gives the stored order when asked to', async () => {
      const source = sourceOf(rounds([30, 10], [40, 20]));
      assert.deepEqual((await read(source, { query: { order: 'file' } })).times, [30, 10, 40, 20]);
    });
  });
}

describe('time order in a recording with no rounds that is larger than the window', () => {
  const wide = new Writer({ attrs: [{ sample: ['time', 'cpu', 'raw'] }] });
  const sorted = Array.from({ length: 2400 }, (_, i) => i + 1);
  // 72 MB, one CPU after the other, so that the first and the last parts overlap in time.
  const records = () =>
    [0, 1, 2].map((cpu) =>
      sorted
        .filter((time) => time % 3 === cpu)
        .map((time) => wide.sample({ time, cpu, raw: Buffer.alloc(30_004, time) })),
    );
  const sources = {
    'a file': () => wide.file(records()),
    'a stream': () => chunked(wide.pipe(records())),
    'compressed records': () =>
      wide.file([
        wide.compressed(frameHeader()),
        records().map((list) => list.map((record) => wide.compressed(storedBlock(record)))),
      ]),
  };
  for (const [kind, sourceOf] of Object.entries(sources)) {
    it(`is exact for ${kind}`, async () => {
      const trace = await open(sourceOf());
      const times = [];
      for await (const { time, raw } of trace) {
        times.push(Number(time));
        assert.equal(raw.at(-1), Number(time % 256n));
      }
      assertSameList(times, sorted);
      assert.deepEqual(trace.warnings, []);
      trace.close();
    });
  }
});
