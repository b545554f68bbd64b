// Finds the text of a file that debug information names.
import { baseName } from '../../text/names.js';
import type { Given } from '../../worker/sorting.js';

const LARGEST_SOURCE = 4 << 20;

export interface SourceText {
  /** Where it was found. */
  readonly path: string;
  readonly lines: string[];
  /** Whether it was changed after the recording was made. */
  readonly isNewer: boolean;
}

interface Listed {
  readonly path: string;
  readonly isNewer: boolean;
}

function sharedParts(first: string, second: string): number {
  const [a, b] = [first, second].map((path: string): string[] => path.split(/[\\/]/).reverse());
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}

/** The file whose path ends most like `named`. Of two that fit equally, neither is taken. */
function bestFit(given: readonly Given[], named: string): Given | undefined {
  const name = baseName(named.replaceAll('\\', '/'));
  let [best, most]: [Given[], number] = [[], 1];
  for (const each of given) {
    const fit = each.file.name === name ? sharedParts(each.path, named) : 0;
    if (fit > most) [best, most] = [[], fit];
    if (fit === most) best.push(each);
  }
  const latest = best.at(-1);
  return best.every(({ path }: Given): boolean => path === latest?.path) ? latest : undefined;
}

async function linesOf(file: Blob): Promise<string[]> {
  return (await file.text()).replace(/\r?\n$/, '').split(/\r?\n/);
}

/** `perf-data view` lists the files that it will give, and each is asked for by its number. */
async function served(named: string): Promise<SourceText | undefined> {
  const link = new URLSearchParams(location.search).get('source');
  if (link !== 'files/source') return undefined;
  const list = (await (await fetch(link)).json()) as Listed[];
  const number = list.findIndex(({ path }: Listed): boolean => path === named);
  const response = number < 0 ? undefined : await fetch(`${link}/${number}`);
  if (!response?.ok) return undefined;
  return { ...list[number], lines: await linesOf(await response.blob()) };
}

export async function sourceOf(
  given: readonly Given[],
  named: string,
  recorded: number,
): Promise<SourceText | undefined> {
  const found = bestFit(given, named);
  if (!found || found.file.size > LARGEST_SOURCE) return served(named);
  const { path, file } = found;
  return { path, lines: await linesOf(file), isNewer: file.lastModified > recorded };
}
