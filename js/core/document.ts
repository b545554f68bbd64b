import { TraceError, type TraceWarning } from '../error.js';
import { type Answer, answered } from './module.js';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** UTF-8 as a string. A byte order mark stays, since it is part of a value. */
export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

interface Tagged {
  $bigint?: string;
  $bytes?: string;
}

function revive(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const { $bigint, $bytes } = value as Tagged;
  if ($bigint !== undefined) return BigInt($bigint);
  if ($bytes === undefined) return value;
  return Uint8Array.from($bytes.match(/../g) ?? [], (pair: string): number =>
    Number.parseInt(pair, 16),
  );
}

/** Reads what core/base/document.h wrote. */
export function parseDocument<T>(answer: Answer): T {
  const text = decodeText(answered(answer));
  // A reviver makes parsing several times slower.
  return JSON.parse(text, text.includes('{"$b') ? revive : undefined);
}

/** The error that `pd_problem_describe()` wrote. */
export function errorFrom(answer: Answer): TraceError {
  const { code, message, offset } = parseDocument<TraceWarning>(answer);
  return new TraceError(code, message, offset);
}
