import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { BUNDLED_PACKAGES } from '../../scripts/lib/licenses.js';
import { root } from '../support/paths.js';
import { output, packedPackage } from './project.js';

const OPEN_BUDGET = 500_000;

const tool = (name) => path.join(root, 'node_modules/.bin', name);
const installed = (file) => path.join(packedPackage().project, 'node_modules/perf-data', file);

/** The source files in a chunk of dist/, from the comments that esbuild puts before each. */
function sourcesOf(chunk) {
  const comments = readFileSync(chunk, 'utf8').matchAll(/^\/\/ (\S+\.[cm]?[jt]s)$/gm);
  return [...comments].map((match) => match[1]);
}

/** A user's minified bundle of `open`. The embedded module is left out: it stands in for core.wasm. */
function bundleOpen() {
  const { project } = packedPackage();
  const { outputFiles, metafile } = esbuild.buildSync({
    absWorkingDir: project,
    stdin: { contents: "export { open } from 'perf-data';", resolveDir: project },
    external: ['./embedded-wasm.js'],
    ...{ bundle: true, minify: true, format: 'esm', metafile: true, write: false },
  });
  const chunks = Object.keys(metafile.inputs).filter((file) => file !== '<stdin>');
  return { code: outputFiles[0].contents, chunks: chunks.map((file) => path.join(project, file)) };
}

describe('the packed package', function () {
  this.timeout(180_000);

  it('passes publint', () => {
    output(root, tool('publint'), '--strict', packedPackage().tarball);
  });

  it('passes attw', () => {
    output(root, tool('attw'), packedPackage().tarball, '--profile', 'esm-only');
  });

  it('has declarations that check in a project with no other types', () => {
    const { project } = packedPackage();
    const source = `import { open } from 'perf-data';
      export * as analysis from 'perf-data/analysis';
      export * as exporters from 'perf-data/export';
      export const names: string[] = [...(await open('perf.data'))].map((event) => event.name);
      // @ts-expect-error
      await open(1);`;
    writeFileSync(path.join(project, 'typed.ts'), source);
    output(project, tool('tsc'), ...'--noEmit --strict --module nodenext typed.ts'.split(' '));
  });

  it('holds no source, test or build folder', () => {
    const folders = packedPackage().files.filter((file) => file.includes('/'));
    const names = new Set(folders.map((file) => file.split('/')[0]));
    assert.deepEqual([...names].sort(), ['dist', 'docs', 'examples']);
  });

  it('has the notice and licence of each library that is built in', () => {
    const builtIn = readdirSync(installed('dist'))
      .filter((name) => name.endsWith('.js'))
      .flatMap((name) => sourcesOf(installed(`dist/${name}`)))
      .flatMap((file) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []);
    const notices = readFileSync(installed('THIRD-PARTY-NOTICES.md'), 'utf8');
    const licenses = readFileSync(installed('dist/viewer/LICENSES.txt'), 'utf8');
    for (const name of new Set([...builtIn, ...BUNDLED_PACKAGES])) {
      assert.ok(notices.includes(`\`${name}\``), `no notice of ${name}`);
      assert.ok(licenses.includes(`===== ${name} =====`), `no licence of ${name}`);
    }
  });

  it('pulls in no exporter, command, viewer or other package for `open`', () => {
    const sources = bundleOpen().chunks.flatMap(sourcesOf);
    assert.ok(sources.includes('js/wasm/load.ts'));
    const foreign = sources.filter((file) => /^(js\/(cli|export)|web)\/|node_modules\//.test(file));
    assert.deepEqual(foreign, []);
  });

  it(`costs under ${OPEN_BUDGET} gzipped bytes for \`open\`, with the module`, () => {
    const parts = [bundleOpen().code, readFileSync(installed('dist/core.wasm'))];
    const [script, wasm] = parts.map((bytes) => gzipSync(bytes, { level: 9 }).length);
    console.log(`      ${script} of JavaScript and ${wasm} of WebAssembly`);
    assert.ok(script + wasm < OPEN_BUDGET);
  });
});
