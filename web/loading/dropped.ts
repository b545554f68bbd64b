// Turns what was dropped or picked into files, and guesses which of them are a recording.

/** With the folders that it was in, as `symfs/usr/bin/ls`. */
export interface Given {
  readonly file: File;
  readonly path: string;
}

/** Files that may be one recording. */
export interface Candidate {
  readonly name: string;
  readonly files: File[];
  /** Tracepoint formats, for a recording that lost its own. */
  readonly formats?: File[];
}

const MOST_FILES = 10_000;

export function picked(files: Iterable<File>): Given[] {
  return Array.from(
    files,
    (file: File): Given => ({ file, path: file.webkitRelativePath || file.name }),
  );
}

function promised<T>(
  call: (resolve: (value: T) => void, reject: ErrorCallback) => void,
): Promise<T> {
  return new Promise<T>(call);
}

async function collect(entry: FileSystemEntry, found: Given[]): Promise<void> {
  if (entry.isFile) {
    const file = await promised<File>((entry as FileSystemFileEntry).file.bind(entry));
    if (found.push({ file, path: entry.fullPath.slice(1) }) <= MOST_FILES) return;
    throw new Error(`That is more than ${MOST_FILES} files. Drop only the ones that are needed.`);
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const children = await promised<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (children.length === 0) return;
    for (const child of children) await collect(child, found);
  }
}

export async function dropped(transfer: DataTransfer): Promise<Given[]> {
  // The browser empties `transfer` at the first await.
  const entries = Array.from(transfer.items).flatMap(
    (item: DataTransferItem): FileSystemEntry | [] => item.webkitGetAsEntry() ?? [],
  );
  if (entries.every(({ isFile }: FileSystemEntry): boolean => isFile))
    return picked(transfer.files);
  const found: Given[] = [];
  for (const entry of entries) await collect(entry, found);
  return found;
}

/** `perf record --threads` writes a folder of `data` and `data.0`, `data.1`, ... */
function threadsFolder(given: Given[]): Candidate[] {
  const head = given.find(({ file }: Given): boolean => file.name === 'data');
  if (!head) return [];
  const files = given
    .filter(({ path }: Given): boolean => path.replace(/\.\d+$/, '') === head.path)
    .map(({ file }: Given): File => file);
  return [{ name: head.path.split('/').at(-2) ?? 'data', files }];
}

/** The likeliest first. Only opening one tells: names say little. */
export function candidatesOf(given: Given[]): Candidate[] {
  const isLikely = ({ file }: Given): boolean => /\.(data|mprof)\b/.test(file.name);
  const isLoose = (item: Given): boolean => !isLikely(item) && !item.path.includes('/');
  const singles = [...given.filter(isLikely), ...given.filter(isLoose)];
  return [
    ...threadsFolder(given),
    ...singles.map(({ file }: Given): Candidate => ({ name: file.name, files: [file] })),
  ];
}
