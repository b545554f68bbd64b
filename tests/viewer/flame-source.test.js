import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { startCli } from '../support/cli.js';
import { cellsOf, percent, samplesWith, WAITER, waiterFile } from '../support/flame.js';
import { scratchDir } from '../support/paths.js';
import { drop, eventually, folderOf, reads, useViewer } from '../support/viewer.js';

const SOURCE = readFileSync(waiterFile('waiter.c'), 'utf8');
const FRAGMENT = '#view=flame&weight=samples&function=serve&about=source';

/** The lines of `serve` that have samples, which are its calls. */
const CALLS = ['parse();', 'render();', 'save(file);'].map((text) => [
  percent(samplesWith(text.split('(')[0]), samplesWith('serve')),
  `${SOURCE.split('\n').indexOf(`        ${text}`) + 1}`,
  `        ${text}`,
]);

async function hotLines(page) {
  const rows = await cellsOf(page, 'Source lines', 'Total %', 'Line', 'Source');
  return rows.filter(([share]) => share);
}

describe('viewer: source lines', () => {
  const viewer = useViewer();
  const children = [];
  afterEach(() => {
    for (const child of children.splice(0)) child.kill();
  });

  /** Runs `view` in a new folder, with debug information that says that the source is `./name`. */
  async function view(name, makeSource, ...flags) {
    const cwd = scratchDir();
    const binary = readFileSync(WAITER[1], 'latin1')
      .replaceAll('/opt/demo/bin', 'sources/there')
      .replaceAll('waiter.c', name);
    writeFileSync(path.join(cwd, 'waiter'), binary, 'latin1');
    mkdirSync(path.join(cwd, 'sources/there'), { recursive: true });
    writeFileSync(path.join(cwd, 'secret'), 'secret');
    makeSource(path.join(cwd, 'sources/there', name));
    const child = startCli(['view', WAITER[0], '--symbols', 'waiter', ...flags], { cwd });
    children.push(child);
    return new URL(String((await once(child.stdout, 'data'))[0]));
  }
  const copy = (file) => writeFileSync(file, SOURCE);

  it('has the weights of lines, and their text once a folder is dropped', async () => {
    const page = await viewer.open(WAITER, FRAGMENT);
    await eventually(
      () => hotLines(page),
      CALLS.map(([share, line]) => [share, line, '']),
    );
    await drop(page, folderOf('old', { 'waiter.c': Buffer.from('int main;\n') }));
    await reads(page, '#source-path', /old\/waiter.c is too short/);
    await drop(page, folderOf('bin', { 'waiter.c': waiterFile('waiter.c') }));
    await eventually(() => hotLines(page), CALLS);
  });

  it('takes the text from where the debug information says, under view', async () => {
    const page = await viewer.visit(`${await view('waiter.c', copy)}${FRAGMENT}`);
    await eventually(() => hotLines(page), CALLS);
  });

  const REFUSED = {
    'a file that is not source': ['waiter.y', copy],
    'a link to such a file': ['waiter.c', (file) => symlinkSync('../../secret', file)],
    'a pipe': ['waiter.c', (file) => execFileSync('mkfifo', [file])],
    'a huge file': ['waiter.c', (file) => writeFileSync(file, Buffer.alloc(5 << 20))],
  };
  for (const [what, [name, makeSource]] of Object.entries(REFUSED)) {
    it(`does not serve ${what}`, async () => {
      const url = await view(name, makeSource);
      assert.deepEqual(await (await fetch(new URL('files/source', url))).json(), []);
      assert.equal((await fetch(new URL('files/source/0', url))).status, 404);
    });
  }

  it('serves none with --no-source', async () => {
    const url = await view('waiter.c', copy, '--no-source');
    assert.equal((await fetch(new URL('files/source', url))).status, 404);
  });
});
