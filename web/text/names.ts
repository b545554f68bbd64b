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

/** The id that the kernel gives to a thread in the last moments of its exit. */
export const EXITING = -1;

export function threadName({ comm, pid, tid }: Thread): string {
  if (tid === EXITING) return pid === EXITING ? 'exiting' : `exiting from ${pid}`;
  return `${visible(comm || 'thread')} ${tid}`;
}

export const INTERRUPTS = {
  hardirq: 'an interrupt',
  softirq: 'a soft interrupt',
  nmi: 'an NMI',
} as const;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
