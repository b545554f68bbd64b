// Modules that the build makes from the C core: see scripts/lib/bundle.js.

declare module 'generated:glue' {
  export default function createCore(settings: {
    webAssembly: typeof WebAssembly;
    wasmBinary: Uint8Array;
    locateFile(name: string): string;
  }): unknown;
}

declare module 'generated:wasm-gzip' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module 'generated:worker' {
  /** js/wasm/threads/worker.ts as one script. As a text, it survives any bundler. */
  const source: string;
  export default source;
}

declare module 'generated:viewer' {
  /** The viewer as one page, to which a recording is appended: see scripts/build-viewer.js. */
  export const page: string;
}
