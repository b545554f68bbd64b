// Gathers the licences of the code that is built into dist/, to be shipped beside it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './system.js';

export const BUNDLED_PACKAGES = [
  '@uwdata/flechette',
  '@uwdata/wk-geojson',
  'client-zip',
  'comlink',
  'commander',
  'hyparquet',
  'hyparquet-writer',
  'preact',
];

function licenseOf(name) {
  const folder = path.join('node_modules', name);
  const file = readdirSync(path.join(root, folder)).find((entry) => /^LICENSE(\.|$)/.test(entry));
  return path.join(folder, file);
}

export function licenseText() {
  const files = [
    ['perf-data', 'LICENSE'],
    ['Third-party notices', 'THIRD-PARTY-NOTICES.md'],
    ['Zstandard', 'build/core/zstd-LICENSE'],
    ['zlib', 'build/core/zlib-LICENSE'],
    ['liblzma, of XZ Utils', 'build/core/xz-LICENSE'],
    ...BUNDLED_PACKAGES.map((name) => [name, licenseOf(name)]),
  ];
  const sections = files.map(
    ([title, file]) => `===== ${title} =====\n\n${readFileSync(path.join(root, file), 'utf8')}`,
  );
  return sections.join('\n\n');
}

/** The viewer's folder gets the file because that folder is also published on its own. */
export function writeLicenses() {
  mkdirSync(path.join(root, 'dist/viewer'), { recursive: true });
  writeFileSync(path.join(root, 'dist/viewer/LICENSES.txt'), licenseText());
}
