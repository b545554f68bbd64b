// Reads the fenced examples of the manual, and makes the folder that one runs in.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { cliPath } from './cli.js';
import { example, fixture, root, scratchDir } from './paths.js';

const FENCE = /^( *)```(.*)\n([\s\S]*?)^\1```$/gm;

/** A page's fenced blocks as `{ line, language, words, code, output }`. */
export function examplesOf(page) {
  const text = readFileSync(path.join(root, page), 'utf8');
  const blocks = [...text.matchAll(FENCE)].map((match) => {
    const [language, ...words] = match[2].trim().split(/\s+/);
    const code = match[3].replace(new RegExp(`^${match[1]}`, 'gm'), '');
    return { line: text.slice(0, match.index).split('\n').length, language, words, code };
  });
  return blocks.map((block, i) => {
    const next = blocks[i + 1];
    return { ...block, output: next?.words.includes('output') ? next.code : undefined };
  });
}

/** A project that has the package installed, the bundled recordings and each NAME=SOURCE word. */
export function exampleFolder(words) {
  const outer = scratchDir();
  symlinkSync(path.join(root, 'node_modules'), path.join(outer, 'node_modules'), 'junction');
  const folder = path.join(outer, 'project');
  mkdirSync(path.join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(root, path.join(folder, 'node_modules/perf-data'), 'junction');
  symlinkSync(cliPath, path.join(folder, 'node_modules/.bin/perf-data'));

  const copies = new Map([
    ['.', '.'],
    ['examples', '.'],
    ['perf.data', 'scheduler.data'],
    ...words.filter((word) => word.includes('=')).map((word) => word.split('=')),
  ]);
  for (const [name, source] of copies) {
    const from = existsSync(example(source)) ? example(source) : fixture(source);
    cpSync(from, path.join(folder, name), { recursive: true });
  }
  return folder;
}
