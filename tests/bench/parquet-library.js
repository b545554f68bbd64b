// Usage: node tests/bench/parquet-library.js FILE
// Runs the Parquet export, and prints `{ ms }`: the time spent inside the library's writer alone.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { ParquetWriter } from 'hyparquet-writer';
import { open } from 'perf-data';
import { root } from '../support/paths.js';

// dist/ has its own copy of the library, which cannot be reached from here.
const outfile = path.join(root, 'build/bench/parquet.js');
const entryPoints = [path.join(root, 'js/export/parquet.ts')];
buildSync({ entryPoints, outfile, bundle: true, format: 'esm', packages: 'external' });
const { pieces } = await import(pathToFileURL(outfile));

let ms = 0;
for (const name of ['write', 'finish']) {
  const method = ParquetWriter.prototype[name];
  ParquetWriter.prototype[name] = function timed(options) {
    const start = performance.now();
    method.call(this, options);
    ms += performance.now() - start;
  };
}

let bytes = 0;
for await (const piece of pieces(await open(process.argv[2]), {}, {})) bytes += piece.bytes.length;
console.log(JSON.stringify({ ms, bytes, processMs: performance.now() }));
