// Usage: npm run fuzz -- TARGET|all [SECONDS] [libFuzzer's flags]
// TARGET is tests/fuzz/TARGET_fuzz.c. Its seeds are tests/fuzz/seeds/TARGET/, or failing that the
// fixtures and examples. What it learns and finds is kept in build/fuzz/TARGET/.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { buildNative, nativeDir } from './lib/cmake.js';
import { main, root, run, Stop } from './lib/system.js';

const SUFFIX = '_fuzz.c';
const LIMITS = ['-max_len=262144', '-timeout=25', '-rss_limit_mb=2048'];

function fuzz(target, seconds, flags) {
  const work = path.join(root, 'build/fuzz', target);
  const corpus = path.join(work, 'corpus');
  mkdirSync(corpus, { recursive: true });
  const ownSeeds = path.join(root, 'tests/fuzz/seeds', target);
  const seeds = existsSync(ownSeeds) ? [ownSeeds] : ['tests/fixtures', 'examples'];
  const dictionary = path.join(root, `tests/fuzz/${target}.dict`);
  console.error(`Fuzzing ${target} for ${seconds} s`);
  return run(path.join(nativeDir, `${target}_fuzz`), [
    ...LIMITS,
    ...(existsSync(dictionary) ? [`-dict=${dictionary}`] : []),
    ...[`-max_total_time=${seconds}`, `-artifact_prefix=${work}${path.sep}`, '-verbosity=0'],
    ...['-print_final_stats=1', ...flags, corpus, ...seeds],
  ]);
}

await main(async () => {
  const [wanted, seconds = '60', ...flags] = process.argv.slice(2);
  const all = readdirSync(path.join(root, 'tests/fuzz'))
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => file.slice(0, -SUFFIX.length));
  const targets = all.filter((name) => ['all', name, `${name}_fuzz`].includes(wanted));
  if (targets.length === 0) throw new Stop(`Name a target: all, ${all.join(', ')}`);
  await buildNative(targets.map((name) => `${name}_fuzz`));
  for (const target of targets) await fuzz(target, seconds, flags);
});
