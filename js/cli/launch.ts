/**
 * What launcher.ts gives to the script of the commands, which is not a module and so cannot get
 * these itself. The build makes it the script's variable `launch`: see scripts/lib/bundle.js.
 */
export interface Launch {
  /** The core, which is being compiled. */
  readonly core: Promise<WebAssembly.Module>;
  /** Stands for `import.meta.url`. */
  readonly url: string;
  /** Stands for `import()` of another file of dist/. */
  importBeside(file: string): Promise<unknown>;
}
