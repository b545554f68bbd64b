import assert from 'node:assert/strict';
import { open } from 'perf-data';
import { example } from '../support/paths.js';
import { recordingPath } from '../support/reading.js';

const openProfile = (symbols) => open(example('profile.data'), { findSymbols: false, symbols });

describe('texts and stacks that are worked out a batch at a time', () => {
  const paths = ['tracepoint-callchains', 's390x-tracepoints-pipe', 'minimal-no-time'].map(
    recordingPath,
  );
  for (const path of [...paths, ...['scheduler.data', 'eventheader.data'].map(example)]) {
    it(`equal those that are read one by one: ${path.split('/').pop()}`, async () => {
      const read = ({ text, stack }) => [text, stack];
      const forwards = Array.from((await open(path, { findSymbols: false })).records(), read);
      // Reading backwards never works ahead.
      const events = [...(await open(path, { findSymbols: false })).records()];
      assert.deepEqual(events.reverse().map(read).reverse(), forwards);
    });
  }

  it('stay with their events when a loop skips some', async () => {
    const trace = await openProfile(example('symbols'));
    const read = ({ text, stack }) => [text, stack];
    const isRead = (_, i) => i % 50 < 20 || i % 7 === 0;
    const expected = [...trace].reverse().map(read).reverse().filter(isRead);
    assert.deepEqual([...trace].filter(isRead).map(read), expected);
  });

  it('share one frozen array for equal stacks', async () => {
    const stacks = Array.from(await openProfile(example('symbols')), ({ stack }) => stack);
    const describe = (stack) => stack.map(({ address, name }) => `${address} ${name}`).join();
    assert.equal(new Set(stacks).size, new Set(stacks.map(describe)).size);
    assert.ok(new Set(stacks).size < stacks.length);
    assert.throws(() => stacks[0].push(stacks[0][0]), TypeError);
  });

  it('take symbols that are added midway, and are not given after close()', async () => {
    const trace = await openProfile();
    const events = [...trace.events({ comm: 'sorter' })];
    const isNamed = ({ stack }) => stack.some(({ symbol }) => symbol === 'main');
    assert.ok(!events.slice(0, 20).some(isNamed));
    await trace.addSymbols(example('symbols'));
    assert.ok(events.slice(20, 40).some(isNamed));
    trace.close();
    assert.throws(() => events[40].stack, { code: 'closed' });
  });

  it('do not follow a change to the callchain', async () => {
    const trace = await openProfile(example('symbols'));
    const changed = Array.from(trace, (event) => event.callchain.reverse() && event.stack);
    assert.deepEqual(
      changed,
      Array.from(trace, ({ stack }) => stack),
    );
  });
});
