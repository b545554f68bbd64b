import { refuse } from '../base/error.js';
import { parseTime, type Query, withQuery } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { parseDocument } from '../wasm/document.js';
import type { Core, Pointer } from '../wasm/module.js';
import { sessionOf } from '../wasm/session.js';
import { type GroupColumn, keyFilterOf, stepFilter } from './group-filter.js';
import type { Group, GroupKey, GroupOptions, GroupStats } from './group-types.js';

interface GroupBindings extends Core {
  groupJob(
    trace: Pointer,
    query: Pointer,
    by: string,
    sum: string,
    stats: string,
    every: bigint,
    top: number,
    withLabels: boolean,
    withHistograms: boolean,
  ): Pointer;
}

type Role = 'by' | 'sum' | 'stats';

/** @internal The first document that core/analysis/groups/rows.h writes. */
export interface GroupSummary extends Record<Role, GroupColumn[]> {
  /** The number of groups, with those that `top` leaves out. */
  readonly total: number;
  readonly start: bigint;
}

/** @internal The options, checked. */
export interface Question extends Record<Role, string[]> {
  /** 0 for no time steps. */
  readonly every: bigint;
}

const MEMBERS: readonly string[] = [
  ...['by', 'sum', 'stats', 'every', 'top', 'labels', 'histograms'],
  ...['signal', 'onProgress'],
];
const MOST_ROWS = 2 ** 32 - 1;

function pathsOf(role: Role, given: unknown = []): string[] {
  const paths = [given]
    .flat()
    .map((path: unknown): string =>
      typeof path === 'string' && !path.includes('\0')
        ? path
        : refuse(role, "a field's name, or an array of them", path),
    );
  return [...new Set(paths)];
}

function stepOf(every: GroupOptions['every']): bigint {
  if (every === undefined) return 0n;
  const isWhole = typeof every === 'bigint' || Number.isInteger(every);
  const [step = 0n] = isWhole
    ? [BigInt(every)]
    : typeof every === 'string'
      ? (parseTime(every) ?? [])
      : [];
  if (step <= 0n || step >= 2n ** 64n) refuse('every', 'a length of time, such as 100ms', every);
  return step;
}

/** @internal */
export function questionOf(options: GroupOptions): Question {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    refuse('The options', "an object such as { by: '$comm' }", options);
  }
  for (const key of Object.keys(options)) {
    if (!MEMBERS.includes(key)) refuse('An option', `one of ${MEMBERS.join(', ')}`, key);
  }
  const { by, sum, stats, every, top = 0 } = options;
  if (!(top >= 0 && Math.floor(top) === top)) refuse('top', 'a count', top);
  return {
    by: pathsOf('by', by),
    sum: pathsOf('sum', sum),
    stats: pathsOf('stats', stats),
    every: stepOf(every),
  };
}

/** Reads what pd_key_describe() and pd_number_describe() wrote. */
function decoded(written: unknown, isWide: boolean): GroupKey {
  if (typeof written === 'number') return isWide ? BigInt(written) : written;
  if (typeof written !== 'object' || written === null) return written as GroupKey;
  if (Array.isArray(written)) {
    return written.slice(1).map((item: unknown): GroupKey => decoded(item, isWide));
  }
  if ('high' in written && 'low' in written) {
    return ((written.high as bigint) << 64n) + (written.low as bigint);
  }
  return 'float' in written ? Number(written.float) : (written as Uint8Array);
}

function statsOf(written: unknown, isWide: boolean): GroupStats | null {
  const stats = written as Record<string, unknown> | null;
  for (const key of ['min', 'p50', 'p90', 'p99', 'max']) {
    if (stats) stats[key] = decoded(stats[key], isWide);
  }
  return stats as GroupStats | null;
}

/** Copying this gives a record with these keys, even `__proto__`, which assignment would not add. */
function blankOf(paths: string[]): Record<string, null> {
  return Object.fromEntries(paths.map((path: string): [string, null] => [path, null]));
}

/** Returns the function that turns one of the core's rows into a group. */
function groupReader(
  question: Question,
  summary: GroupSummary,
  withWhere: boolean,
): (row: unknown[]) => Group {
  const { every, by: keys, sum: sums, stats: measures } = question;
  const [blankBy, blankSum, blankStats] = [keys, sums, measures].map(blankOf);
  const filters = withWhere ? summary.by.map(keyFilterOf) : [];
  return (row: unknown[]): Group => {
    const by: Group['by'] = { ...blankBy };
    const sum: Group['sum'] = { ...blankSum };
    const stats: Group['stats'] = { ...blankStats };
    const count = row[0] as number;
    const tests: string[] = [];
    let at = 1;
    for (let i = 0; i < keys.length; i++) {
      const written = row[at++];
      const key = decoded(written, summary.by[i].isWide);
      by[keys[i]] = key;
      if (withWhere) tests.push(filters[i](key, Array.isArray(written) ? written[0] : 0));
    }
    const step = every ? (row[at++] as number | bigint | null) : null;
    for (let i = 0; i < sums.length; i++) sum[sums[i]] = decoded(row[at++], true) as bigint;
    for (let i = 0; i < measures.length; i++)
      stats[measures[i]] = statsOf(row[at++], summary.stats[i].isWide);
    if (!every) return { by, count, sum, stats, where: tests.join(' && ') };
    const elapsed = step === null ? null : BigInt(step) * every;
    const time = elapsed === null ? null : summary.start + elapsed;
    if (withWhere) tests.push(stepFilter(time, every));
    return { by, time, elapsed, count, sum, stats, where: tests.join(' && ') };
  };
}

/**
 * @internal Yields the groups in pieces, so that a command need not hold them all. The first piece
 * is empty.
 */
export async function* groupPieces(
  trace: Trace,
  query: Query | undefined,
  options: GroupOptions,
  withWhere: boolean,
): AsyncGenerator<[groups: Group[], summary: GroupSummary]> {
  const question = questionOf(options);
  const { top = MOST_ROWS, labels = true, histograms = false, signal, onProgress } = options;
  const [by, sum, stats] = [question.by, question.sum, question.stats].map(
    (paths: string[]): string => paths.map((path: string): string => `${path}\0`).join(''),
  );
  const start = (core: GroupBindings, pointer: Pointer): Pointer =>
    withQuery(
      core,
      query,
      (chosen: Pointer): Pointer =>
        core.groupJob(
          pointer,
          chosen,
          by,
          sum,
          stats,
          question.every,
          Math.min(top, MOST_ROWS),
          !!labels,
          !!histograms,
        ),
    );
  const documents = sessionOf(trace).outputs(start, parseDocument<unknown>, { signal, onProgress });
  let summary: GroupSummary | undefined;
  let groupOf: ((row: unknown[]) => Group) | undefined;
  for await (const document of documents) {
    const groups = groupOf ? (document as unknown[][]).map(groupOf) : [];
    summary ??= document as GroupSummary;
    groupOf ??= groupReader(question, summary, withWhere);
    yield [groups, summary];
  }
}

/**
 * Counts the samples that match the query, by the values of any fields. The largest group is first;
 * with `every`, the time steps are in order, and each has its largest group first.
 */
export async function group<
  By extends string = never,
  Sum extends string = never,
  Stats extends string = never,
>(
  trace: Trace,
  query?: Query,
  options: GroupOptions<By, Sum, Stats> = {},
): Promise<Group<By, Sum, Stats>[]> {
  const pieces: Group[][] = [];
  for await (const [groups] of groupPieces(trace, query, options, true)) pieces.push(groups);
  return pieces.flat();
}
