import type { TraceWarning } from 'perf-data';
import type { Address } from '../state/address.js';
import { visible } from './names.js';
import { counted } from './numbers.js';

/** What `count` counts, for the warnings whose message does not give it. */
const COUNTS: Readonly<Record<string, string>> = {
  'lost-events': 'event',
  'lost-samples': 'sample',
  'filtered-samples': 'sample',
  'late-events': 'sample',
  'malformed-event': 'event',
  'unknown-event-id': 'sample',
  'unknown-records': 'record',
  damaged: 'byte',
};

const OF_STACKS = [
  'symbols-missing',
  'build-id-mismatch',
  'symbols-unverified',
  'stacks-truncated',
];

/** Whether a warning changes how far the figures of this view can be trusted. */
export function bearsOn(view: Address['view'], { code }: TraceWarning): boolean {
  // The index puts late events in their place, and a file that named nothing changes no figure.
  return !['late-events', 'symbols-unused', ...(view === 'flame' ? [] : OF_STACKS)].includes(code);
}

/** Its code as words, such as "Lost events". */
export function warningTitle({ code }: TraceWarning): string {
  return code[0].toUpperCase() + code.slice(1).replaceAll('-', ' ');
}

/** Adapts a message of the library's, whose backticks around a command suit only a terminal. */
export function sentence(message: string): string {
  return visible(message).replace(/`([^`]+)`/g, '“$1”');
}

export function warningText({ code, message, count }: TraceWarning): string {
  // The rest of that message is about the command line's flag.
  if (code === 'missing-formats') return sentence(message.replace(/ Supply them.*/, ''));
  return sentence(COUNTS[code] ? `${counted(count, COUNTS[code])}: ${message}` : message);
}
