// Says what, besides the builds, differs between two recordings and so moves their figures.
import { grouped } from '../../base/amounts.js';
import { listed } from '../../base/naming.js';
import type { TraceInfo } from '../../trace/info.js';
import type { CallTree } from '../call-tree-types.js';
import type { Overview } from '../results.js';
import { type Both, each, SIDE_NAMES } from './sides.js';

/** The seconds of `perf record ... -- sleep 30`, which fix the length of a recording. */
function fixedLength({ commandLine = [] }: TraceInfo): string | undefined {
  return commandLine.at(-2) === 'sleep' ? commandLine.at(-1) : undefined;
}

export function lossCaveats(overviews: Both<Overview>): string[] {
  return overviews.flatMap(({ lost, count }: Overview, side: number): string[] =>
    lost > count / 100
      ? [
          `The ${SIDE_NAMES[side]} recording lost ${grouped(lost)} events, so its figures are too low.`,
        ]
      : [],
  );
}

export function recordingCaveats(infos: Both<TraceInfo>, unshared: Both<string[]>): string[] {
  const notes: string[] = [];
  for (const [side, name] of SIDE_NAMES.entries()) {
    if (unshared[side].length) {
      notes.push(
        `Only the ${name} recording has ${listed(unshared[side])}, which cannot be compared.`,
      );
    }
  }
  const cpus = each(infos, ({ cpuDescription }: TraceInfo): unknown => cpuDescription);
  if (cpus[0] && cpus[1] && cpus[0] !== cpus[1]) {
    notes.push(`The recordings are from different processors: ${cpus[0]}, and ${cpus[1]}.`);
  }
  const lengths = each(infos, fixedLength);
  if (lengths[0] && lengths[1] && lengths[0] !== lengths[1]) {
    notes.push(
      `The recordings ran for "sleep ${lengths[0]}" and "sleep ${lengths[1]}", so only their shares ` +
        'can be compared. Use --normalize.',
    );
  }
  return notes;
}

/** Differences smaller than this share of a recording get no note. */
const NOTABLE_SHARE = 0.05;

export function profileCaveats(trees: Both<CallTree>, overviews: Both<Overview>): string[] {
  const notes: string[] = [];
  const cut = each(trees, ({ cutPeriod, period }: CallTree): number => cutPeriod / (period || 1));
  if (trees[0].hasStacks !== trees[1].hasStacks) {
    const name = SIDE_NAMES[Number(trees[0].hasStacks)];
    notes.push(`The ${name} recording has no stacks, so only self weights are compared.`);
  } else if (Math.abs(cut[0] - cut[1]) > NOTABLE_SHARE) {
    const [old, latest] = each(cut, (share: number): string => `${Math.round(100 * share)}%`);
    notes.push(
      `${old} of the old stacks stop early and ${latest} of the new, which moves the totals of callers.`,
    );
  }
  const hasIdle = ({ processes, count }: Overview): boolean =>
    processes.some(
      (row: Overview['processes'][number]): boolean =>
        row.pid === 0 && row.count > NOTABLE_SHARE * count,
    );
  if (trees[1].event.startsWith('cpu-clock') && overviews.some(hasIdle)) {
    notes.push(
      "The total includes idle time, which shrinks as the work grows. Use --where '$pid != 0'.",
    );
  }
  return notes;
}
