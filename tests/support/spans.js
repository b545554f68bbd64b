// Spans as the library gives them, and the lines of perf's text from which tests work them out.
import assert from 'node:assert/strict';
import { analyze } from 'perf-data/analysis';
import { fixtureText } from './paths.js';

/** The lines of `perf script --ns -F comm,tid,cpu,time,event,trace`. */
export function scriptLines(name) {
  const lines = fixtureText(`analysis/${name}.script.txt.gz`).matchAll(
    / (-?\d+) \[(\d+)\] +(\d+)\.(\d+): +(\S+?):? (.*)$/gm,
  );
  return Array.from(lines, ([, tid, cpu, seconds, fraction, event, text]) => {
    return { tid: Number(tid), cpu: Number(cpu), time: Number(seconds + fraction), event, text };
  });
}

/** The result's `spans`, with `all` of them as `{ category, name, start, end, tid, cpu }`. */
export async function spansOf(trace, query, pairs) {
  const { spans } = await analyze(trace, query, { slowest: 100_000, pairs });
  if (!spans) return undefined;
  const all = spans.slowest.map(({ category, name, start, duration, thread, cpu }) => {
    const end = Number(start) + duration;
    return { category, name, start: Number(start), end, tid: thread?.tid, cpu };
  });
  const unfinished = spans.spans.reduce((sum, summary) => sum + summary.unfinished, 0);
  return { ...spans, all: all.sort((a, b) => a.start - b.start), unfinished };
}

/** Compares two lists of spans by the members that the expected ones have, in any order. */
export function assertSameSpans(actual, expected) {
  assert.notEqual(expected.length, 0);
  const keys = Object.keys(expected[0]);
  const rows = (spans) => spans.map((span) => keys.map((key) => span[key]).join(' | ')).sort();
  assert.deepEqual(rows(actual), rows(expected));
}

/** Pairs each line that `isEnd` with the latest open one that `isStart` and has its key. */
export function pairUp(lines, isStart, isEnd, keyOf) {
  const open = new Map();
  return lines.flatMap((line) => {
    if (!isStart(line) && !isEnd(line)) return [];
    const key = keyOf(line);
    const start = isEnd(line) && open.get(key)?.pop();
    if (isStart(line)) open.set(key, [...(open.get(key) ?? []), line]);
    return start ? [[start, line]] : [];
  });
}
