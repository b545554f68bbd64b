import { parseDocument } from '../core/document.js';
import type { Answer, Core, Pointer } from '../core/module.js';
import type { Start } from '../core/session.js';
import type { ByteSource } from '../sources/source.js';

/** What became of one file or folder of symbols. */
export interface AddedSymbols {
  /** Its path or name; empty for bare bytes. */
  readonly name: string;
  /** Absent when it was refused. A folder is searched later, as stacks need it. */
  readonly kind?: 'elf' | 'kallsyms' | 'perf-map' | 'extract' | 'folder';
  /** How many symbols it has. */
  readonly symbols: number;
  /** The recorded paths that it serves, among those that have been read so far. */
  readonly binaries: readonly string[];
  /** Why it is of no use. */
  readonly refusal?: string;
}

/** @internal */
export interface SymbolBindings extends Core {
  takesSymbols(trace: Pointer): boolean;
  symbolsLoad(trace: Pointer, name: string, size: number, isSought: boolean): Pointer;
  wantedBinary(trace: Pointer): Answer;
  seekAgain(trace: Pointer): void;
}

/** @internal The task that reads `source` as its only part. */
export function loading(
  name: string,
  source: ByteSource,
  isSought: boolean,
): Start<SymbolBindings> {
  return (core: SymbolBindings, trace: Pointer): Pointer =>
    core.symbolsLoad(trace, name, source.size ?? 0, isSought);
}

/** @internal Reads that task's output, which has all but the name. */
export function outcome(name: string, output?: Uint8Array): AddedSymbols {
  return { name, symbols: 0, binaries: [], ...(output && parseDocument<object>(output)) };
}
