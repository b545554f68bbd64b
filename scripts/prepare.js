// npm runs this on `npm install`, before packing, and when it installs the package from git.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { installAndBuild } from './lib/setup.js';
import { main, root } from './lib/system.js';

// It also runs it for each `npx perf-data` in a checkout, which should not wait for a build.
const isBuiltForNpx =
  process.env.npm_command === 'exec' && existsSync(path.join(root, 'dist/cli.cjs'));

if (!isBuiltForNpx) await main(installAndBuild);
