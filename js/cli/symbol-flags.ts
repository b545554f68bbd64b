import type { FlagOptions, FlagValues } from './command.js';

export const symbolOptions = {
  symfs: { type: 'string', multiple: true },
  kallsyms: { type: 'string' },
  symbols: { type: 'string', multiple: true },
} as const satisfies FlagOptions;

export const symbolHelp: string = `Symbols, beyond those that are found on this machine:
  --symfs DIR        a copy of the recorded machine's files, or a folder of binaries
  --kallsyms FILE    a copy of its /proc/kallsyms
  --symbols FILE     a binary, debug file, vmlinux or perf-PID.map; may be repeated
`;

/** The options of `open` for the values that `parseArgs` gives for `symbolOptions`. */
export function symbolsFrom({ symfs, kallsyms, symbols }: FlagValues): { symbols: string[] } {
  return { symbols: [symfs ?? [], symbols ?? [], kallsyms ?? []].flat().map(String) };
}
