import { refuse, TraceError } from '../../base/error.js';
import { listed } from '../../base/naming.js';
import type { Query } from '../../query/query.js';
import type { Trace } from '../../trace/trace.js';
import { TreeBits } from '../../wasm/constants.js';
import type { Pointer } from '../../wasm/module.js';
import { sessionOf } from '../../wasm/session.js';
import { analyzeWith } from '../analyze.js';
import { TreeCollection, type TreeOfStacks } from '../call-tree.js';
import { checkView } from '../call-tree-reader.js';
import type { CallTree } from '../call-tree-types.js';
import { hasCounters } from '../counters.js';
import type { Overview, SpanSummary, SyscallSummary } from '../results.js';
import { lossCaveats, profileCaveats, recordingCaveats } from './caveats.js';
import { compareCounters } from './counters.js';
import { amountsOf, compareEvents, compareIntervals, type Findings } from './counts.js';
import { countedBy } from './event-names.js';
import { noNodes } from './merged-tree.js';
import { compareProfiles } from './profiles.js';
import { type Both, changeOf, each, SIDE_NAMES } from './sides.js';
import type { Change, CompareOptions, Comparison } from './types.js';

const DEFAULT_VARIATION = 0.4;

/** Everything is found in one pass, since a stream cannot be read twice. */
async function find(
  trace: Trace,
  query: Query | undefined,
  options: CompareOptions,
): Promise<Findings> {
  const session = sessionOf(trace);
  const { event, pairs, transforms = [], signal, onProgress } = options;
  const bits = TreeBits.withLines | (event ? 0 : TreeBits.profilesOnly);
  checkView({ transforms });
  const collection = new TreeCollection(session, bits, options);
  try {
    const analysis = await analyzeWith(
      session,
      query,
      { slowest: 0, pairs, signal, onProgress },
      (): Pointer => collection.newSink(),
    );
    return { ...analysis, trees: collection.stacks({ transforms }), eventTypes: trace.eventTypes };
  } finally {
    collection.free();
  }
}

/** The first of the new recording's trees that the old one has too. */
function sharedTrees([old, latest]: Both<Findings>): Both<TreeOfStacks> | undefined {
  for (const tree of latest.trees) {
    const before = old.trees.find(
      ({ event, unit }: CallTree): boolean =>
        countedBy(event) === countedBy(tree.event) && unit === tree.unit,
    );
    if (before) return [before, tree];
  }
  return undefined;
}

function refuseSides(sides: Both<Findings>, event: string | undefined): never {
  const [old, latest] = each(sides, ({ overview, trees }: Findings, side: number): string => {
    const names = overview.events.map(({ name }: { name: string }): string => name);
    const other = `no samples${event ? ` of ${event}` : ''}`;
    const has = event ? trees[0]?.event : listed(names);
    return `the ${SIDE_NAMES[side]} one has ${has || other}`;
  });
  throw new TraceError(
    'not-comparable',
    `The recordings cannot be compared: ${old}, and ${latest}. Record the same event in both, ` +
      'and check that any query matches both.',
  );
}

/**
 * What changed from one recording to another: the functions of their main event, then system calls,
 * spans and counts of events; or the counters of `perf stat record`. The query applies to both.
 * Throws `not-comparable` if they have no event in common.
 */
export async function compare(
  old: Trace,
  latest: Trace,
  query?: Query,
  options: CompareOptions = {},
): Promise<Comparison> {
  const { variation = DEFAULT_VARIATION, normalize = false, minPercent = 0, event } = options;
  if (!Number.isFinite(variation) || variation < 0)
    refuse('variation', 'a fraction such as 0.1', variation);
  checkView({ minPercent });
  // A wrong second argument is refused before the first recording is read.
  sessionOf(latest);
  if (hasCounters(old) || hasCounters(latest))
    return compareCounters([old, latest], query, variation);
  const sides = [await find(old, query, options), await find(latest, query, options)] as const;
  const overviews = each(sides, ({ overview }: Findings): Overview => overview);
  const trees = sharedTrees(sides);
  const { events, unshared } = compareEvents(each(sides, amountsOf));
  const hasShared = events.some((row: Change): boolean => row.old > 0 && row.new > 0);
  if (!trees && (event || !hasShared)) refuseSides(sides, event);
  const { notes, ...profiles } = trees
    ? compareProfiles(trees, { variation, normalize, minPercent })
    : { functions: [], nodes: noNodes(), notes: [] };
  return {
    duration: changeOf(overviews[0].duration, overviews[1].duration),
    ...profiles,
    syscalls: compareIntervals(
      each(sides, ({ syscalls }: Findings): SyscallSummary[] | undefined => syscalls?.calls),
    ),
    spans: compareIntervals(
      each(sides, ({ spans }: Findings): SpanSummary[] | undefined => spans?.spans),
    ),
    events: events.filter((row: Change): boolean => row.old + row.new > 0),
    notes: [
      ...recordingCaveats([old.info, latest.info], unshared),
      ...lossCaveats(overviews),
      ...(trees ? profileCaveats(trees, overviews) : []),
      ...notes,
    ],
  };
}
