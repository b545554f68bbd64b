// Decides which function of the old build is which of the new one.
import type { CallTree, ProfileFunction } from '../call-tree-types.js';
import { baseName, lastingBinary, lastingName, withoutPlace } from './build-names.js';
import { type Both, each, SIDE_NAMES } from './sides.js';
import type { FunctionChange } from './types.js';

export type MatchedFunction = Omit<FunctionChange, 'self' | 'total'>;

/** Where the functions of one tree go. */
export interface Placement {
  /** The position of each among the matched functions. */
  readonly positions: Uint32Array;
  /** 1 where its inlined calls count for their callers, since the other build cannot show any. */
  readonly hidesInlined: Uint8Array;
}

export interface Matching {
  /** In the order of their names. */
  readonly functions: MatchedFunction[];
  readonly placements: Both<Placement>;
  readonly notes: string[];
}

/** What one recording shows of a binary. */
class Binary {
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

  /** Whether it is mostly without the symbols that the other recording has for it. */
  get lacksSymbols(): boolean {
    const { other } = this;
    if (!other || (this.isUnchanged && other.unnamedWeight)) return false;
    return this.unnamedWeight / this.weight - other.unnamedWeight / other.weight > 0.5;
  }
}

/** The functions of one tree that have one name and binary, such as a function and its clones. */
interface Group {
  readonly row: ProfileFunction;
  readonly name: string;
  readonly fullName: string;
  readonly binary: Binary;
  /** Their positions in the tree's functions. */
  readonly members: number[];
  partner?: Group;
}

/** Joins the items that are the only ones with their key on each side. */
function pairUp<T>(sides: Both<T[]>, keyOf: (item: T) => string, join: (a: T, b: T) => void): void {
  const [olds, news] = sides.map((items: T[]): Map<string, T | undefined> => {
    const byKey = new Map<string, T | undefined>();
    for (const item of items) {
      const key = keyOf(item);
      byKey.set(key, byKey.has(key) ? undefined : item);
    }
    return byKey;
  });
  for (const [key, old] of olds) {
    const latest = news.get(key);
    if (old && latest) join(old, latest);
  }
}

/** The binary of each function. */
function binariesOf({ functions }: CallTree): Binary[] {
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
function pairBinaries(binaries: Both<Binary[]>): void {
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

/** Code that cannot be matched function by function is compared as a whole, as `[libc.so.6]`. */
function isInWhole(row: ProfileFunction, binary: Binary): boolean {
  if (row.isCut || row.binary === undefined) return false;
  if (binary.lacksSymbols || binary.other?.lacksSymbols) return true;
  return !row.hasSymbol && !(row.offset && binary.isUnchanged);
}

function groupsOf({ functions }: CallTree, binaries: Binary[], side: number): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const [position, row] of functions.entries()) {
    const binary = binaries[position];
    let name = lastingName(row.name, row);
    let fullName = row.fullName ? lastingName(row.fullName, row) : name;
    let key = (!row.hasSymbol && row.offset) || fullName;
    if (isInWhole(row, binary)) {
      name = fullName = baseName(row.binary ?? '').replace(/^[^[].*/s, '[$&]');
      key = '';
    }
    key += `\0${row.isKernel} ${(side && binary.other?.name) || binary.name}`;
    if (!groups.get(key)?.members.push(position)) {
      groups.set(key, { row, name, fullName, binary, members: [position] });
    }
  }
  return groups;
}

/** Looser keys, for the functions that name and binary leave without a partner. */
const LOOSE_KEYS: readonly [
  keyOf: (group: Group) => string,
  allows: (a: Group, b: Group) => boolean,
][] = [
  // It has moved to another binary, or in its source file.
  [
    ({ row, fullName }: Group): string => (row.isJit ? withoutPlace(fullName) : fullName),
    (): boolean => true,
  ],
  // Debug information may give an inlined function no parameters.
  [
    ({ name }: Group): string => name,
    (...both: Group[]): boolean =>
      both.some(({ row }: Group): unknown => row.isInline && !row.fullName),
  ],
];

function pairGroups(groups: Both<Map<string, Group>>): void {
  const join = (old: Group, latest: Group): void => {
    old.partner = latest;
    latest.partner = old;
  };
  for (const [key, old] of groups[0]) {
    const latest = groups[1].get(key);
    if (latest) join(old, latest);
  }
  const isLeft = ({ row, partner }: Group): boolean => row.hasSymbol && !partner;
  for (const [keyOf, allows] of LOOSE_KEYS) {
    pairUp(
      each(groups, (all: Map<string, Group>): Group[] => [...all.values()].filter(isLeft)),
      (group: Group): string => `${group.row.isKernel} ${keyOf(group)}`,
      (old: Group, latest: Group): void => {
        if (allows(old, latest)) join(old, latest);
      },
    );
  }
}

function describe({ row, name, fullName }: Group, isOverload: boolean): MatchedFunction {
  const { distinctName = fullName, binary, isKernel, isJit, isCut } = row;
  // A distinct name that ends in a qualifier tells copies apart, and those are now one function.
  const isPlain = !row.qualifier || !distinctName.endsWith(`[${row.qualifier}]`);
  const shown = isOverload ? lastingName(isPlain ? distinctName : fullName, row) : name;
  return {
    name: shown,
    ...(fullName !== shown && { fullName }),
    ...(binary !== undefined && { binary }),
    isKernel,
    ...(isJit && { isJit }),
    ...(isCut && { isCut }),
  };
}

const byName = (a: Group, b: Group): number =>
  a.name < b.name
    ? -1
    : a.name > b.name
      ? 1
      : Number(a.fullName > b.fullName) - Number(a.fullName < b.fullName);

const hidesInlined = (binary: Binary): boolean =>
  binary.other !== undefined && binary.hasLines && !binary.other.hasLines;

/** Names the binaries that hold at least 1% of their recording and are described in only one. */
function notesOn(trees: Both<CallTree>, binaries: Both<Binary[]>): string[] {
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
      if (other.lacksSymbols || !other.hasInlined || !hidesInlined(other)) return [];
      return [
        `The ${side} build of ${name} has no debug information, so inlined calls count for their callers.`,
      ];
    }),
  );
}

export function matchFunctions(trees: Both<CallTree>): Matching {
  const binaries = each(trees, binariesOf);
  pairBinaries(binaries);
  const groups = each(
    trees,
    (tree: CallTree, side: number): Map<string, Group> => groupsOf(tree, binaries[side], side),
  );
  pairGroups(groups);
  const removed = new Set(
    [...groups[0].values()].filter(({ partner }: Group): boolean => !partner),
  );
  const all = [...groups[1].values(), ...removed].sort(byName);
  const placements = each(
    binaries,
    (ofRows: Binary[]): Placement => ({
      positions: new Uint32Array(ofRows.length),
      hidesInlined: Uint8Array.from(ofRows, (binary: Binary): number =>
        Number(hidesInlined(binary)),
      ),
    }),
  );
  const overloaded = new Set<string>();
  for (const [position, group] of all.entries()) {
    const [old, latest] = removed.has(group) ? [group] : [group.partner, group];
    for (const member of old?.members ?? []) placements[0].positions[member] = position;
    for (const member of latest?.members ?? []) placements[1].positions[member] = position;
    const before = all[position - 1];
    if (before?.name === group.name && before.fullName !== group.fullName)
      overloaded.add(group.name);
  }
  return {
    functions: all.map(
      (group: Group): MatchedFunction => describe(group, overloaded.has(group.name)),
    ),
    placements,
    notes: notesOn(trees, binaries),
  };
}
