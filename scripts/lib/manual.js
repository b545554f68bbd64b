// Turns pages of the manual into one HTML page, so that the viewer carries the manual of its own
// version wherever it is served from.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Marked } from 'marked';
import { root } from './system.js';

function read(page) {
  return readFileSync(path.join(root, page), 'utf8');
}

/** The README, and then the pages of docs/ in the order that links first lead to them. */
export function allPages() {
  const pages = new Set(['README.md']);
  for (const page of pages) {
    const text = page === 'README.md' ? read(page).replace(/^[^|].*/gm, '') : read(page);
    for (const [, link] of text.matchAll(/\]\(([\w./-]+\.md)[)#]/g)) {
      const target = path.posix.join(page, '..', link);
      if (target.startsWith('docs/')) pages.add(target);
    }
  }
  return [...pages];
}

/** `docs/reference/viewer.md` and `keys` give `reference/viewer:keys`. */
function idOf(page, anchor) {
  const name = page.replace(/^docs\/|\.md$/g, '');
  return anchor ? `${name}:${anchor}` : name;
}

/** A link to anything that is not among `pages` becomes its text, and pictures are left out. */
function article(page, pages) {
  const renderer = {
    heading(html, level, text) {
      const anchor = text
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-');
      return `<h${level} id="${idOf(page, anchor)}">${html}</h${level}>\n`;
    },
    link(href, _title, html) {
      if (/^https:/.test(href)) return `<a href="${href}">${html}</a>`;
      const [file, anchor] = href.split('#');
      const target = file ? path.posix.join(page, '..', file) : page;
      return pages.includes(target) ? `<a href="#${idOf(target, anchor)}">${html}</a>` : html;
    },
    image: () => '',
  };
  return `<article id="${idOf(page)}">\n${new Marked({ renderer }).parse(read(page))}</article>\n`;
}

/** `style` is the element that gives the page its CSS. */
export function manualPage(pages, style) {
  const title = (page) => /^# (.*)/m.exec(read(page))[1];
  const contents = pages.map((page) => `<a href="#${idOf(page)}">${title(page)}</a>`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>perf-data manual</title>
${style}
<nav aria-label="Pages">${contents.join('\n')}</nav>
<main>
${pages.map((page) => article(page, pages)).join('')}</main>
`;
}
