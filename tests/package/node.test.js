import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as esbuild from 'esbuild';
import { condaPrefix, programFolders } from '../../scripts/lib/conda.js';
import { which } from '../../scripts/lib/system.js';
import { root, scratchDir } from '../support/paths.js';
import { skipWithout } from '../support/skip.js';
import { output, packedPackage, projectWith, RECORDING, SUMMARY } from './project.js';

const NODE_RELEASES = [20, 26];
const PROGRAM = `import { summarize } from './summarize.js';
console.log(JSON.stringify(await summarize('${RECORDING}')));`;

function assertImportDecodes(project, node) {
  assert.deepEqual(
    JSON.parse(output(project, node, '--input-type=module', '-e', PROGRAM)),
    SUMMARY,
  );
}

function assertCommandDecodes(project, ...command) {
  const lines = output(project, ...command, 'json', RECORDING)
    .trimEnd()
    .split('\n');
  assert.equal(lines.map((line) => JSON.parse(line)).length, SUMMARY.samples);
}

describe('the package in Node', function () {
  this.timeout(15 * 60_000);

  const installs = {
    'a tarball': () => packedPackage().project,
    'a git URL': () => projectWith(`git+${pathToFileURL(path.resolve(root))}`),
  };
  for (const [origin, install] of Object.entries(installs)) {
    it(`decodes by import and by npx when installed from ${origin}`, () => {
      const project = install();
      assertImportDecodes(project, process.execPath);
      assertCommandDecodes(project, 'npx', '--offline', 'perf-data');
    });
  }

  for (const release of NODE_RELEASES) {
    it(`decodes and exports in Node ${release}`, async function () {
      const prefix = await condaPrefix(`nodejs=${release}`);
      if (!prefix) skipWithout(this, 'micromamba, mamba or conda');
      const node = which('node', programFolders(prefix));
      const { project } = packedPackage();
      const cli = [node, 'node_modules/perf-data/dist/cli.cjs'];
      assertImportDecodes(project, node);
      assertCommandDecodes(project, ...cli);

      const file = path.join(scratchDir(), 'switches.parquet');
      const flags = ['--format', 'parquet', '--name', 'sched:sched_switch', '-o', file];
      output(project, ...cli, 'export', ...flags, RECORDING);
      assert.equal(readFileSync(file).toString('latin1', 0, 4), 'PAR1');
    });
  }

  it('decodes from a bundle that was moved away from core.wasm', () => {
    const { project } = packedPackage();
    const outfile = path.join(scratchDir(), 'bundle.mjs');
    writeFileSync(path.join(project, 'program.js'), PROGRAM);
    const options = { bundle: true, format: 'esm', platform: 'node', outfile };
    esbuild.buildSync({ absWorkingDir: project, entryPoints: ['program.js'], ...options });
    assert.deepEqual(JSON.parse(output(project, process.execPath, outfile)), SUMMARY);
  });
});
