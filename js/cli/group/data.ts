// Groups as JSON and CSV.
import type { GroupSummary, Question } from '../../analysis/group.js';
import type { Group, GroupKey } from '../../analysis/group-types.js';
import { hexPairs } from '../../base/hex.js';
import { decodeText } from '../../wasm/document.js';
import { type Answer, answered, type Core, setInput } from '../../wasm/module.js';
import { inertJson } from '../text.js';

export type Pieces = AsyncIterable<[groups: Group[], summary: GroupSummary]>;

export const STATS = ['min', 'p50', 'p90', 'p99', 'max'] as const;

interface CsvBindings extends Core {
  csvText(): Answer;
}

/** Pointers and bytes become text, as in `perf-data json`. */
function shown(key: GroupKey, isHex: boolean): GroupKey {
  if (Array.isArray(key)) return key.map((item: GroupKey): GroupKey => shown(item, isHex));
  if (key instanceof Uint8Array) return hexPairs(key);
  const isNatural = (typeof key === 'bigint' || Number.isInteger(key)) && (key as number) >= 0;
  return isHex && isNatural ? `0x${(key as number).toString(16).toUpperCase()}` : key;
}

export function keysOf({ by }: Group, question: Question, summary: GroupSummary): GroupKey[] {
  return question.by.map(
    (path: string, i: number): GroupKey => shown(by[path], summary.by[i].isHex),
  );
}

/** Integers have all of their digits, and no quotes. */
function json(value: unknown): string {
  if (typeof value === 'string') {
    return /^[ -~]*$/.test(value) ? JSON.stringify(value) : inertJson(value).trimEnd();
  }
  if (typeof value === 'number' && !Number.isFinite(value)) return `"${value}"`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(json)}]`;
  return jsonObject(Object.keys(value), Object.values(value));
}

function jsonObject(names: readonly string[], values: readonly unknown[]): string {
  return `{${names.map((name: string, i: number): string => `${json(name)}:${json(values[i])}`)}}`;
}

export async function* jsonOf(
  pieces: Pieces,
  question: Question,
  histograms: number,
): AsyncGenerator<string> {
  let given = 0;
  for await (const [groups, summary] of pieces) {
    let text = '';
    for (const group of groups) {
      const { time, elapsed, count, sum, stats } = group;
      for (const each of histograms && given >= histograms ? Object.values(stats) : []) {
        if (each) Reflect.deleteProperty(each, 'histogram');
      }
      const by = jsonObject(question.by, keysOf(group, question, summary));
      const step = question.every ? `"time":${time},"elapsed":${elapsed},` : '';
      text += `${given++ ? ',' : '['}\n{"by":${by},${step}"count":${count},"sum":${json(sum)},"stats":${json(stats)}}`;
    }
    yield text;
  }
  yield given ? '\n]\n' : '[]\n';
}

export async function* csvOf(
  pieces: Pieces,
  question: Question,
  core: Core,
): AsyncGenerator<string> {
  const encoder = new TextEncoder();
  const cell = (value: GroupKey | undefined): string => {
    if (typeof value !== 'string' && !Array.isArray(value)) return String(value ?? '');
    setInput(core, encoder.encode(typeof value === 'string' ? value : json(value)));
    return decodeText(answered((core as CsvBindings).csvText()));
  };
  const line = (values: (GroupKey | undefined)[]): string => `${values.map(cell)}\n`;
  let heading = line([
    ...(question.every ? ['time', 'elapsed'] : []),
    ...question.by,
    'count',
    ...question.sum.map((path: string): string => `sum(${path})`),
    ...question.stats.flatMap((path: string): string[] =>
      STATS.map((name: string): string => `${name}(${path})`),
    ),
  ]);
  for await (const [groups, summary] of pieces) {
    const lines = groups.map((group: Group): string =>
      line([
        ...(question.every ? [group.time, group.elapsed] : []),
        ...keysOf(group, question, summary),
        group.count,
        ...question.sum.map((path: string): GroupKey => group.sum[path]),
        ...question.stats.flatMap((path: string): (GroupKey | undefined)[] =>
          STATS.map(
            (name: (typeof STATS)[number]): GroupKey | undefined => group.stats[path]?.[name],
          ),
        ),
      ]),
    );
    yield heading + lines.join('');
    heading = '';
  }
}
