import createCore from 'generated:glue';

/** A `WebAssembly` whose `new Module()` compiles nothing: see bindings/glue_prefix.js. */
function withModule(module: WebAssembly.Module): typeof WebAssembly {
  function Module(): WebAssembly.Module {
    return module;
  }
  return Object.create(WebAssembly, { Module: { value: Module } });
}

/** An instance with memory of its own. It keeps `module`, from which a worker can make another. */
export function instantiate(module: WebAssembly.Module): unknown {
  const core = createCore({
    webAssembly: withModule(module),
    // The glue wants bytes to compile, or it would try to fetch them.
    wasmBinary: new Uint8Array(),
    // With this the glue forms no URL of its own, which fails where `import.meta` is empty.
    locateFile: (name: string): string => name,
  });
  return Object.assign(core as object, { module });
}
