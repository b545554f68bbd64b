// Puts a timeline's tracks in the order in which they are shown.
import type { Thread } from './results.js';
import type { TimelineProcess, Track } from './tracks.js';

/** @internal A track as the core describes it. `process` is that of one of the leaders. */
export type CoreTrack = Omit<Track, 'id'> & { process?: number };

/** @internal The first thread of a process. */
export type Leader = Thread & { process: number };

/** The core's numbers of some tracks, and how much happens on them. */
interface Bundle {
  readonly numbers: number[];
  readonly thread: Thread;
  running: number;
  count: number;
}

const KIND_ORDER: readonly Track['kind'][] = [
  'running',
  'states',
  'sampled',
  'syscalls',
  'spans',
  'events',
  'lost',
];

const BY_NAME = new Intl.Collator('en', { numeric: true });

function busiestFirst(a: Bundle, b: Bundle): number {
  return (
    Number(a.thread.tid === 0) - Number(b.thread.tid === 0) ||
    b.running - a.running ||
    b.count - a.count ||
    a.thread.tid - b.thread.tid
  );
}

/** Bundles the tracks of threads by one of their members, with the busiest bundle first. */
function bundled(
  tracks: readonly CoreTrack[],
  numbers: number[],
  by: 'group' | 'process',
): Bundle[] {
  const bundles = new Map<number | undefined, Bundle>();
  for (const number of numbers) {
    const { [by]: key, thread, kind, busy, count } = tracks[number];
    const bundle = bundles.get(key) ?? {
      numbers: [],
      thread: thread as Thread,
      running: 0,
      count: 0,
    };
    bundles.set(key, bundle);
    bundle.numbers.push(number);
    if (kind === 'states' || kind === 'sampled') bundle.running += busy;
    if (kind === 'events') bundle.count += count;
  }
  return [...bundles.values()].sort(busiestFirst);
}

/** @internal `numbers` has the core's number of each track. */
export function inOrder(
  described: readonly CoreTrack[],
  leaders: readonly Leader[],
): { tracks: Track[]; processes: TimelineProcess[]; numbers: number[] } {
  const byKind = (a: number, b: number): number =>
    KIND_ORDER.indexOf(described[a].kind) - KIND_ORDER.indexOf(described[b].kind);
  function byOwner(first: number, second: number): number {
    const [a, b] = [described[first], described[second]];
    return (a.name && b.name && BY_NAME.compare(a.name, b.name)) || a.group - b.group;
  }
  const all = [...described.keys()];
  const numbers = all
    .filter((number: number): boolean => !described[number].thread)
    .sort((a: number, b: number): number => byOwner(a, b) || byKind(a, b));
  function trackOf(number: number, id: number): Track {
    const { process: _, ...track } = described[number];
    return Object.assign(track, { id });
  }
  const tracks = numbers.map(trackOf);
  const leaderOf = new Map(
    leaders.map((leader: Leader): [number, Leader] => [leader.process, leader]),
  );

  function addProcess({ numbers: own }: Bundle): TimelineProcess {
    const first = tracks.length;
    const threads = bundled(described, own, 'group');
    for (const thread of threads) {
      for (const number of thread.numbers.sort(byKind)) {
        tracks.push(trackOf(number, numbers.push(number) - 1));
      }
    }
    const { process, tid, ...leader } = leaderOf.get(described[own[0]].process as number) as Leader;
    const { pid, comm } = threads[0].thread;
    return {
      ...(pid !== undefined && { pid }),
      ...(comm !== undefined && { comm }),
      ...leader,
      tracks: tracks.slice(first),
    };
  }
  const ofThreads = all.filter((number: number): boolean => !!described[number].thread);
  return { tracks, numbers, processes: bundled(described, ofThreads, 'process').map(addProcess) };
}
