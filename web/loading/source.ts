import type { Control } from './attempt.js';

/** Several files of the role `url` are those of a `--threads` folder. */
export type Role = 'url' | 'formats' | 'symbols';

export type Read = (role: Role, control: Control) => Promise<File[]>;

/**
 * How an address names a recording. The query string names one that the page can fetch. A dropped
 * one is identified by its name and size in the fragment, which the browser sends to no server.
 */
export interface Link {
  readonly search: string;
  readonly file: string;
  readonly size: string;
}

/** A recording and all that the user has added to it, kept so that it can be opened again. */
export class Source {
  readonly name: string;
  readonly link: Link;
  /** The files that have lent it tracepoint formats. */
  donors: File[] = [];
  readonly symbols: File[] = [];
  readonly #read: Read;
  readonly #kept = new Map<Role, File[]>();

  constructor(name: string, link: Link, read: Read, files?: File[]) {
    this.name = name;
    this.link = link;
    this.#read = read;
    if (files) this.#kept.set('url', files);
  }

  /** Those of its files that have been fetched. */
  held(role: Role): File[] {
    return this.#kept.get(role) ?? [];
  }

  /** The files that it came with, which are fetched only once. */
  async files(role: Role, control: Control): Promise<File[]> {
    const files = this.#kept.get(role) ?? (await this.#read(role, control));
    this.#kept.set(role, files);
    return files;
  }
}

export function droppedSource(name: string, files: File[]): Source {
  const size = files.reduce((sum: number, file: File): number => sum + file.size, 0);
  const read = async (): Promise<File[]> => [];
  return new Source(name, { search: '', file: name, size: String(size) }, read, files);
}
