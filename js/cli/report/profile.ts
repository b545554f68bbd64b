import type {
  CallTree,
  ProfileBinary,
  ProfileFunction,
  ProfileWeights,
} from '../../analysis/call-tree-types.js';
import { inert } from '../../base/inert.js';
import { baseName } from '../../base/naming.js';
import { grouped } from '../text.js';
import { amount, type Column, counted, percent, table } from './cells.js';
import type { ProfileView } from './profile-flags.js';

/** Deeper frames show their depth as a number. */
const MAX_INDENT = 40;

type Weigh = (row: ProfileWeights) => number;

export function selfOf(weight: ProfileView['weight']): Weigh {
  return (row: ProfileWeights): number => (weight === 'period' ? row.selfPeriod : row.selfSamples);
}

export function totalOf(weight: ProfileView['weight']): Weigh {
  return (row: ProfileWeights): number =>
    weight === 'period' ? row.totalPeriod : row.totalSamples;
}

/** Shares are of the whole profile, whatever stacks are left out. */
export function wholeOf(tree: CallTree, { weight }: ProfileView): number {
  return weight === 'period' ? tree.allPeriod : tree.allSamples;
}

function unknownNote({ unknownWaits }: CallTree): string[] {
  if (!unknownWaits) return [];
  return [
    `Left out: ${counted(unknownWaits, 'wait')} of unknown length. Events were lost, or the ` +
      'recording needs -a or --switch-events.',
  ];
}

function cutNote(tree: CallTree, view: ProfileView): string[] {
  if (tree.cutSamples === 0) return [];
  const share = percent(
    view.weight === 'period' ? tree.cutPeriod : tree.cutSamples,
    wholeOf(tree, view),
  );
  return [
    `${share} (${counted(tree.cutSamples, 'sample')}) is in stacks that stop early, at [truncated]. ` +
      "Any function's total may be too low by that much.",
  ];
}

export function heading(title: string, tree: CallTree, view: ProfileView): string[] {
  const { event, addedEvents, samples, period, unit } = tree;
  const name = addedEvents ? `${event} (${addedEvents.toSorted().join(' + ')})` : event;
  const units = unit === 'nanoseconds' ? '' : ` ${unit ?? 'events'}`;
  const count = counted(tree.allSamples, 'sample');
  const part = samples === tree.allSamples ? count : `${grouped(samples)} of ${count}`;
  return [
    inert(`${title}: ${name}, ${part} for ${amount(period, unit)}${units}`),
    ...cutNote(tree, view),
    ...unknownNote(tree),
    '',
  ];
}

/** An overload is told apart by its name, and any other namesake by its place. */
function binaryName({ binary = '', qualifier, distinctName }: ProfileFunction): string {
  return (distinctName ? undefined : qualifier) ?? baseName(binary);
}

/** Gives the test of whether a function has the name of another of `shown`. */
function namesakeTest(shown: ProfileFunction[]): (row: ProfileFunction) => boolean {
  const counts = new Map<string, number>();
  for (const { name } of new Set(shown)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return ({ name }: ProfileFunction): boolean => counts.get(name) !== 1;
}

const marked = (name: string, isInline: unknown): string => (isInline ? `${name} (inlined)` : name);

function weightColumns(
  tree: CallTree,
  view: ProfileView,
  rows: readonly ProfileWeights[],
): Column<ProfileWeights>[] {
  const [self, total] = [selfOf(view.weight), totalOf(view.weight)];
  const whole = wholeOf(tree, view);
  const selves: Column<ProfileWeights>[] = [
    ['Self', (row: ProfileWeights): string => percent(self(row), whole)],
    ['Samples', (row: ProfileWeights): string => grouped(row.selfSamples)],
    ['Period', (row: ProfileWeights): string => amount(row.selfPeriod, tree.unit)],
  ];
  // Without -g, a function's total still includes the calls that were inlined into it.
  const holdsOthers = (row: ProfileWeights): boolean => row.totalSamples > row.selfSamples;
  if (!view.showsTotals || !(tree.hasStacks || rows.some(holdsOthers))) return selves;
  return [
    ...selves,
    ['Total', (row: ProfileWeights): string => percent(total(row), whole)],
    ['Samples', (row: ProfileWeights): string => grouped(row.totalSamples)],
    ['Period', (row: ProfileWeights): string => amount(row.totalPeriod, tree.unit)],
  ];
}

const hasRun = ({ selfSamples }: ProfileWeights): boolean => selfSamples > 0;

export function functionLines(tree: CallTree, view: ProfileView): string[] {
  const first = tree.functions.slice(0, view.top);
  const rows = view.showsTotals ? first : first.filter(hasRun);
  const hasNamesake = namesakeTest(rows);
  const nameOf = (row: ProfileFunction): string =>
    marked((hasNamesake(row) && row.distinctName) || row.name, row.isInline);
  const columns: Column<ProfileFunction>[] = [
    ...weightColumns(tree, view, rows),
    ['Binary', binaryName, 'text'],
    ['Function', nameOf, 'text'],
  ];
  // The tree has only the first functions, so the rest are holes that the table just counts.
  const listed = [...rows];
  if (rows.length === first.length) listed.length = tree.functionCount;
  return [...heading('Top functions', tree, view), ...table(listed, columns, view.top)];
}

export function binaryLines(tree: CallTree, view: ProfileView): string[] {
  const weights = [selfOf(view.weight), totalOf(view.weight)];
  const [first, second] = view.rank === 'self' ? weights : weights.reverse();
  const rows = tree.binaries
    .filter((row: ProfileBinary): boolean => view.showsTotals || hasRun(row))
    .sort(
      (a: ProfileBinary, b: ProfileBinary): number => first(b) - first(a) || second(b) - second(a),
    );
  const shown = rows.slice(0, view.top);
  const nameOf = ({ binary, buildId, isKernel }: ProfileBinary): string => {
    if (binary === undefined) return isKernel ? '[unknown] (kernel)' : '[unknown]';
    const builds = shown.filter((other: ProfileBinary): boolean => other.binary === binary);
    return builds.length > 1 && buildId ? `${binary}@${buildId.slice(0, 8)}` : binary;
  };
  const columns: Column<ProfileBinary>[] = [
    ...weightColumns(tree, view, shown),
    ['Binary', nameOf, 'text'],
  ];
  return rows.length ? [...heading('Binaries', tree, view), ...table(rows, columns, view.top)] : [];
}

/** Depth first, the heaviest child first. */
function heavyNodes({ nodes }: CallTree, totals: Float64Array): number[] {
  const children = new Map<number, number[]>();
  for (let node = 0; node < nodes.length; node++) {
    if (totals[node] === 0) continue;
    if (!children.get(nodes.parent[node])?.push(node)) children.set(nodes.parent[node], [node]);
  }
  const order: number[] = [];
  const pending = [-1];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node >= 0) order.push(node);
    const below = children.get(node) ?? [];
    below.sort((a: number, b: number): number => totals[a] - totals[b] || b - a);
    for (const child of below) pending.push(child);
  }
  return order;
}

/** Without `hasSelves` the tree is inverted, and so its stacks end at their outermost callers. */
export function treeLines(
  title: string,
  tree: CallTree,
  view: ProfileView,
  hasSelves: boolean,
): string[] {
  const { weight, minPercent } = view;
  const { nodes, functions } = tree;
  const totals = weight === 'period' ? nodes.totalPeriod : nodes.totalSamples;
  const selves = weight === 'period' ? nodes.selfPeriod : nodes.selfSamples;
  const shown = heavyNodes(tree, totals);
  const share = (part: number): string => percent(part, wholeOf(tree, view));
  const functionOf = (node: number): ProfileFunction => functions[nodes.function[node]];
  const hasNamesake = namesakeTest(shown.map(functionOf));
  const siblings = new Map<number, ProfileFunction[]>();
  for (const node of shown) {
    const parent = nodes.parent[node];
    if (!siblings.get(parent)?.push(functionOf(node))) siblings.set(parent, [functionOf(node)]);
  }
  const nameOf = (node: number): string => {
    const row = functionOf(node);
    const { name, qualifier, distinctName = `${name} [${qualifier}]` } = row;
    if (!qualifier || !hasNamesake(row)) return name;
    // An excerpt is hard to read, so it is shown only where the caller does not tell the two apart.
    const isExcerpt = distinctName.startsWith(`${name} [...`);
    const isOverload = (other: ProfileFunction): boolean => other !== row && other.name === name;
    return !isExcerpt || siblings.get(nodes.parent[node])?.some(isOverload) ? distinctName : name;
  };
  const label = (node: number): string => {
    const depth = nodes.depth[node];
    const indent = depth > MAX_INDENT ? `[${depth}] `.padStart(MAX_INDENT + 1) : ' '.repeat(depth);
    return indent + marked(nameOf(node), nodes.isInline[node]);
  };
  const isElapsed = ['off-cpu', 'offcpu-time', 'wall-time'].includes(tree.event);
  const columns: Column<number>[] = [
    ['Total', (node: number): string => share(totals[node])],
    ['Self', (node: number): string => (hasSelves && selves[node] ? share(selves[node]) : '')],
    ['Samples', (node: number): string => grouped(nodes.totalSamples[node])],
    // Waits differ in length, so their number says little.
    [
      'Time',
      (node: number): string => (isElapsed ? amount(nodes.totalPeriod[node], tree.unit) : ''),
    ],
    [
      `Function (${minPercent}%${tree.samples < tree.allSamples ? ' of these' : ''} or more)`,
      label,
      'text',
    ],
  ];
  return [...heading(title, tree, view), ...table(shown, columns, shown.length)];
}
