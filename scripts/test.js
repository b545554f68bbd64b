// Usage: npm test            builds the package, then runs the C unit tests and mocha
//        npm run test:c -- [NAME...]   runs the C unit tests tests/c/NAME_test.c, or all
import path from 'node:path';
import { installChromium } from './lib/chromium.js';
import { buildNative, nativeDir } from './lib/cmake.js';
import { installAndBuild } from './lib/setup.js';
import { main, run, runTool } from './lib/system.js';
import { findCmake } from './lib/toolchain.js';

async function testC(names) {
  const targets = names.map((name) => name.replace(/(_test)?$/, '_test'));
  await buildNative(targets.length > 0 ? targets : ['unit_tests']);
  const only = targets.length > 0 ? ['--tests-regex', `^(${targets.join('|')})$`] : [];
  const ctest = path.join(path.dirname(await findCmake()), 'ctest');
  await run(ctest, ['--test-dir', nativeDir, '--output-on-failure', ...only], { stdio: 'inherit' });
}

await main(async () => {
  const [part, ...names] = process.argv.slice(2);
  if (part === 'c') return testC(names);
  await installAndBuild();
  await testC([]);
  await installChromium();
  const suites = ['tests/**/*.test.js', '--ignore', 'tests/package/**'];
  await runTool('mocha', suites, { stdio: 'inherit' });
});
