import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { cellsOf, percent, samplesWith, WAITER, waiterFile } from '../support/flame.js';
import { scratchDir } from '../support/paths.js';
import { serve } from '../support/server.js';
import {
  ask,
  drop,
  eventually,
  exported,
  folderOf,
  reads,
  settled,
  useViewCommand,
  useViewer,
} from '../support/viewer.js';

const SOURCE = readFileSync(waiterFile('waiter.c'), 'utf8');
const FRAGMENT = '#view=flame&weight=samples&function=serve&about=source';

/** The lines of `serve` that have samples, which are its calls. */
const CALLS = ['parse();', 'render();', 'save(file);'].map((text) => [
  percent(samplesWith(text.split('(')[0]), samplesWith('serve')),
  `${SOURCE.split('\n').indexOf(`        ${text}`) + 1}`,
  `        ${text}`,
]);

const WITHOUT_TEXT = CALLS.map(([share, line]) => [share, line, '']);

async function hotLines(page) {
  const rows = await cellsOf(page, 'Source lines', 'Total %', 'Line', 'Source');
  return rows.filter(([share]) => share);
}

describe('viewer: source lines', () => {
  const viewer = useViewer();
  const startView = useViewCommand();

  /** Runs `view` in a new folder, with debug information that says that the source is `./name`. */
  function view(name, makeSource, ...flags) {
    const cwd = scratchDir();
    const binary = readFileSync(WAITER[1], 'latin1')
      .replaceAll('/opt/demo/bin', 'sources/there')
      .replaceAll('waiter.c', name);
    writeFileSync(path.join(cwd, 'waiter'), binary, 'latin1');
    mkdirSync(path.join(cwd, 'sources/there'), { recursive: true });
    writeFileSync(path.join(cwd, 'secret'), 'secret');
    makeSource(path.join(cwd, 'sources/there', name));
    writeFileSync(path.join(cwd, 'sources/there/other.c'), 'secret');
    writeFileSync(path.join(cwd, 'waiter.data'), readFileSync(WAITER[0]));
    return startView(['waiter.data', '--symbols', 'waiter', ...flags], { cwd });
  }
  const copy = (file) => writeFileSync(file, SOURCE);

  it('has the weights of lines, and their text once a folder is dropped', async () => {
    const page = await viewer.open(WAITER, FRAGMENT);
    await eventually(() => hotLines(page), WITHOUT_TEXT);
    await drop(page, folderOf('old', { 'waiter.c': Buffer.from('int main;\n') }));
    await reads(page, '#source-path', /old\/waiter.c is too short/);
    await drop(page, folderOf('bin', { 'waiter.c': waiterFile('waiter.c') }));
    await eventually(() => hotLines(page), CALLS);
  });

  it('takes the text from where the debug information says, under view', async () => {
    const page = await viewer.visit(`${await view('waiter.c', copy)}${FRAGMENT}`);
    await eventually(() => hotLines(page), CALLS);
    assert.doesNotMatch(await page.locator('#source-path').textContent(), /Newer/);

    const saved = await viewer.visit(pathToFileURL(await exported(page, 'html')).href);
    await settled(saved);
    await reads(saved, '#source-path', /^There is no source for /);
    await eventually(() => hotLines(saved), WITHOUT_TEXT);
  });

  it('says when the source is newer than the recording', async () => {
    const tomorrow = new Date(Date.now() + 86_400_000);
    function edit(file) {
      copy(file);
      utimesSync(file, tomorrow, tomorrow);
    }
    const page = await viewer.visit(`${await view('waiter.c', edit)}${FRAGMENT}`);
    await reads(page, '#source-path', /Newer than the recording/);
    const folder = folderOf('bin', {});
    edit(path.join(folder, 'waiter.c'));
    const dropped = await viewer.open([...WAITER, folder], FRAGMENT);
    await reads(dropped, '#source-path', /^bin\/waiter.cNewer than the recording/);
  });

  it('serves the named file only by its number, and only to its own page', async () => {
    const url = await view('waiter.c', copy);
    const list = `${url.pathname}files/source`;
    assert.deepEqual(JSON.parse((await ask(url, list)).body), [
      { path: 'sources/there/waiter.c', isNewer: false },
    ]);
    assert.equal(String((await ask(url, `${list}/0`)).body), SOURCE);
    const others = ['1', 'sources/there/waiter.c', '0/../other.c', '../../secret', '..%2fsecret'];
    for (const asked of ['/files/source/0', ...others.map((end) => `${list}/${end}`)]) {
      assert.equal((await ask(url, asked)).status, 404, asked);
    }
    const rebound = await ask(url, `${list}/0`, { headers: { host: 'other.invalid' } });
    assert.equal(rebound.status, 403);

    // A page of another origin cannot read it, even if it has learnt the address.
    const site = await serve(
      folderOf('site', { 'index.html': Buffer.from('<title>Other</title>') }),
    );
    try {
      const stranger = await viewer.browser.newPage();
      await stranger.goto(String(site.url));
      for (const mode of ['cors', 'no-cors']) {
        const fetching = stranger.evaluate(
          ([target, mode]) => fetch(target, { mode }).then(({ type }) => type),
          [`${url.origin}${list}/0`, mode],
        );
        await assert.rejects(fetching, /Failed to fetch/);
      }
    } finally {
      site.close();
    }
  });

  it('does not serve a file that has become a link since it was listed', async () => {
    let source;
    const url = await view('waiter.c', (file) => {
      source = file;
      copy(file);
    });
    await ask(url, `${url.pathname}files/source`);
    rmSync(source);
    symlinkSync('../../secret', source);
    const { status, body } = await ask(url, `${url.pathname}files/source/0`);
    assert.deepEqual([status, String(body)], [500, 'That is not a source file.\n']);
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
