// Decides which function of the old build is which of the new one.
import { baseName } from '../../base/naming.js';
import type { CallTree, ProfileFunction } from '../call-tree-types.js';
import { type Binary, binariesOf, notesOn, pairBinaries } from './binaries.js';
import { lastingName, withoutPlace } from './build-names.js';
import { type Both, each, pairUp } from './sides.js';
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
        Number(binary.hidesInlined),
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
