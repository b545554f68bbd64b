import { refuse } from '../base/error.js';
import { parseTime, type Query, withQuery } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { parseDocument } from '../wasm/document.js';
import type { Core, Pointer } from '../wasm/module.js';
import { sessionOf } from '../wasm/session.js';
import { type GroupColumn, testsOfKey, testsOfStep } from './group-filter.js';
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
function valueOf(written: unknown, isWide: boolean): GroupKey {
  if (typeof written === 'number') return isWide ? BigInt(written) : written;
  if (typeof written !== 'object' || written === null) return written as GroupKey;
  if (Array.isArray(written)) {
    return written.slice(1).map((item: unknown): GroupKey => valueOf(item, isWide));
  }
  if ('high' in written && 'low' in written) {
    return ((written.high as bigint) << 64n) + (written.low as bigint);
  }
  return 'float' in written ? Number(written.float) : (written as Uint8Array);
}

function statsOf(written: unknown, isWide: boolean): GroupStats | null {
  const stats = written as Record<string, unknown> | null;
  for (const key of ['min', 'p50', 'p90', 'p99', 'max']) {
    if (stats) stats[key] = valueOf(stats[key], isWide);
  }
  return stats as GroupStats | null;
}

/** A field may be called `__proto__`, which plain assignment would not make a property of. */
function recordOf<T>(paths: string[], value: (position: number) => T): Record<string, T> {
  const record: Record<string, T> = {};
  for (const [position, path] of paths.entries()) {
    if (path === '__proto__')
      Object.defineProperty(record, path, { writable: true, enumerable: true });
    record[path] = value(position);
  }
  return record;
}

function groupOf(
  row: unknown[],
  question: Question,
  summary: GroupSummary,
  withWhere: boolean,
): Group {
  const { every } = question;
  const stepAt = 1 + question.by.length;
  const sumsAt = every ? stepAt + 1 : stepAt;
  const statsAt = sumsAt + question.sum.length;
  const by = recordOf(
    question.by,
    (i: number): GroupKey => valueOf(row[1 + i], summary.by[i].isWide),
  );
  const elapsed = every && row[stepAt] !== null ? BigInt(row[stepAt] as number) * every : null;
  const time = elapsed === null ? null : summary.start + elapsed;
  const testsOf = (column: GroupColumn, i: number): string[] =>
    testsOfKey(column, by[question.by[i]], (row[1 + i] as number[] | null)?.[0] ?? 0);
  const tests = withWhere
    ? [...summary.by.flatMap(testsOf), ...(every ? testsOfStep(time, every) : [])]
    : [];
  return {
    by,
    ...(every ? { time, elapsed } : undefined),
    count: row[0] as number,
    sum: recordOf(question.sum, (i: number): bigint => valueOf(row[sumsAt + i], true) as bigint),
    stats: recordOf(question.stats, (i: number): GroupStats | null =>
      statsOf(row[statsAt + i], summary.stats[i].isWide),
    ),
    where: tests.join(' && '),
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
  let summary: GroupSummary | undefined;
  for await (const document of sessionOf(trace).outputs(start, parseDocument<unknown>, {
    signal,
    onProgress,
  })) {
    const rows = summary ? (document as unknown[][]) : [];
    const known = summary ?? (document as GroupSummary);
    summary = known;
    yield [rows.map((row: unknown[]): Group => groupOf(row, question, known, withWhere)), known];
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
