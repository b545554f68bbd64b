// Keeps V8's bytecode for a script between runs, in a folder beside the script. Whoever can change
// the cache could therefore change the script as well.
import type { Script } from 'node:vm';

/**
 * V8 checks only the length of the source, and not whether the bytecode is damaged. So a cache holds
 * the source and two copies of the bytecode, which are quicker to compare than a hash is to load.
 */
function bytecodeIn(file: string, source: Buffer): Buffer | undefined {
  let cache: Buffer;
  try {
    cache = process.getBuiltinModule('node:fs').readFileSync(file);
  } catch {
    return undefined;
  }
  const middle = (source.length + cache.length) >> 1;
  const bytecode = cache.subarray(source.length, middle);
  const isWhole = bytecode.length > 0 && bytecode.equals(cache.subarray(middle));
  return isWhole && source.equals(cache.subarray(0, source.length)) ? bytecode : undefined;
}

function save(file: string, source: Buffer, script: Script): void {
  const fs = process.getBuiltinModule('node:fs');
  try {
    fs.mkdirSync(process.getBuiltinModule('node:path').dirname(file), { recursive: true });
    const bytecode = script.createCachedData();
    fs.writeFileSync(file, Buffer.concat([source, bytecode, bytecode]));
  } catch {
    // Where the package is read-only, each run compiles the script.
  }
}

/** Bytecode exists only for the functions that have run, so each `use` has a cache of its own. */
export function compileWithCache(filename: string, use: string): Script {
  const source = process.getBuiltinModule('node:fs').readFileSync(filename);
  const folder = `${process.getBuiltinModule('node:path').dirname(filename)}/cache`;
  const file = `${folder}/${use}-${process.version}-${process.versions.v8}-${process.arch}`;
  const cachedData = bytecodeIn(file, source);
  const vm = process.getBuiltinModule('node:vm');
  const script = new vm.Script(source.toString(), { filename, cachedData });
  // V8 also rejects bytecode that was made under other flags, and the usual run should keep its own.
  if (!cachedData || (script.cachedDataRejected && process.execArgv.length === 0)) {
    process.on('exit', (status: number): void => {
      if (status === 0) save(file, source, script);
    });
  }
  return script;
}
