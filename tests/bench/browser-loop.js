// Usage: node tests/bench/browser-loop.js JOB FILE [SYMBOLS...]
// Runs one job of loops.js in Chromium, and prints its figures. Time and memory are the page's
// process's, where Linux gives them.
import { existsSync, readFileSync } from 'node:fs';
import { importMap, launchChromium } from '../support/browser.js';
import { root } from '../support/paths.js';
import { serve } from '../support/server.js';

async function inPage(job) {
  const { timeLoop } = await import('/tests/bench/loops.js');
  const [file, ...symbols] = document.querySelector('input').files;
  const buffer = () => file.arrayBuffer();
  const sources = { usual: buffer, buffer, blob: () => file, stream: () => file.stream() };
  return timeLoop(job, sources, symbols.length > 0 ? { symbols } : {});
}

async function usageOf(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const [{ id, cpuTime }] = processInfo
    .filter(({ type }) => type === 'renderer')
    .sort((a, b) => b.cpuTime - a.cpuTime);
  const status = `/proc/${id}/status`;
  const kilobytes = existsSync(status) && /VmHWM:\s*(\d+)/.exec(readFileSync(status, 'utf8'))[1];
  return { cpuMs: cpuTime * 1000, peakMb: kilobytes ? (kilobytes * 1024) / 1e6 : null };
}

const [job, ...files] = process.argv.slice(2);
const server = await serve(root, { page: `${importMap('/')}<input type="file" multiple>` });
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.setInputFiles('input', files);
  const figures = await page.evaluate(inPage, job);
  console.log(JSON.stringify({ ...figures, ...(await usageOf(browser)), wallMs: null }));
} finally {
  await browser.close();
  server.close();
}
