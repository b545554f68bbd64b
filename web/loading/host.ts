/** What differs between the hosted viewer and the one in an exported HTML file. */
export interface Host {
  startWorker(): Worker;
  /** Whether the viewer's other files, the examples among them, lie beside the page. */
  readonly hasFiles: boolean;
}
