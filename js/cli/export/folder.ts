import type { FilePiece } from '../../export/formats.js';
import { attempt } from '../../sources/node.js';
import { UsageError } from '../command.js';
import { refuseInput } from '../output.js';
import { withTemporary } from '../signals.js';

const fs = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

function isFolder(name: string): boolean | undefined {
  return attempt(`write to ${name}`, (): boolean | undefined =>
    fs.statSync(name, { throwIfNoEntry: false })?.isDirectory(),
  );
}

function moveInto(folder: string, staged: Map<string, string>): void {
  fs.mkdirSync(folder, { recursive: true });
  for (const name of staged.keys()) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  }
  for (const [name, file] of staged) fs.renameSync(file, path.join(folder, name));
}

/** Adds files to a folder once all are whole, and gives their count. It replaces namesakes. */
export async function writeFolder(
  folder: string,
  pieces: AsyncIterable<FilePiece>,
  inputs: readonly string[],
): Promise<number> {
  const doing = `write to ${folder}`;
  if (isFolder(folder) === false)
    throw new UsageError(`${folder} is a file, and this export is a folder.`);
  // The last step is a rename, so this must be on the folder's file system.
  let beside = path.resolve(folder);
  while (!isFolder(beside) && beside !== path.dirname(beside)) beside = path.dirname(beside);
  const temporary = path.join(beside, `.perf-data-${crypto.randomUUID()}`);
  const staged = new Map<string, string>();
  await withTemporary(temporary, async (): Promise<void> => {
    attempt(doing, (): void => fs.mkdirSync(temporary));
    for await (const { path: name, bytes } of pieces) {
      // No file stays open: there may be more tables than descriptors.
      const file = staged.get(name) ?? path.join(temporary, `${staged.size}`);
      staged.set(name, file);
      attempt(doing, (): void => fs.appendFileSync(file, bytes));
    }
    for (const name of staged.keys()) {
      const target = path.join(folder, name);
      refuseInput(target, inputs);
      if (isFolder(target)) throw new UsageError(`The output would replace the folder ${target}.`);
    }
    attempt(doing, (): void => moveInto(folder, staged));
  });
  return staged.size;
}
