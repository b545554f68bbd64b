// Bundles js/ and the built core into dist/.
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
} from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { root, Stop } from './system.js';

const dist = path.join(root, 'dist');

const entryPoints = Object.fromEntries(
  Object.entries({
    index: 'js/index.ts',
    analysis: 'js/analysis/index.ts',
    export: 'js/export/index.ts',
    cli: 'js/cli/main.ts',
  }).filter(([, file]) => existsSync(path.join(root, file))),
);

/** Provides the modules that js/core/generated.d.ts declares. */
function generatedModules(coreDir) {
  return {
    name: 'generated',
    setup(build) {
      build.onResolve({ filter: /^generated:glue$/ }, () => ({
        path: path.join(coreDir, 'core.mjs'),
      }));
      build.onResolve({ filter: /^generated:wasm-gzip$/ }, () => ({
        path: 'embedded-wasm',
        namespace: 'generated',
      }));
      build.onResolve({ filter: /^generated:viewer$/ }, () => ({
        path: './viewer/standalone.js',
        external: true,
      }));
      build.onLoad({ filter: /./, namespace: 'generated' }, () => ({
        contents: gzipSync(readFileSync(path.join(coreDir, 'core.wasm')), { level: 9 }),
        loader: 'binary',
      }));
    },
  };
}

/** All chunks lie beside core.wasm, so that one relative URL finds it from any of them. */
export async function bundle(coreDir) {
  mkdirSync(dist, { recursive: true });
  for (const name of readdirSync(dist).filter((file) => file.endsWith('.js'))) {
    rmSync(path.join(dist, name));
  }
  copyFileSync(path.join(coreDir, 'core.wasm'), path.join(dist, 'core.wasm'));
  await esbuild
    .build({
      absWorkingDir: root,
      entryPoints,
      outdir: dist,
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'neutral',
      target: 'es2022',
      // The exporters' libraries become lazy chunks, so that they work with no bundler too.
      external: ['node:*'],
      conditions: ['browser'],
      mainFields: ['module', 'main'],
      plugins: [generatedModules(coreDir)],
    })
    .catch(() => {
      throw new Stop('esbuild failed');
    });
  if (entryPoints.cli) chmodSync(path.join(dist, 'cli.js'), 0o755);
}
