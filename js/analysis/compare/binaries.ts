// Pairs the binaries of two recordings, and finds how finely each can be compared.
import type { CallTree, ProfileFunction } from '../call-tree-types.js';
import { lastingBinary } from './build-names.js';
import { type Both, each, pairUp, SIDE_NAMES } from './sides.js';

/** What one recording shows of a binary. */
export class Binary {
  readonly builds = new Set<string | undefined>();
  /** The same binary in the other recording. */
  other: Binary | undefined;
  weight = 0;
  unnamedWeight = 0;
  hasLines = false;
  hasInlined = false;

  constructor(readonly name: string) {}

  add(row: ProfileFunction): void {
    // A function that is only a caller has to count for something too.
    const weight = row.selfPeriod + 1;
    this.weight += weight;
    if (!row.hasSymbol) this.unnamedWeight += weight;
    this.builds.add(row.buildId);
    this.hasLines ||= row.file !== undefined;
    this.hasInlined ||= Boolean(row.isInline);
  }

  /** Whether an offset means the same code in both recordings. */
  get isUnchanged(): boolean {
    const builds = new Set([...this.builds, ...(this.other?.builds ?? [])]);
    return builds.size === 1 && !builds.has(undefined);
  }

  /** Whether it has debug information that the other recording lacks for it. */
  get hidesInlined(): boolean {
    return this.other !== undefined && this.hasLines && !this.other.hasLines;
  }

  /** Whether it is mostly without the symbols that the other recording has for it. */
  get lacksSymbols(): boolean {
    const { other } = this;
    if (!other || (this.isUnchanged && other.unnamedWeight)) return false;
    return this.unnamedWeight / this.weight - other.unnamedWeight / other.weight > 0.5;
  }
}

/** The binary of each function. */
export function binariesOf({ functions }: CallTree): Binary[] {
  const byName = new Map<string, Binary>();
  const byPath = new Map<string, Binary>();
  return functions.map((row: ProfileFunction): Binary => {
    const path = `${row.isKernel}${row.binary}`;
    let binary = byPath.get(path);
    if (!binary) {
      const name = lastingBinary(row);
      binary = byName.get(name) ?? new Binary(name);
      byName.set(name, binary);
      byPath.set(path, binary);
    }
    if (!row.isCut) binary.add(row);
    return binary;
  });
}

/** Binaries match by name. One that is then left on each side was renamed, as `app-v1` is. */
export function pairBinaries(binaries: Both<Binary[]>): void {
  const join = (old: Binary, latest: Binary): void => {
    old.other = latest;
    latest.other = old;
  };
  const distinct = each(binaries, (all: Binary[]): Binary[] => [...new Set(all)]);
  pairUp(distinct, ({ name }: Binary): string => name, join);
  const isLoneProgram = ({ name, other }: Binary): boolean =>
    !other && !/^$|^\[|\.so\b|\.ko$/.test(name);
  pairUp(
    each(distinct, (all: Binary[]): Binary[] => all.filter(isLoneProgram)),
    (): string => '',
    join,
  );
}

/** Names the binaries that hold at least 1% of their recording and are described in only one. */
export function notesOn(trees: Both<CallTree>, binaries: Both<Binary[]>): string[] {
  return SIDE_NAMES.flatMap((side: string, index: number): string[] =>
    [...new Set(binaries[index])].flatMap((binary: Binary): string[] => {
      const { name, other, weight } = binary;
      if (!other || weight < trees[index].period / 100) return [];
      if (binary.lacksSymbols) {
        return [
          `The ${side} recording lacks symbols for ${name}, so that is compared as a whole. ` +
            `Bring the ${side} build of it.`,
        ];
      }
      if (other.lacksSymbols || !other.hasInlined || !other.hidesInlined) return [];
      return [
        `The ${side} build of ${name} has no debug information, so inlined calls count for their callers.`,
      ];
    }),
  );
}
