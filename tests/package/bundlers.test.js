import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { launchChromium } from '../support/browser.js';
import { scratchDir } from '../support/paths.js';
import { STRICT_CSP, serve } from '../support/server.js';
import { packedPackage, RECORDING, SUMMARY } from './project.js';

// Each is given only what it cannot do without: where the sources are and where the site goes.
const builders = {
  'no bundler'(project, site) {
    cpSync(project, site, { recursive: true });
    const file = path.join(site, 'summarize.js');
    const entry = "'./node_modules/perf-data/dist/index.js'";
    writeFileSync(file, readFileSync(file, 'utf8').replace("'perf-data'", entry));
  },
  async Vite(project, site) {
    await vite.build({ root: project, logLevel: 'error', build: { outDir: site } });
  },
  async webpack(project, site) {
    const options = { context: project, entry: './main.js', output: { path: site } };
    const stats = await promisify(webpack)({ ...options, mode: 'production' });
    assert.deepEqual(stats.toJson().errors, []);
    copyFileSync(path.join(project, 'index.html'), path.join(site, 'index.html'));
  },
  async esbuild(project, site) {
    const options = { absWorkingDir: project, entryPoints: ['main.js', 'worker.js'], outdir: site };
    await esbuild.build({ ...options, bundle: true, format: 'esm' });
    copyFileSync(path.join(project, 'index.html'), path.join(site, 'index.html'));
  },
};

describe('the package in a page and a worker, under a strict CSP', function () {
  this.timeout(180_000);
  let browser;
  let server;

  before(async function () {
    browser = await launchChromium(this);
  });
  afterEach(() => server?.close());
  after(() => browser?.close());

  for (const [name, build] of Object.entries(builders)) {
    it(`decodes a file with ${name}`, async () => {
      const { project } = packedPackage();
      const site = scratchDir();
      await build(project, site);
      server = await serve(site, { headers: { 'content-security-policy': STRICT_CSP } });

      const page = await browser.newPage();
      await page.addInitScript(() => {
        window.violations = [];
        addEventListener('securitypolicyviolation', (e) => window.violations.push(e.blockedURI));
      });
      await page.goto(server.url);
      await page.setInputFiles('input', path.join(project, RECORDING));
      const shown = await page.textContent('output:not(:empty)');
      assert.equal(shown, JSON.stringify({ page: SUMMARY, worker: SUMMARY }));
      assert.deepEqual(await page.evaluate(() => window.violations), []);
    });
  }
});
