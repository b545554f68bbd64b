// Writes are synchronous, so output never piles up behind a slow reader.
import type { Stats } from 'node:fs';
import { ioError } from '../../base/error.js';
import { inert } from '../../base/inert.js';
import { attempt } from '../../sources/node.js';
import { Outputs } from '../../wasm/outputs.js';
import type { Output } from '../command.js';

const fs = process.getBuiltinModule('node:fs');

/** Whatever read the output has stopped, as `head` does. */
export class ClosedPipe extends Error {}

const statOf = (file: string): Stats | undefined => fs.statSync(file, { throwIfNoEntry: false });

export function isTerminal(descriptor: 1 | 2): boolean {
  // Creating `process.stdout` takes milliseconds, and `fstat` shows that most outputs are not
  // terminals.
  const stats = fs.fstatSync(descriptor);
  if (!stats.isCharacterDevice()) return false;
  const isNull = process.platform !== 'win32' && stats.rdev === statOf('/dev/null')?.rdev;
  return !isNull && process.getBuiltinModule('node:tty').isatty(descriptor);
}

function writeAll(descriptor: number, chunk: Uint8Array | string, name: string): void {
  const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += fs.writeSync(descriptor, bytes, done);
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      if (code === 'EPIPE' || code === 'ECONNRESET' || code === 'EOF') throw new ClosedPipe();
      if (code !== 'EAGAIN') throw ioError(`write to ${name}`, cause);
      // Another process made the pipe non-blocking.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

async function drain(output: Output, write: (chunk: Uint8Array | string) => void): Promise<void> {
  // The core's own chunks are written straight from its memory, with no copy.
  const isInPlace = output instanceof Outputs && output.isBytes;
  for await (const chunk of isInPlace ? output.taking(write) : output) if (chunk) write(chunk);
}

export function printError(text: string): void {
  if (text) process.stderr.write(text);
}

/**
 * Writes to standard output. Before each chunk, `prepare` is told whether that is a terminal. A
 * terminal gets no control characters but line ends and tabs, even from CSV, which keeps them.
 */
export function print(output: Output, prepare?: (isShown: boolean) => void): Promise<void> {
  const isShown = isTerminal(1);
  let decoder: TextDecoder | undefined;
  return drain(output, (chunk: Uint8Array | string): void => {
    prepare?.(isShown);
    if (isShown) {
      decoder ??= new TextDecoder();
      const text = typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
      process.stdout.write(text.replace(/[^\n\t]+/g, inert));
    } else {
      writeAll(1, chunk, 'standard output');
    }
  });
}

/** Writes to an open file, which it then closes. `name` is for messages. */
export async function writeTo(descriptor: number, output: Output, name: string): Promise<void> {
  try {
    await drain(output, (chunk: Uint8Array | string): void => writeAll(descriptor, chunk, name));
  } finally {
    // A network file system may report a failed write only now.
    attempt(`write to ${name}`, (): void => fs.closeSync(descriptor));
  }
}
