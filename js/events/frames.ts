import { FrameByte } from '../wasm/constants.js';
import { parseDocument } from '../wasm/document.js';
import type { Answer, Core, Pointer } from '../wasm/module.js';

/** One level of a stack. Equal frames are one frozen object. */
export interface Frame {
  /** As recorded. A managed method has none. */
  readonly address: bigint | undefined;
  /** The recorded path of what was mapped there, or `[kernel.kallsyms]`. */
  readonly binary: string | undefined;
  /** The offset in the binary's file. For the kernel and a JIT's code, it is the address. */
  readonly offset: bigint | undefined;
  /** The binary's build id, in hex. */
  readonly buildId: string | undefined;
  readonly isKernel: boolean;
  /** The short name that reports give its function. A frame with no symbol has one too. */
  readonly name: string;
  /** The full name, demangled. */
  readonly symbol: string | undefined;
  /** The distance in bytes from the symbol's start. */
  readonly symbolOffset: number | undefined;
  /** The source file's path, as the debug information gives it. */
  readonly file: string | undefined;
  /** The line that was running. In a caller, it is the line of the call. */
  readonly line: number | undefined;
  /** Whether this call was inlined into the next frame, whose address and offsets it shares. */
  readonly isInline: boolean;
  /** Whether it ends a stack that stops early, and stands for the callers that were not found. */
  readonly isCut: boolean;
}

/** What `pd_function_describe()` writes. */
interface FunctionDocument {
  readonly name: string;
  readonly fullName?: string;
  readonly isCut?: boolean;
  readonly binary?: string;
  readonly buildId?: string;
  readonly isKernel: boolean;
  readonly hasSymbol: boolean;
}

interface FrameBindings extends Core {
  frameRows(stacks: Pointer, first: number): Uint8Array;
  frameFunctions(stacks: Pointer, first: number): Answer;
  frameFiles(stacks: Pointer, first: number): Answer;
}

/** @internal The frames of a `pd_row_stacks`, by their numbers. */
export class FrameTable {
  readonly frames: Frame[] = [];
  readonly #functions: FunctionDocument[] = [];
  readonly #files: string[] = [];

  constructor(readonly pointer: Pointer) {}

  #takeNames(core: FrameBindings): void {
    const functions = core.frameFunctions(this.pointer, this.#functions.length);
    for (const added of parseDocument<FunctionDocument[]>(functions)) this.#functions.push(added);
    const files = core.frameFiles(this.pointer, this.#files.length);
    for (const added of parseDocument<string[]>(files)) this.#files.push(added);
  }

  /** Takes what the core has added since the last call. */
  update(core: Core): void {
    const bindings = core as FrameBindings;
    const rows = bindings.frameRows(this.pointer, this.frames.length);
    const view = new DataView(rows.buffer, rows.byteOffset, rows.length);
    for (let at = 0; at < rows.length; at += FrameByte.end) {
      const position = view.getUint32(at + FrameByte.function, true);
      const line = view.getUint32(at + FrameByte.line, true);
      const file = view.getUint32(at + FrameByte.file, true);
      if (position >= this.#functions.length || (line !== 0 && file >= this.#files.length)) {
        this.#takeNames(bindings);
        // That may have moved the rows.
        this.update(core);
        return;
      }
      const hasAddress = rows[at + FrameByte.hasAddress] !== 0;
      const {
        name,
        fullName,
        isCut = false,
        binary,
        buildId,
        isKernel,
        hasSymbol,
      } = this.#functions[position];
      this.frames.push(
        Object.freeze({
          address: hasAddress ? view.getBigUint64(at + FrameByte.address, true) : undefined,
          binary,
          offset:
            hasAddress && binary !== undefined
              ? view.getBigUint64(at + FrameByte.binaryOffset, true)
              : undefined,
          buildId,
          isKernel,
          name,
          symbol: hasSymbol ? (fullName ?? name) : undefined,
          symbolOffset:
            hasAddress && hasSymbol ? view.getUint32(at + FrameByte.symbolOffset, true) : undefined,
          file: line === 0 ? undefined : this.#files[file],
          line: line === 0 ? undefined : line,
          isInline: rows[at + FrameByte.isInline] !== 0,
          isCut,
        }),
      );
    }
  }
}
