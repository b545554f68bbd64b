// The viewer's pure helpers, on generated input.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { root } from '../support/paths.js';

const contents = [
  'text/time',
  'text/names',
  'text/pasting',
  'text/filter-line',
  'views/timeline/spans',
]
  .map((name) => `export * from './web/${name}.ts';`)
  .join('');
const [bundle] = buildSync({
  stdin: { contents, resolveDir: root },
  bundle: true,
  format: 'esm',
  write: false,
}).outputFiles;
const { formatLine, formatTime, parseLine, parseTime, pasteable, visible, within, zoomed } =
  await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);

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

  const awkward = fc.string({ unit: fc.constantFrom(...'ae1 =+-@$`"\'\\&|;<>~!()*#é\n\t') });

  it('copies text that a shell reads back as one word, and that begins no formula', () => {
    const texts = fc.sample(awkward, { seed: 7, numRuns: 500 }).filter(Boolean);
    const words = texts.map(pasteable);
    const read = execFileSync('sh', ['-c', `printf '%s\\n' ${words.join(' ')}`], {
      encoding: 'utf8',
    });
    assert.deepEqual(read.split('\n').slice(0, -1), texts.map(visible));
    for (const word of words) assert.match(word, /^(['\wé].*|-\d+(e[+-]\d+)?)$/);
  });

  it('tells a search from a filter, and reads back what it puts in the box', () => {
    const filters = [
      '',
      'a == 1',
      'a == "b && c"',
      "a ~ 'b && c'",
      '(a < 1 && b) || c & 1',
      '$cpu',
    ];
    for (const where of filters) assert.deepEqual(parseLine(where), { where, find: '' });
    check(fc.constantFrom(...filters), awkward, (where, find) => {
      assert.deepEqual(parseLine(formatLine({ where, find })), { where, find });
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
