// Usage: npm start -- [ARGUMENT...]
// Builds the package and runs its command: by default, on a bundled recording.
import { installAndBuild } from './lib/setup.js';
import { main, run } from './lib/system.js';

const EXAMPLE = ['info', 'examples/scheduler.data'];

await main(async () => {
  await installAndBuild();
  const args = process.argv.length > 2 ? process.argv.slice(2) : EXAMPLE;
  await run(process.execPath, ['dist/cli.cjs', ...args], { stdio: 'inherit' });
});
