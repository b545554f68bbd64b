import assert from 'node:assert/strict';
import fc from 'fast-check';
import { open } from '../../dist/index.js';
import { example, fixture, fixtureText } from '../support/paths.js';

const lower = (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
const rowsWhere = (items, holds) => items.flatMap((item, row) => (holds(item) ? row : []));

describe("an index's search", () => {
  const name = 'recordings/s390x-tracepoints-pipe';
  const lines = fixtureText(`${name}.script.txt.gz`).trimEnd().split('\n');
  let index;
  before(async () => {
    index = await (await open(fixture(`${name}.data`))).index();
  });

  it("finds the lines of perf's text, in either case and with no wildcards", async () => {
    for (const text of ['tcp_syn_SENT', 'httpd', 'Softirq', '[action=', 'NEL|__', 'a*', '\0']) {
      const expected = rowsWhere(lines, (line) => lower(line).includes(lower(text)));
      assert.deepEqual([...(await index.search(text))], expected, text);
    }
  });

  it('finds labels that the text lacks', async () => {
    const expected = rowsWhere(lines, (line) => /sys_exit: NR \d+ = -2$/.test(line));
    assert.ok(expected.length > 0);
    assert.deepEqual([...(await index.search('enoent'))], expected);
  });

  it('finds any part of any text, and gives rows in the order of a sorted index', async () => {
    const sorted = await (await (await open(example('eventheader.data'))).index()).sort('$name');
    const texts = (await sorted.rows(0, Infinity)).map((event) =>
      [event.text, event.name, event.comm ?? '', ...Object.values(event.labels)].map(lower),
    );
    const parts = fc
      .tuple(fc.nat(texts.length - 1), fc.nat(), fc.integer({ min: 1, max: 40 }))
      .map(([row, at, size]) => {
        const letters = [...texts[row][0]];
        return letters.splice(at % letters.length, size).join('');
      })
      .filter((part) => !part.includes('\ufffd'));
    const findsAll = async (part) => {
      const expected = rowsWhere(texts, (all) => all.some((text) => text.includes(part)));
      assert.deepEqual([...(await sorted.search(part))], expected);
    };
    await fc.assert(fc.asyncProperty(parts, findsAll), { seed: 1, numRuns: 100 });
  });

  it("looks in the functions of a profile's stacks", async () => {
    const trace = await open(example('profile.data'), { findSymbols: false });
    await trace.addSymbols(example('symbols'));
    const samples = await trace.index();
    const expected = rowsWhere(await samples.rows(0, Infinity), ({ stack }) =>
      stack.some((frame) => frame.name === 'count_primes'),
    );
    assert.ok(expected.length > 0);
    assert.deepEqual([...(await samples.search('Count_Prime'))], expected);
  });

  it('refuses what is not text, and stops when it is told to', async () => {
    await assert.rejects(index.search(/a/), { code: 'bad-argument' });
    await assert.rejects(index.search('a', { signal: AbortSignal.abort() }), { code: 'aborted' });
  });
});
