import assert from 'node:assert/strict';
import { compare } from 'perf-data/analysis';
import { drawComparison, exportFile } from 'perf-data/export';
import { launchChromium } from '../support/browser.js';
import { example, fixture } from '../support/paths.js';
import { jitProfile, openAlone, perfSamples } from '../support/profiles.js';
import { collect, traceError } from '../support/reading.js';
import { shopFile, shopSamples } from '../support/shop.js';

const exported = async (trace, format, options, query) =>
  Buffer.concat(await collect(exportFile(await trace, format, query, options))).toString();
const profile = () => openAlone(example('profile.data'), example('symbols'), { inline: false });
const shop = () => openAlone(shopFile('shop.data.gz'), [shopFile('shop'), shopFile('shop.debug')]);

describe('a flame graph', () => {
  let browser;
  let page;
  before(async function () {
    browser = await launchChromium(this);
    page = await browser.newPage();
  });
  after(() => browser?.close());

  /** What Chromium makes of the file, once it has shown that it is an image. */
  function rendered(svg) {
    return page.evaluate(async (text) => {
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([text], { type: 'image/svg+xml' }));
      await image.decode();
      const root = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
      document.body.replaceChildren(root);
      const boxes = [...root.querySelectorAll('g')].map((group) => {
        const [name, ...details] = group.querySelector('title').textContent.split('\n');
        const [shape, label] = [group.querySelector('rect'), group.querySelector('text')];
        const { x, y, width } = shape.getBBox();
        return {
          ...{ name, details, x, y, width, label: label?.textContent },
          fill: shape.getAttribute('fill'),
          overflows: label?.getBBox().width > width,
          isItalic: label?.getAttribute('font-style') === 'italic',
        };
      });
      return {
        boxes,
        height: image.height,
        tags: [...new Set([...root.querySelectorAll('*')].map(({ tagName }) => tagName))].sort(),
        words: [...root.querySelectorAll(':scope > text')].map((line) => line.textContent),
      };
    }, svg);
  }

  it("has boxes as wide as perf's samples, each on its caller", async () => {
    const { boxes, words, tags, height } = await rendered(await exported(profile(), 'svg'));
    const samples = perfSamples('profile-fp');
    const inRow = samples.filter(({ frames }) => frames.some((f) => f.symbol === 'distance_row'));
    const box = boxes.find(({ name }) => name === 'distance_row');
    assert.ok(Math.abs(box.width - (1180 * inRow.length) / samples.length) < 1);
    assert.deepEqual(box.details, [`${inRow.length} ms, 17.06%`, 'in diffstat']);
    const holds = (below, { x, y, width }) =>
      below.y === y + 16 && below.x < x + 0.2 && below.x + below.width > x + width - 1;
    assert.deepEqual(
      boxes.slice(1).filter((one) => !boxes.some((below) => holds(below, one))),
      [],
    );
    assert.equal(boxes.find((below) => holds(below, box)).name, 'compare_pair');
    assert.ok(!boxes.some(({ overflows }) => overflows));
    assert.match(words[1], /full width is 1\.64 s of cpu-clock, from 1,641 samples/);
    assert.deepEqual(tags, ['g', 'rect', 'text', 'title']);
    assert.ok(height < 800, 'One stack of 127 frames does not set the height.');
  });

  it('names samples or events as its unit', async () => {
    const faults = () => jitProfile([[['a'], { period: 1200 }]], { attrs: [{ config: 2 }] });
    assert.match(await exported(faults(), 'svg'), /full width is 1,200 events of page-faults/);
    assert.match(await exported(profile(), 'svg', { weight: 'samples' }), /is 1,641 samples of/);
  });

  it('marks inlined frames and cut stacks', async () => {
    const { boxes, words } = await rendered(await exported(shop(), 'svg'));
    const inlined = boxes.filter(({ details, label }) => label && /^inlined/.test(details[1]));
    assert.notEqual(inlined.length, 0);
    assert.deepEqual(
      boxes.filter(({ isItalic }) => isItalic),
      inlined,
    );
    const cut = (100 * shopSamples.filter(({ isCut }) => isCut).length) / shopSamples.length;
    assert.ok(words.some((line) => line.startsWith(`${cut.toFixed(2)}% is in stacks that stop`)));
    assert.ok(words.includes('inlined') && words.includes('callers missing'));
  });

  it('keeps any name as text', async () => {
    const names = {
      '</text><script>alert(1)</script>': '</text><script>alert(1)</script>',
      '&amp; ]]> "\'': '&amp; ]]> "\'',
      'a\x01\x1b\u202eb': 'a\\x01\\x1b\\u202eb',
      'c\ufffe\uffffd': 'c\ufffd\ufffdd',
      [`x${'😀'.repeat(500)}`]: `x${'😀'.repeat(99)}…`,
    };
    const trace = jitProfile([[Object.keys(names)]]);
    const { boxes, tags, words } = await rendered(
      await exported(trace, 'svg', { title: '<\0\ud800' }),
    );
    assert.deepEqual(
      boxes.slice(2).map(({ name }) => name),
      Object.values(names),
    );
    assert.equal(words[0], '<\\x00\ufffd: cpu-clock');
    assert.deepEqual(tags, ['g', 'rect', 'text', 'title']);
  });

  it("drops a long name's scopes before its own part", async () => {
    const trace = jitProfile([
      [['outer::inner<a::b>::work(c::d)'], { period: 10 }],
      [['rest'], { period: 90 }],
    ]);
    const { boxes } = await rendered(await exported(trace, 'svg'));
    assert.equal(boxes[2].label, '…work(c::d)');
  });

  it('keeps the widest boxes of a large tree, and says so', async () => {
    const stacks = Array.from({ length: 600 }, (_, i) => [
      Array(12).fill(`f${i}`),
      { period: 600 + i },
    ]);
    const { boxes, words } = await rendered(await exported(jitProfile(stacks), 'svg'));
    assert.equal(boxes.length, 2001);
    assert.ok(
      boxes.some(({ name }) => name === 'f599') && !boxes.some(({ name }) => name === 'f0'),
    );
    assert.match(words[2], /^Frames of 0\.\d+% or less.* are not drawn\.$/);
  });

  it('is refused when no sample matches', async () => {
    await assert.rejects(exported(profile(), 'svg', {}, { pid: 1e6 }), traceError('no-events'));
  });

  it('of a comparison shows what grew, what is gone and what is noise', async () => {
    const side = (counts) =>
      jitProfile(Object.entries(counts).flatMap(([name, n]) => Array(n).fill([['main', name]])));
    const comparison = await compare(
      await side({ gone: 200, grew: 100, same: 100 }),
      await side({ grew: 500, same: 105 }),
    );
    const { boxes } = await rendered(drawComparison(comparison));
    const hue = ({ fill }) => Math.sign(fill.slice(1, 3).localeCompare(fill.slice(5)));
    assert.deepEqual(
      boxes
        .slice(2)
        .map((box) => [box.label, hue(box), Math.round((1005 * box.width) / 1180 + 0.6)]),
      [
        ['gone (-100%)', -1, 200],
        ['grew (+400%)', 1, 600],
        ['same', 0, 205],
      ],
    );
  });
});

describe('folded stacks with marks', () => {
  const framesOf = async (trace) =>
    new Set((await exported(trace, 'folded', { annotate: true })).split(/;| \d+\n/));

  it("end the kernel's frames with _[k], and no others", async () => {
    const frames = await framesOf(profile());
    const named = perfSamples('profile-fp')
      .flatMap((sample) => sample.frames)
      .filter(({ symbol, binary }) => symbol && /^\/opt|^\[kernel/.test(binary));
    for (const { symbol, binary } of named) {
      assert.ok(frames.has(binary.startsWith('[') ? `${symbol}_[k]` : symbol), symbol);
    }
  });

  it("end a JIT's frames with _[j]", async () => {
    const trace = openAlone(fixture('stacks/profile-jit.data'), fixture('stacks/perf-20257.map'));
    const frames = await framesOf(trace);
    const generated = perfSamples('profile-jit')
      .flatMap((sample) => sample.frames)
      .filter(({ symbol, binary }) => symbol && binary.endsWith('.map'));
    assert.notEqual(generated.length, 0);
    for (const { symbol } of generated)
      assert.ok(frames.has(`${symbol.replaceAll(';', ':')}_[j]`), symbol);
  });

  it('end inlined frames with _[i]', async () => {
    const text = await exported(shop(), 'folded', { annotate: true, weight: 'samples' });
    const marks = [...text.matchAll(/^(.*) (\d+)$/gm)].reduce(
      (sum, [, stack, count]) => sum + (stack.split('_[i]').length - 1) * count,
      0,
    );
    assert.equal(
      marks,
      shopSamples.flatMap(({ frames }) => frames).filter((f) => f.isInline).length,
    );
  });
});
