import type { Frame } from 'perf-data';
import type { Thread } from 'perf-data/analysis';

const UNSEEN = /[\p{Cc}\p{Bidi_Control}]/gu;
const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text from a file, with escapes for what would be invisible or would reorder its neighbours. */
export function visible(text: string): string {
  return text.replace(
    UNSEEN,
    (character: string): string =>
      ESCAPES[character] ?? `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

export function threadName({ comm, tid }: Thread): string {
  return `${visible(comm || 'thread')} ${tid}`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function frameName({ symbol, binary }: Frame): string {
  return symbol ?? (binary ? `[${baseName(binary).replace(/^\[|\].*/g, '')}]` : '[unknown]');
}
