// Usage: node tests/corpus/script-references.js FOLDER COPY
// Mirrors a folder of recordings, and corrects two values in perf's text of them:
//   timer_start's flags   libtraceevent reads `flags & (M | D | P | I)` as `flags & M | D | P | I`,
//                         so every timer is D|P|I. They are worked out here from the field.
//   writeback's age       It needs the kernel's `jiffies`, which libtraceevent takes for 0.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { open } from '../../dist/index.js';

const REFERENCE = /\.(script|script\.timefixed|default)\.txt\.gz$/;
/** TIMER_MIGRATING, TIMER_DEFERRABLE, TIMER_PINNED and TIMER_IRQSAFE. */
const TIMER_FLAGS = { M: 1 << 18, D: 1 << 19, P: 1 << 20, I: 1 << 21 };

async function corrected(text, recording) {
  const known = text.replace(/( writeback:.* age=)\d+( index=)/g, '$1?$2');
  if (!known.includes(' timer:timer_start: ')) return known;
  const timers = [...(await open(recording)).events({ name: 'timer:timer_start' })];
  return known.replace(/( timer:timer_start: .* flags=).*/g, (_, start) => {
    const { flags } = timers.shift().fields;
    return (
      start +
      Object.keys(TIMER_FLAGS)
        .filter((name) => flags & TIMER_FLAGS[name])
        .join('|')
    );
  });
}

const [folder, copy] = process.argv.slice(2).map((name) => path.resolve(name));
mkdirSync(copy, { recursive: true });
for (const name of readdirSync(folder)) {
  const [from, to] = [path.join(folder, name), path.join(copy, name)];
  if (REFERENCE.test(name)) {
    const text = gunzipSync(readFileSync(from)).toString('latin1');
    const right = await corrected(text, from.replace(REFERENCE, '.data'));
    writeFileSync(to, gzipSync(Buffer.from(right, 'latin1')));
  } else {
    symlinkSync(from, to);
  }
}
