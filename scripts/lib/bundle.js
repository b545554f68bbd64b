// Bundles js/ and the built core into dist/. Node's loader takes about half a millisecond for each
// file and as much for each 30 KB, so only what is rarely used gets a file of its own.
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { root, Stop } from './system.js';

const dist = path.join(root, 'dist');

// esbuild makes a chunk for each set of entries that share code. With this injected, each entry
// reaches all of the library, which is then one chunk and not a dozen.
const WHOLE_LIBRARY = 'js/whole-library.ts';

/** Provides the modules that js/wasm/generated.d.ts declares. */
function generatedModules(coreDir) {
  const modules = {
    'generated:glue': { path: path.join(coreDir, 'core.mjs') },
    'generated:wasm-gzip': { path: './embedded-wasm.js', external: true },
    'generated:worker': { path: 'script', namespace: 'worker' },
    'generated:viewer': { path: './viewer/standalone.js', external: true },
  };
  return {
    name: 'generated',
    setup(build) {
      build.onResolve({ filter: /^generated:/ }, (args) => modules[args.path]);
      build.onLoad({ filter: /./, namespace: 'worker' }, () => workerScript(coreDir));
    },
  };
}

async function workerScript(coreDir) {
  const { outputFiles } = await compile({
    entryPoints: ['js/wasm/threads/worker.ts'],
    format: 'iife',
    define: { 'import.meta.url': 'undefined' },
    minify: true,
    write: false,
    plugins: [generatedModules(coreDir)],
  });
  return { contents: outputFiles[0].text, loader: 'text' };
}

/**
 * Serves Node's own modules to a plain script, which cannot import them. commander requires
 * `node:child_process`, which takes 4 ms and which we never make it use, so what is required is loaded
 * only when something of it is read.
 */
const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(build) {
    const namespace = 'builtin';
    build.onResolve({ filter: /^node:/ }, ({ path: name, kind }) => ({
      path: name,
      namespace,
      pluginData: kind,
      suffix: `?${kind}`,
    }));
    build.onLoad({ filter: /./, namespace }, ({ path: name, pluginData: kind }) => {
      const builtin = `process.getBuiltinModule('${name}')`;
      const lazy = `new Proxy({}, { get: (_, key) => ${builtin}[key] })`;
      return { contents: `module.exports = ${kind === 'require-call' ? lazy : builtin};` };
    });
  },
};

function compile(options) {
  const shared = {
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    format: 'esm',
    platform: 'neutral',
    target: 'es2022',
    // The exporters' libraries are built in, so that they work with no bundler too.
    conditions: ['browser'],
    mainFields: ['module', 'main'],
  };
  return esbuild.build({ ...shared, ...options }).catch(() => {
    throw new Stop('esbuild failed');
  });
}

/** The commands become one script, whose value is a function of a `Launch`: see js/cli/launch.ts. */
async function bundleCommands(coreDir) {
  const { outputFiles } = await compile({
    entryPoints: ['js/cli/main.ts'],
    format: 'iife',
    define: { 'import.meta.url': 'launch.url' },
    minify: true,
    lineLimit: 200,
    write: false,
    plugins: [generatedModules(coreDir), lazyBuiltins],
  });
  const code = outputFiles[0].text.replaceAll(/\bimport\(/g, 'launch.importBeside(');
  // V8 compiles a function in parentheses at once, and so parses it only once.
  writeFileSync(path.join(dist, 'commands.cjs'), `(function (launch) {${code}})`);
  const outfile = path.join(dist, 'cli.cjs');
  await compile({ entryPoints: ['js/cli/launcher.ts'], format: 'cjs', outdir: undefined, outfile });
  chmodSync(outfile, 0o755);
}

/** All files lie beside core.wasm, so that one relative URL finds it from any of them. */
export async function bundle(coreDir) {
  mkdirSync(dist, { recursive: true });
  for (const name of readdirSync(dist).filter((file) => file.endsWith('.js'))) {
    rmSync(path.join(dist, name));
  }
  const wasm = readFileSync(path.join(coreDir, 'core.wasm'));
  writeFileSync(path.join(dist, 'core.wasm'), wasm);
  await compile({
    stdin: { contents: gzipSync(wasm, { level: 9 }), loader: 'binary' },
    outdir: undefined,
    outfile: path.join(dist, 'embedded-wasm.js'),
  });
  await compile({
    entryPoints: {
      index: 'js/index.ts',
      analysis: 'js/analysis/index.ts',
      export: 'js/export/index.ts',
    },
    splitting: true,
    inject: [WHOLE_LIBRARY],
    plugins: [generatedModules(coreDir)],
  });
  await bundleCommands(coreDir);
}
