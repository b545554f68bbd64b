import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../support/paths.js';

// The parts of each folder, in rows. A part depends only on itself and on the rows above its own.
// '*' is all that is not named, as one part. TypeScript may import types from anywhere.
// core/machine, core/tracefs and most of core/perf have no order, as their parts share one state.
const LAYERS = {
  core: [
    ['base'],
    ['model'],
    ['tracefs', 'eventheader', 'symbols'],
    ['machine'],
    ['perf', 'mono'],
    ['query'],
    ['job'],
    ['index'],
    ['analysis'],
    ['output'],
    ['session'],
  ],
  'core/symbols': [['demangle'], ['*']],
  'core/perf': [['*'], ['salvage', 'text'], ['format.c']],
  'core/analysis': [
    ['intervals', 'groups'],
    ['calls'],
    ['pass'],
    ['trackers'],
    ['*'],
    ['timeline'],
  ],
  'core/output': [['host', 'json', 'script'], ['export']],
  js: [
    ['base'],
    ['sources'],
    ['wasm'],
    ['query'],
    ['events'],
    ['decoders', 'random-access', 'script', 'symbols', 'tables'],
    ['analysis'],
    ['trace'],
    ['export', 'index.ts'],
    ['cli', 'whole-library.ts'],
  ],
  'js/export': [['tables'], ['*']],
  'js/cli': [
    ['command.ts', 'text.ts'],
    ['io', 'pair-flags.ts'],
    ['export', 'info', 'report', 'view'],
    ['group'],
    ['*'],
  ],
};

const INCLUDE = /^#include (["<][^">]+)/gm;
const IMPORT = /^(?:import|export)(?! type )[^;'=(]*'([^']+)';|\bimport\('([^']+)'\)(?!\.[A-Z])/gm;

/** Each `{ file, target }` that `pattern` finds in the source files under `folder`. */
function references(folder, pattern) {
  const found = readdirSync(path.join(root, folder), { recursive: true })
    .filter((name) => /\.(c|h|tsx?)$/.test(name))
    .map((name) => path.posix.join(folder, ...name.split(path.sep)))
    .flatMap((file) =>
      [...readFileSync(path.join(root, file), 'utf8').matchAll(pattern)].map((match) => ({
        file,
        target: match[1] ?? match[2],
      })),
    );
  assert.notEqual(found.length, 0);
  return found;
}

/** Imports, with relative ones resolved from the project's root. */
function imports(folder) {
  return references(folder, IMPORT).map(({ file, target }) => ({
    file,
    target: target.startsWith('.')
      ? path.posix.join(file, '..', target).replace(/\.js$/, '.ts')
      : target,
  }));
}

/** The core's includes of its own headers, resolved from the project's root. */
function includes(folder) {
  return references(folder, INCLUDE)
    .filter(({ target }) => target.startsWith('"'))
    .map(({ file, target }) => ({ file, target: `core/${target.slice(1)}` }));
}

function assertNone(found, isWrong) {
  assert.deepEqual(
    found.filter(isWrong).map(({ file, target }) => `${file} -> ${target}`),
    [],
  );
}

/** The part of `folder` that holds `file`, and the number of its row. */
function placeOf(file, folder) {
  const rows = LAYERS[folder];
  const [name] = path.posix.relative(folder, file).split('/');
  const part = rows.flat().includes(name) ? name : '*';
  const row = rows.findIndex((parts) => parts.includes(part));
  assert.notEqual(row, -1, `${folder}/${name} has no row in LAYERS`);
  return { part, row };
}

describe('dependencies between folders', () => {
  for (const folder of Object.keys(LAYERS)) {
    it(`run one way in ${folder}`, () => {
      const all = folder.startsWith('core') ? includes(folder) : imports(folder);
      const inside = all.filter(({ target }) => target.startsWith(`${folder}/`));
      assertNone(inside, ({ file, target }) => {
        const [from, to] = [placeOf(file, folder), placeOf(target, folder)];
        return from.part !== to.part && to.row >= from.row;
      });
    });
  }

  it('let only the session know the file formats', () => {
    assertNone(
      includes('core'),
      ({ file, target }) =>
        /^core\/(perf|mono)\//.test(target) && !/^core\/(perf|mono|session)\//.test(file),
    );
  });

  it('keep the core free of Emscripten and the operating system', () => {
    assertNone(references('core', INCLUDE), ({ target }) =>
      /^<(emscripten|sys\/|linux\/|unistd|fcntl|pthread)/.test(target),
    );
  });

  it('keep the library free of the command line, the viewer and Node', () => {
    const library = imports('js').filter(({ file }) => !file.startsWith('js/cli/'));
    assertNone(library, ({ target }) => /^(js\/cli\/|web\/|node:)/.test(target));
  });

  it("let the viewer use only the package's public interface", () => {
    assertNone(imports('web'), ({ target }) => /^(js|core|dist|build)\//.test(target));
  });
});
