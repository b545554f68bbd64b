// The flame graph of what changed between two recordings.
import type { Comparison } from '../../analysis/compare/types.js';
import { formatGrowth } from '../../base/amounts.js';
import { TraceError } from '../../base/error.js';
import { drawFlameGraph, type Frame, sumOf } from './drawing.js';
import { placeLine, weightText } from './wording.js';

/** From a small change to a large one. */
const MORE = ['#fbd5cf', '#f8ada2', '#f58576'];
const LESS = ['#d0e3f8', '#a6c9f2', '#7bafec'];
const SAME = '#e6e6e6';
const CUT = '#dcb6ec';

function fillOf(old: number, latest: number): string {
  const ratio = Math.max(old, latest) / Math.min(old, latest);
  return (latest > old ? MORE : LESS)[Number(ratio >= 1.5) + Number(ratio >= 3)];
}

/**
 * The differential flame graph of what `compare()` gave, as the text of an SVG file. A box is as
 * wide as its old and new weights together, so that code which is gone shows as well as new code.
 */
export function drawComparison(
  { profile, functions, nodes, notes }: Comparison,
  { title }: { readonly title?: string } = {},
): string {
  if (!profile) {
    throw new TraceError(
      'no-events',
      'The recordings have no profile in common, so there is no flame graph to draw.',
    );
  }
  const text = (weight: number): string => weightText(weight, profile.unit, 'events');
  const summary = (old: number, latest: number, isNoise: unknown): string =>
    `${text(old)} to ${text(latest)}, ${formatGrowth(old, latest)}${isNoise ? ', within noise' : ''}`;
  const frameOf = (name: string, old: number, latest: number, isNoise: unknown): Frame => ({
    name,
    suffix: isNoise ? '' : ` (${formatGrowth(old, latest)})`,
    details: summary(old, latest, isNoise),
    fill: isNoise ? SAME : fillOf(old, latest),
  });
  return drawFlameGraph({
    title: title ? `${title}: ${profile.event}` : profile.event,
    captions: [
      `${profile.event} went from ${summary(profile.old, profile.new, profile.isNoise)}. ` +
        'A width is old plus new, and each function stands on its caller.',
      ...notes,
    ],
    whole: profile.old + profile.new,
    listed: sumOf(nodes.oldSelf) + sumOf(nodes.newSelf),
    depths: nodes.depth,
    weights: nodes.newTotal.map(
      (latest: number, node: number): number => latest + nodes.oldTotal[node],
    ),
    frame(node: number): Frame {
      if (node < 0) return frameOf('all', profile.old, profile.new, profile.isNoise);
      const { name, binary, isCut } = functions[nodes.function[node]];
      const frame = frameOf(name, nodes.oldTotal[node], nodes.newTotal[node], nodes.isNoise[node]);
      const isInline = nodes.isInline[node] === 1;
      return {
        ...frame,
        ...(isCut && { fill: CUT }),
        details: frame.details + placeLine(binary, isInline),
        isInline,
      };
    },
    legend: [
      ['more', MORE.toReversed()],
      ['less', LESS.toReversed()],
      ['within noise', [SAME]],
      ['callers missing', [CUT]],
    ],
  });
}
