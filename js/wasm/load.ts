import { checkedBytes } from '../sources/source.js';

type Bytes = Uint8Array<ArrayBuffer>;

let suppliedBytes: Bytes | undefined;
let loading: Promise<WebAssembly.Module> | undefined;

/**
 * Supplies the bytes of `core.wasm`, for a host where the package cannot load that file itself.
 * Call it before anything else of the package.
 */
export function useWasm(bytes: Uint8Array): void {
  suppliedBytes = checkedBytes('The core', bytes).slice();
}

/** @internal Supplies a core whose compiling began before this module was loaded. */
export function useCompiledCore(module: Promise<WebAssembly.Module>): void {
  loading = module;
}

/** Loads and compiles the core once. */
export function loadCore(): Promise<WebAssembly.Module> {
  loading ??= compileCore().catch((error: unknown): never => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function compileCore(): Promise<WebAssembly.Module> {
  if (suppliedBytes) return WebAssembly.compile(suppliedBytes);
  try {
    return await WebAssembly.compile(await readWasmFile());
  } catch {
    // Some bundlers, esbuild among them, leave the file behind.
    return WebAssembly.compile(await readEmbeddedWasm());
  }
}

async function readWasmFile(): Promise<Bytes> {
  // Bundlers find the file by this exact expression.
  const url = new URL('./core.wasm', import.meta.url);
  const fs = globalThis.process?.getBuiltinModule?.('node:fs');
  if (fs && url.protocol === 'file:') return fs.readFileSync(url);
  return bytesOf(await fetch(url));
}

async function readEmbeddedWasm(): Promise<Bytes> {
  const { default: gzipped } = await import('generated:wasm-gzip');
  const inflated = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream('gzip'));
  return bytesOf(new Response(inflated));
}

async function bytesOf(response: Response): Promise<Bytes> {
  return new Uint8Array(await response.arrayBuffer());
}
