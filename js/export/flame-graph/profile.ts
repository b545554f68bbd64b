// The flame graph of one recording.
import { TreeCollection } from '../../analysis/call-tree.js';
import { checkView } from '../../analysis/call-tree-reader.js';
import type { CallTree, ProfileFunction } from '../../analysis/call-tree-types.js';
import { grouped } from '../../base/amounts.js';
import { TraceError } from '../../base/error.js';
import { listed } from '../../base/naming.js';
import type { Query } from '../../query/query.js';
import type { Trace } from '../../trace/trace.js';
import { TreeBits } from '../../wasm/constants.js';
import { sessionOf } from '../../wasm/session.js';
import type { ExportOptions } from '../formats.js';
import {
  drawFlameGraph,
  type Frame,
  LEAST_PERCENT,
  type LegendEntry,
  type Picture,
  sumOf,
} from './drawing.js';
import { placeLine, weightText } from './wording.js';

type Kind = readonly [
  label: string,
  isOfKind: (row: ProfileFunction) => unknown,
  fills: readonly string[],
];

/** The frames that end the stacks of off-CPU time. */
const WAIT = /^\[(sleeping|blocked|preempted|woken|off-cpu)\]$/;

/** The first that fits counts. A kind has several shades, which tell neighbours apart. */
const KINDS: readonly Kind[] = [
  ['thread', (row: ProfileFunction): unknown => row.isThread, ['#dde1e6']],
  ['callers missing', (row: ProfileFunction): unknown => row.isCut, ['#dcb6ec']],
  ['waiting', (row: ProfileFunction): unknown => !row.binary && WAIT.test(row.name), ['#b5e0dc']],
  ['kernel', (row: ProfileFunction): unknown => row.isKernel, ['#9cc7f0', '#b0d3f5', '#8dbdea']],
  ['JIT', (row: ProfileFunction): unknown => row.isJit, ['#a5d9a0', '#bae3b0', '#93d093']],
  ['no symbol', (row: ProfileFunction): unknown => !row.hasSymbol, ['#d9cdb8']],
  ['native', (): unknown => true, ['#f9b86c', '#fbc97f', '#f7a862', '#fcd690', '#f89c70']],
];

function fillOf(row: ProfileFunction): string {
  const [, , fills] = KINDS.find(([, isOfKind]: Kind): unknown => isOfKind(row)) as Kind;
  let hash = 0;
  for (const character of row.name) hash = (hash * 31 + character.charCodeAt(0)) % 65521;
  return fills[hash % fills.length];
}

function pictureOf([tree, ...others]: CallTree[], options: ExportOptions): Picture {
  const { nodes, functions, event } = tree;
  const isSamples = options.weight === 'samples';
  const weights = isSamples ? nodes.totalSamples : nodes.totalPeriod;
  const whole = isSamples ? tree.samples : tree.period;
  const text = (weight: number): string =>
    isSamples ? weightText(weight, undefined, 'samples') : weightText(weight, tree.unit, 'events');
  const share = (weight: number): string => `${((100 * weight) / (whole || 1)).toFixed(2)}%`;
  const cut = isSamples ? tree.cutSamples : tree.cutPeriod;
  const otherEvents = listed(others.map((other: CallTree): string => other.event));
  return {
    title: options.title ? `${options.title}: ${event}` : event,
    captions: [
      `The full width is ${text(whole)} of ${event}` +
        `${isSamples ? '' : `, from ${grouped(tree.samples)} samples`}. ` +
        (tree.hasStacks
          ? 'Each function stands on its caller.'
          : 'It was recorded without stacks.'),
      ...(cut ? [`${share(cut)} is in stacks that stop early, at [truncated].`] : []),
      ...(otherEvents ? [`Other events are left out: ${otherEvents}.`] : []),
    ],
    whole,
    listed: sumOf(isSamples ? nodes.selfSamples : nodes.selfPeriod),
    depths: nodes.depth,
    weights,
    frame(node: number): Frame {
      if (node < 0)
        return { name: 'all', suffix: ` ${text(whole)}`, details: text(whole), fill: '#dde1e6' };
      const row = functions[nodes.function[node]];
      const isInline = nodes.isInline[node] === 1;
      return {
        name: row.distinctName ?? row.name,
        details: `${text(weights[node])}, ${share(weights[node])}${placeLine(row.binary, isInline)}`,
        fill: fillOf(row),
        isInline,
      };
    },
    legend: KINDS.toReversed().map(([label, , fills]: Kind): LegendEntry => [label, fills]),
  };
}

/** Unlike `callTrees()`, this reads no source lines, which the picture does not show. */
async function treesOf(trace: Trace, query: Query, options: ExportOptions): Promise<CallTree[]> {
  const { weight = 'period' } = options;
  checkView({ weight });
  const collection = new TreeCollection(sessionOf(trace), TreeBits.byComm, options);
  try {
    await collection.fill(query, options);
    return collection.trees({ top: 0, minPercent: LEAST_PERCENT, weight });
  } finally {
    collection.free();
  }
}

export async function* chunks(
  trace: Trace,
  query: Query,
  options: ExportOptions,
): AsyncGenerator<Uint8Array> {
  const trees = await treesOf(trace, query, options);
  if (trees.length === 0) {
    throw new TraceError('no-events', 'No sample matches, so there is no flame graph to draw.');
  }
  yield new TextEncoder().encode(drawFlameGraph(pictureOf(trees, options)));
}
