// The names of binaries and functions, without the parts that differ from one build to the next.
import { baseName } from '../../base/naming.js';
import type { ProfileFunction } from '../call-tree-types.js';

/** What gcc, LLVM and rustc add to the name of a function, or of a copy or a piece of it. */
const COMPILER_SUFFIX = new RegExp(
  [
    String.raw` \[clone [^\]]*\]`,
    String.raw`\.(?:isra|constprop|part|cold|clone|lto_priv|llvm|__uniq|__part|specialized)\.\d+`,
    String.raw`\.(?:cold|localalias)(?=$|[.@])`,
    '::h[0-9a-f]{16}(?=$|[.@ ])',
    String.raw`@@?[A-Z][\w.]*$`,
  ].join('|'),
  'g',
);

/** V8's mark for how far a function is optimized, and the JVM's number for a lambda's class. */
const JIT_DETAIL =
  /(?<=^(?:JS|LazyCompile|Function|Eval|Script):)[~^+*]'?|(?<=\$\$Lambda)(?:\$\d+)?[/.](?:0x)?[0-9a-f]+/g;

/** What a release or a build changes in a file's name. */
const FILE_VERSION =
  / \(deleted\)$|(?<=\.ko)\.\w+$|-[0-9a-f]{16}\b|[-_.]?\d+(?:\.\d+)+|(?<=\.so)\.\d+/g;

/** `name` is the short or the full name of `row`. */
export function lastingName(name: string, row: ProfileFunction): string {
  return name.replace(row.isJit ? JIT_DETAIL : COMPILER_SUFFIX, '') || name;
}

/** A JIT names a function with its source, whose folder and line may change. */
export function withoutPlace(name: string): string {
  return name.replace(/(?<=[ :])(?:file:)?\/\S*\//, '').replace(/(?::\d+){1,2}$/, '');
}

/** Such as `libssl.so` for `/usr/lib/libssl.so.3`. The kernel's image has many names, and so none. */
export function lastingBinary({ binary = '', isKernel, isJit }: ProfileFunction): string {
  if (isJit) return '[jit]';
  const name = baseName(binary);
  if (isKernel && /^(\[kernel|vmlinu|$)/.test(name)) return '[kernel]';
  return name.replace(FILE_VERSION, '');
}
