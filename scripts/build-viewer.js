// Builds dist/viewer/ from web/ and the built package: the static site, and standalone.js, which
// holds the same viewer as one page for the html export.
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { extractSymbols, open } from '../dist/index.js';
import { licenseText } from './lib/licenses.js';
import { allPages, manualPage } from './lib/manual.js';
import { root } from './lib/system.js';

const out = path.join(root, 'dist/viewer');
const EXAMPLES = ['scheduler', 'profile', 'eventheader'];

/** The html export imports its page from beside the package's chunks; the site has it beside its own. */
const standalonePage = {
  name: 'standalone-page',
  setup(build) {
    build.onResolve({ filter: /\/standalone\.js$/ }, () => ({
      path: './standalone.js',
      external: true,
    }));
  },
};

function bundle(options) {
  return esbuild.build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    target: 'es2022',
    logOverride: { 'ignored-bare-import': 'silent' },
    plugins: [standalonePage],
    ...options,
  });
}

async function buildSite() {
  await bundle({
    entryPoints: { viewer: 'web/styles/index.css', manual: 'web/styles/manual.css' },
    outdir: out,
  });
  await bundle({ entryPoints: { viewer: 'web/main.tsx' }, outdir: out, format: 'esm' });
  await bundle({
    entryPoints: { worker: 'web/worker/main.ts' },
    outdir: out,
    format: 'esm',
    splitting: true,
  });
  for (const file of ['web/index.html', 'web/icon.svg', 'dist/core.wasm']) {
    copyFileSync(path.join(root, file), path.join(out, path.basename(file)));
  }
  const links = '<link rel="icon" href="icon.svg">\n<link rel="stylesheet" href="manual.css">';
  writeFileSync(path.join(out, 'manual.html'), manualPage(allPages(), links));
}

async function copyExamples() {
  const from = (name) => path.join(root, 'examples', name);
  const to = (name) => path.join(out, 'examples', name);
  mkdirSync(to('.'));
  for (const name of EXAMPLES) copyFileSync(from(`${name}.data`), to(`${name}.data`));
  const symbols = [from('symbols'), from('symbols/kallsyms')];
  const trace = await open(from('profile.data'), { symbols, findSymbols: false });
  writeFileSync(to('profile.symbols'), await extractSymbols(trace));
  trace.close();
}

/**
 * Builds classic scripts rather than modules, since a page from disk cannot start a module as a
 * worker.
 */
async function script(entry) {
  const define = { 'import.meta.url': 'undefined' };
  const { outputFiles } = await bundle({
    entryPoints: [entry],
    format: 'iife',
    write: false,
    define,
  });
  return outputFiles[0].text;
}

async function buildStandalone() {
  const read = (name) => readFileSync(path.join(out, name));
  const [style, code] = [read('viewer.css').toString(), await script('web/standalone.tsx')];
  const worker = gzipSync(await script('web/worker/main.ts'), { level: 9 });
  // An exported page carries only the part of the manual that its reader can use.
  const manualStyle = read('manual.css').toString();
  const pages = allPages().filter((page) => /viewer|queries/.test(page));
  const manual = gzipSync(manualPage(pages, `<style>${manualStyle}</style>`), { level: 9 });
  const hash = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hash(code)} 'wasm-unsafe-eval'`,
    `style-src ${hash(style)} ${hash(manualStyle)}`,
    "worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'",
  ].join('; ');
  const data = (name, text) => `<script type="text/plain" data-file="${name}">${text}</script>\n`;
  // The notice comes before everything large, so that a page which was cut short still has it.
  const notice = 'The page is loading. If this text stays, it is incomplete. Ask for it again.';
  // The body stays open for the recording, and the licences go wherever the code does.
  const tail =
    `<style>${style}</style>\n<script>${code}</script>\n` +
    data('licenses', licenseText()) +
    data('manual', manual.toString('base64')) +
    data('worker', worker.toString('base64'));
  const page = read('index.html')
    .toString()
    .replace(/default-src [^"]+/, () => policy)
    .replace('icon.svg', `data:image/svg+xml;base64,${read('icon.svg').toString('base64')}`)
    .replace(/ *<(link rel="stylesheet"|script type="module").*\n/g, '')
    .replace(/(?<=id="unstarted">)[^<]+/, notice)
    .replace(/ *<\/body>\s*<\/html>\s*$/, () => tail);
  writeFileSync(path.join(out, 'standalone.js'), `export const page = ${JSON.stringify(page)};\n`);
}

mkdirSync(out, { recursive: true });
for (const name of readdirSync(out)) {
  if (name !== 'LICENSES.txt') rmSync(path.join(out, name), { recursive: true });
}
await buildSite();
await copyExamples();
await buildStandalone();
