import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root, scratchDir } from '../support/paths.js';

describe("the command's cache of bytecode", () => {
  let dist;
  const cacheFile = () => path.join(dist, 'cache', readdirSync(path.join(dist, 'cache'))[0]);
  const overview = () => {
    const run = spawnSync(process.execPath, [path.join(dist, 'cli.cjs'), '--help']);
    assert.equal(run.status, 0, String(run.stderr));
    return String(run.stdout);
  };

  beforeEach(() => {
    dist = path.join(scratchDir(), 'dist');
    mkdirSync(dist);
    for (const name of ['cli.cjs', 'commands.cjs', 'core.wasm']) {
      cpSync(path.join(root, 'dist', name), path.join(dist, name));
    }
    assert.match(overview(), /^Usage: perf-data/);
  });

  it('is not used for another script of the same length', () => {
    const script = path.join(dist, 'commands.cjs');
    const text = readFileSync(script, 'utf8');
    writeFileSync(script, text.replace('Usage: perf-data', 'Usage: PERF-DATA'));
    assert.match(overview(), /^Usage: PERF-DATA/);
  });

  it('is written again after any damage', () => {
    const whole = readFileSync(cacheFile());
    const changed = Buffer.from(whole);
    const script = readFileSync(path.join(dist, 'commands.cjs'));
    changed.write('Damage', changed.indexOf('Usage: perf-data', script.length));
    for (const damaged of [changed, whole.subarray(0, -1000), Buffer.alloc(0)]) {
      writeFileSync(cacheFile(), damaged);
      assert.match(overview(), /^Usage: perf-data/);
      assert.ok(!readFileSync(cacheFile()).equals(damaged));
    }
  });

  it('is done without where it cannot be written', () => {
    rmSync(path.join(dist, 'cache'), { recursive: true });
    writeFileSync(path.join(dist, 'cache'), '');
    assert.match(overview(), /^Usage: perf-data/);
  });
});
