// Modules that the build makes from the C core: see scripts/lib/bundle.js.

declare module 'generated:glue' {
  export default function createCore(settings: {
    wasmBinary: Uint8Array;
    locateFile(name: string): string;
  }): unknown;
}

declare module 'generated:wasm-gzip' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
