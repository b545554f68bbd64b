// The members of a trace's info that the opening rows leave out.
import { baseName } from '../../base/naming.js';
import type { BuildId, Cache, CpuTopology, NumaNode, TraceInfo } from '../../trace/info.js';
import type { Trace } from '../../trace/trace.js';
import { grouped } from '../text.js';
import { isEmpty, listed, wordsOf } from './members.js';

export type Row = readonly [label: string, text: string | undefined];

/** How much of a member fits on its line. */
const ROOM = 72;

const IN_OPENING_ROWS: ReadonlySet<string> = new Set<keyof TraceInfo>([
  'format',
  'layout',
  'byteOrder',
  'features',
  'commandLine',
  'perfVersion',
  'hostname',
  'osRelease',
  'arch',
  'cpuDescription',
  'cpusOnline',
  'cpusAvailable',
  'totalMemoryKiB',
]);

type Briefs = {
  [Key in keyof TraceInfo]?: (value: NonNullable<TraceInfo[Key]>, trace: Trace) => string[];
};

const nothing = (): string[] => [];
const names = (list: { name: string }[]): string[] =>
  list.map(({ name }: { name: string }): string => name);
const counted = (noun: string, { length }: unknown[]): string =>
  `${grouped(length)} ${noun}${length === 1 ? '' : 's'}`;

/** The most useful part of each member. A member that is not listed shows as much as fits. */
const BRIEFS: Briefs = {
  buildIds: (ids: BuildId[]): string[] => ids.map(({ path }: BuildId): string => baseName(path)),
  cpuTopology: ({ sockets, cores }: CpuTopology): string[] => [
    counted('socket', sockets),
    counted('core', cores),
  ],
  numaNodes: (nodes: NumaNode[]): string[] =>
    nodes.map(({ node, cpus }: NumaNode): string => `node ${node} with CPUs ${cpus}`),
  caches: (caches: Cache[]): string[] => [
    ...new Set(caches.map(({ level, type, size }: Cache): string => `L${level} ${type} ${size}`)),
  ],
  groups: (groups: { leader: number; size: number }[], { eventTypes }: Trace): string[] =>
    groups
      .slice(0, ROOM)
      .map(
        ({ leader, size }: { leader: number; size: number }): string =>
          `{${names(eventTypes.slice(leader, leader + size))}}`,
      ),
  pmus: names,
  bpfPrograms: names,
  firstSampleTime: nothing,
  lastSampleTime: nothing,
  clockResolution: nothing,
  clockData: nothing,
  memoryBlockSize: nothing,
  memoryNodes: nothing,
  compression: nothing,
};

function briefText(key: string, value: unknown, trace: Trace): string {
  const brief = BRIEFS[key as keyof TraceInfo] as
    | ((value: unknown, trace: Trace) => string[])
    | undefined;
  const entries = brief ? brief(value, trace) : listed(value);
  const text = entries.slice(0, ROOM).join(brief ? ', ' : '; ');
  if (text.length <= ROOM) return text;
  const cut = text.lastIndexOf(' ', ROOM - 12);
  const count = entries.length > 1 ? ` (${grouped(entries.length)})` : '';
  return `${text.slice(0, cut > 0 ? cut : ROOM - 12)} ...${count}`;
}

export function headerRows(trace: Trace, verbose: boolean): Row[] {
  return Object.entries(trace.info).flatMap(([key, value]: [string, unknown]): Row[] => {
    if (IN_OPENING_ROWS.has(key) || isEmpty(value)) return [];
    if (!verbose) return [[wordsOf(key), briefText(key, value, trace)]];
    return listed(value).map((text: string, i: number): Row => [i ? '' : wordsOf(key), text]);
  });
}
