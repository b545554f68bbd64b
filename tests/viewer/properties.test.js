// The viewer's pure helpers, on generated input.
import assert from 'node:assert/strict';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { root } from '../support/paths.js';

const contents = ['text/time', 'text/names', 'views/timeline/spans']
  .map((name) => `export * from './web/${name}.ts';`)
  .join('');
const [bundle] = buildSync({
  stdin: { contents, resolveDir: root },
  bundle: true,
  format: 'esm',
  write: false,
}).outputFiles;
const { formatTime, parseTime, visible, within, zoomed } = await import(
  `data:text/javascript,${encodeURIComponent(bundle.text)}`
);

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 300 });

describe('viewer: helpers', () => {
  it('reads back every time that it shows', () => {
    const reading = fc.bigInt(0n, 2n ** 62n);
    check(
      reading,
      reading,
      reading,
      fc.constantFrom('relative', 'clock', 'wall'),
      (origin, later, wallOffset, clock) => {
        const base = { origin, wallOffset };
        assert.equal(
          parseTime(formatTime(origin + later, base, clock), base, clock),
          origin + later,
        );
      },
    );
  });

  it('leaves no control character in a name, and keeps the rest', () => {
    const controls = fc.constantFrom('\0', '\n', '\x1b', '\x9b', '\u202e', '\u2066');
    check(fc.string(), controls, fc.string(), (before, control, after) => {
      const shown = visible(before + control + after);
      assert.ok(
        !shown.includes(control) && shown.startsWith(`${before}\\`) && shown.endsWith(after),
      );
    });
  });

  it('keeps a zoomed view inside the recording, and never empty', () => {
    const step = fc.tuple(fc.constantFrom(0.01, 0.5, 2, 100), fc.integer({ min: 0, max: 100 }));
    check(fc.integer({ min: 100, max: 2 ** 50 }), fc.array(step), (length, steps) => {
      let span = [0, length];
      for (const [factor, percent] of steps) {
        span = within(zoomed(span, factor, percent / 100), [0, length]);
        assert.ok(span[0] >= 0 && span[1] <= length + 1 && span[1] - span[0] >= 99, `${span}`);
      }
    });
  });
});
