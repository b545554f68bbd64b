// Writes are synchronous, so output never piles up behind a slow reader.
import type { Stats } from 'node:fs';
import { Outputs } from '../core/outputs.js';
import { ioError } from '../error.js';
import { attempt } from '../sources/node.js';
import { type Output, UsageError } from './command.js';
import { withTemporary } from './signals.js';

const fs = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

/** Whatever read the output has stopped, as `head` does. */
export class ClosedPipe extends Error {}

const statOf = (file: string): Stats | undefined => fs.statSync(file, { throwIfNoEntry: false });

export function isTerminal(descriptor: 1 | 2): boolean {
  // Making `process.stdout` takes milliseconds, and most outputs are plainly no terminal.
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
  // The core's own chunks are written from where they are, with no copy.
  const isInPlace = output instanceof Outputs && output.isBytes;
  for await (const chunk of isInPlace ? output.taking(write) : output) if (chunk) write(chunk);
}

export function printError(text: string): void {
  if (text) process.stderr.write(text);
}

/** Writes to standard output. On a terminal, it first clears the progress line. */
export function print(output: Output, progress?: { clear(): void }): Promise<void> {
  const isShown = isTerminal(1);
  return drain(output, (chunk: Uint8Array | string): void => {
    if (isShown) {
      progress?.clear();
      process.stdout.write(typeof chunk === 'string' ? chunk : chunk.slice());
    } else {
      writeAll(1, chunk, 'standard output');
    }
  });
}

/** Throws if `target` is one of the inputs under any name, or a file of an input's folder. */
export function refuseInput(target: string, inputs: readonly string[]): void {
  const found = attempt(`write to ${target}`, (): Stats | undefined => statOf(target));
  if (!found?.isFile()) return;
  const folder = statOf(path.dirname(fs.realpathSync(target)));
  for (const input of inputs) {
    const standsForFolder =
      path.basename(input) === 'data' && /^data\.\d+$/.test(path.basename(target));
    const named = standsForFolder ? path.dirname(input) : input;
    const stats = input === '-' ? fs.fstatSync(0) : statOf(named);
    if (
      [found, folder].some(
        (other?: Stats): boolean => stats?.dev === other?.dev && stats?.ino === other?.ino,
      )
    ) {
      throw new UsageError(`The output would overwrite the recording ${input}.`);
    }
  }
}

async function writeFile(
  file: string,
  flags: string,
  mode: number | undefined,
  output: Output,
  name: string,
): Promise<void> {
  const descriptor = attempt(`write to ${name}`, (): number => fs.openSync(file, flags, mode));
  try {
    await drain(output, (chunk: Uint8Array | string): void => writeAll(descriptor, chunk, name));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Writes a file that appears only when it is whole. A device or a pipe is written directly. */
export async function writeWhole(
  target: string,
  output: Output,
  inputs: readonly string[],
): Promise<void> {
  refuseInput(target, inputs);
  const existing = statOf(target);
  if (existing && !existing.isFile()) return writeFile(target, 'w', undefined, output, target);
  const real = existing ? fs.realpathSync(target) : target;
  const temporary = path.join(path.dirname(real), `.perf-data-${crypto.randomUUID()}`);
  await withTemporary(temporary, async (): Promise<void> => {
    await writeFile(temporary, 'wx', existing?.mode, output, target);
    attempt(`write to ${target}`, (): void => fs.renameSync(temporary, real));
  });
}
