// The older recording that a link may name beside the open one, as `perf-data view OLD NEW` does.
import { download, nameOf } from '../../loading/download.js';
import type { Other } from '../../worker/stacks/comparison.js';

let fetched: { search: string; other: Promise<Other> } | undefined;

export function linkedName(): string | undefined {
  const link = new URLSearchParams(location.search);
  const url = link.get('old-url');
  return url ? link.get('old-name') || nameOf(url) : undefined;
}

function filesOf(parameter: string): Promise<File[]> {
  const control = { signal: new AbortController().signal, report: (): void => {} };
  const urls = new URLSearchParams(location.search).getAll(parameter);
  return Promise.all(urls.map((url: string): Promise<File> => download(url, control)));
}

async function fetchOther(name: string): Promise<Other> {
  try {
    const [files, symbols] = await Promise.all(['old-url', 'old-symbols'].map(filesOf));
    return { name, files, symbols: symbols.filter(({ size }: File): boolean => size > 0) };
  } catch (error) {
    fetched = undefined;
    throw error;
  }
}

/** It is fetched when it is first compared, and only once. */
export function linkedRecording(name: string): Promise<Other> {
  const { search } = location;
  if (fetched?.search !== search) fetched = { search, other: fetchOther(name) };
  return fetched.other;
}
