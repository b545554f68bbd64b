import type { Read } from './source.js';

/** A recording that the page can get by itself. */
export interface Linked {
  readonly name: string;
  readonly read: Read;
}

/** What differs between the hosted viewer and the one in an exported HTML file. */
export interface Host {
  startWorker(): Worker;
  /** What the page opens with this query string. */
  linked(search: string): Linked | undefined;
  /** Whether the viewer's other files, the examples among them, lie beside the page. */
  readonly hasFiles: boolean;
  /** The URL of the manual. */
  readonly manual: string;
}
