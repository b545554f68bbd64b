import assert from 'node:assert/strict';
import { createReadStream } from 'node:fs';
import { u64 } from '../support/pack.js';
import { fixture } from '../support/paths.js';
import { KERNEL, MISC, openAlone, ProfileWriter } from '../support/profiles.js';
import { collect } from '../support/reading.js';

const PATH = fixture('stacks/deferred.data');
const userFrames = ({ stack }) => stack.filter(({ isKernel }) => !isKernel);

const [SAMPLE_ID_ALL, DEFER_CALLCHAIN] = [18, 38];
const [DEFERRED, cookie] = [-640, 77];
const w = new ProfileWriter([{ flags: [SAMPLE_ID_ALL, DEFER_CALLCHAIN] }]);

describe('deferred callchains', () => {
  it('give each sample the next user stack that the kernel wrote', async () => {
    const trace = await openAlone(PATH);
    const chains = [...trace.records({ name: 'callchain_deferred' })];
    const samples = [...trace];
    assert.ok(samples.length > 100);
    for (const sample of samples) {
      const { ips } = chains.find(({ time }) => time >= sample.time).fields;
      assert.deepEqual(
        userFrames(sample).map(({ address }) => address),
        [...ips],
      );
    }
  });

  for (const [source, opened] of [
    ['file', () => PATH],
    ['stream', () => createReadStream(PATH)],
  ]) {
    it(`are in the new program for samples inside execve, from a ${source}`, async () => {
      const samples = await collect(await openAlone(opened()));
      const atEntry = samples
        .map(userFrames)
        .filter(([{ address }]) => address === 0x7f2c03eeeb70n);
      assert.equal(atEntry.length, 29);
      for (const [frame] of atEntry) {
        assert.match(frame.binary, /ld-linux/);
        assert.equal(frame.offset, 0x1ab70n);
      }
    });
  }

  it("wait for a mapping that another CPU's buffer brings later", async () => {
    const file = w.pipe([
      w.map('/old', 0x1000, 0x1000, { time: 1 }),
      w.kernelStack([], { ip: -5000, time: 10, callchain: [KERNEL, -5000, DEFERRED, cookie] }),
      w.round(),
      w.kernelRecord(22, [cookie, 1, 0x1010].map(u64), { time: 40 }),
      w.round(),
      w.comm({ name: 'new', pid: 1, time: 20, misc: MISC.exec }),
      w.map('/new', 0x1000, 0x1000, { time: 30 }),
      w.round(),
    ]);
    const binaries = [];
    for (const sample of await openAlone(file)) binaries.push(userFrames(sample)[0].binary);
    assert.deepEqual(binaries, ['/new']);
  });

  it('put a late sample in the same place whatever a loop selects', async () => {
    const trace = await openAlone(
      w.file([
        w.kernelStack([], { ip: -5000, time: 10, callchain: [KERNEL, -5000, DEFERRED, cookie] }),
        w.stack([0x1000], { time: 20 }),
        w.round(),
        w.stack([0x1000], { time: 30 }),
        w.round(),
        w.stack([0x1000], { time: 15 }),
        w.kernelRecord(22, [cookie, 1, 0x1010].map(u64), { time: 40 }),
        w.round(),
      ]),
    );
    for (const select of [undefined, []]) {
      const times = Array.from(trace.events({ select }), ({ time }) => Number(time));
      assert.deepEqual(times, [10, 15, 20, 30]);
    }
  });
});
