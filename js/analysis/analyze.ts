import { refuse } from '../base/error.js';
import { type Query, withQuery } from '../query/query.js';
import type { Trace } from '../trace/trace.js';
import { parseDocument } from '../wasm/document.js';
import { type Answer, allocated, type Core, type Pointer } from '../wasm/module.js';
import type { RunOptions } from '../wasm/run.js';
import { type Session, sessionOf } from '../wasm/session.js';
import { encodePairs, type Pair } from './pairs.js';
import type { Analysis, Durations, Interval } from './results.js';

/** Some of the system calls, wake-up delays and spans. */
export interface IntervalChoice {
  /** The exact name of a system call or a span. */
  readonly name?: string | undefined;
  /** In nanoseconds: they last at least `from`, and under `to`, as in a bin of a histogram. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
}

/** The options of `analyze()` and `timeline()`. */
export interface AnalyzeOptions extends RunOptions {
  /** How many of the longest calls, delays and spans to list: 100 by default, 100,000 at most. */
  readonly slowest?: number;
  /** Lists only the longest of these. Every other figure stays the same. */
  readonly slowestOf?: IntervalChoice | undefined;
  /** The pairs of events that make spans, in place of those that need no choosing. */
  readonly pairs?: readonly Pair[] | undefined;
}

type CheckedChoice = [name: string, from: bigint, to: bigint];

/** @internal */
export interface AnalysisBindings extends Core {
  analysisNew(trace: Pointer, slowest: number, pairs: string, ...slowestOf: CheckedChoice): Pointer;
  analysisFree(analysis: Pointer): void;
  analysisJob(analysis: Pointer, query: Pointer, companion: Pointer): Pointer;
  analysisDescribe(analysis: Pointer): Answer;
}

/** @internal */
export const MAX_SLOWEST = 100_000;

const LONGEST = 2 ** 63;

function checkedChoice(choice: IntervalChoice): CheckedChoice {
  if (typeof choice !== 'object' || choice === null) refuse('slowestOf', 'an object', choice);
  const { name = '', from = 0, to = LONGEST } = choice;
  if (typeof name !== 'string') refuse('slowestOf.name', 'a string', name);
  function edge(key: string, value: number): bigint {
    if (typeof value !== 'number' || !(value >= 0))
      refuse(`slowestOf.${key}`, 'a number from 0 up', value);
    return BigInt(Math.ceil(Math.min(value, LONGEST)));
  }
  return [name, edge('from', from), edge('to', to)];
}

/** @internal */
export function newAnalysis(session: Session, options: AnalyzeOptions): Pointer {
  const { slowest = 100, slowestOf = {}, pairs } = options;
  if (!Number.isInteger(slowest) || slowest < 0 || slowest > MAX_SLOWEST) {
    refuse('slowest', `from 0 to ${MAX_SLOWEST}`, slowest);
  }
  const core = session.core as AnalysisBindings;
  return allocated(
    core.analysisNew(session.pointer, slowest, encodePairs(pairs), ...checkedChoice(slowestOf)),
  );
}

/** @internal */
export function freeAnalysis(session: Session, analysis: Pointer): void {
  if (!session.isClosed) (session.core as AnalysisBindings).analysisFree(analysis);
}

function sortDown<T>(items: T[] | undefined, ...keys: ((item: T) => number)[]): void {
  for (const key of keys.reverse()) items?.sort((a: T, b: T): number => key(b) - key(a));
}

const count = (item: { count: number }): number => item.count;
const totalTime = (item: { durations?: Durations }): number => item.durations?.total ?? 0;

/** @internal Reads a finished analysis, and puts its lists in order. */
export function resultsOf(core: AnalysisBindings, pointer: Pointer): Analysis {
  const analysis = parseDocument<Analysis>(core.analysisDescribe(pointer));
  const { overview, syscalls, scheduling, spans, totals } = analysis;
  for (const list of [overview.events, overview.processes, overview.threads]) sortDown(list, count);
  const ranked = [syscalls, spans, ...(spans?.categories ?? [])].map(
    (part?: { slowest: Interval[] }): Interval[] | undefined => part?.slowest,
  );
  for (const list of [...ranked, scheduling?.worstDelays]) {
    sortDown(list, ({ duration }: Interval): number => duration);
  }
  sortDown(syscalls?.calls, totalTime, count);
  for (const call of syscalls?.calls ?? []) sortDown(call.errnos, count);
  sortDown(scheduling?.threads, ({ running }: { running: number }): number => running);
  sortDown(spans?.spans, totalTime);
  sortDown(spans?.categories, totalTime);
  for (const { subjects } of totals) {
    sortDown(subjects, ({ total }: { total: number }): number => total, count);
  }
  return analysis;
}

/** @internal The same pass feeds the `pd_sink` that `companion` makes. */
export async function analyzeWith(
  session: Session,
  query: Query | undefined,
  options: AnalyzeOptions,
  companion?: () => Pointer,
): Promise<Analysis> {
  const analysis = newAnalysis(session, options);
  try {
    await session.bytes(
      (core: AnalysisBindings): Pointer =>
        withQuery(
          core,
          query,
          (chosen: Pointer): Pointer => core.analysisJob(analysis, chosen, companion?.() ?? 0),
        ),
      options,
    );
    return resultsOf(session.core as AnalysisBindings, analysis);
  } finally {
    freeAnalysis(session, analysis);
  }
}

/** Counts, system calls, scheduling, spans and totals, from one pass over the recording. */
export async function analyze(
  trace: Trace,
  query?: Query,
  options: AnalyzeOptions = {},
): Promise<Analysis> {
  return analyzeWith(sessionOf(trace), query, options);
}
