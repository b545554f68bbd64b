import type { Frame } from 'perf-data';
import type { Thread } from 'perf-data/analysis';

const UNSEEN = /[\p{Cc}\p{Bidi_Control}]/gu;

/** Text from a file, with escapes for what would be invisible or would reorder its neighbours. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character: string): string =>
    character === '\n' ? '\\n' : `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

export function threadName({ comm, tid }: Partial<Thread>): string {
  return `${visible(comm ?? '')} ${tid ?? ''}`.trim();
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function frameName({ symbol, binary }: Frame): string {
  return symbol ?? (binary ? `[${baseName(binary).replace(/^\[|\].*/g, '')}]` : '[unknown]');
}
