import { refuse, TraceError } from '../base/error.js';
import { QUERY_LISTS } from '../wasm/constants.js';
import { allocated, type Core, type Pointer, setInput, type TraceHandle } from '../wasm/module.js';

/** One value, or any of several. An empty list matches no event. */
export type OneOrMore<T> = T | readonly T[];

/** Nanoseconds; or text such as `'+0.5'` or `'+20ms'`, which counts from the first sample. */
export type QueryTime = bigint | number | `+${string}`;

/** Which events to read, and in what order. An event must match every member that is given. */
export interface Query {
  /** `'time'`, the default, or `'file'`, which is a little quicker. */
  readonly order?: 'time' | 'file' | undefined;
  /** Event names, or globs such as `'sched:*'`. */
  readonly name?: OneOrMore<string> | undefined;
  readonly pid?: OneOrMore<number> | undefined;
  readonly tid?: OneOrMore<number> | undefined;
  readonly cpu?: OneOrMore<number> | undefined;
  /** Names or globs for the thread's name at the event's time. */
  readonly comm?: OneOrMore<string> | undefined;
  /** The earliest `event.time`. */
  readonly from?: QueryTime | undefined;
  /** The latest `event.time`, which is included. */
  readonly to?: QueryTime | undefined;
  /** A filter in the kernel's tracepoint syntax: `prev_pid == 0 && next_comm ~ "kworker*"`. */
  readonly where?: string | undefined;
  /**
   * For `json()`, `tables()` and the table exports: gives each field that has a label as that
   * text. A table of samples with stacks also gets `function`, `binary` and `stack`.
   */
  readonly labels?: boolean | undefined;
}

/** The first two read the core's input buffer. */
interface QueryBindings extends Core {
  queryNew(fileOrder: boolean): Pointer;
  querySetList(query: Pointer, key: number): void;
  querySetRange(
    query: Pointer,
    from: bigint,
    isFromRelative: boolean,
    to: bigint,
    isToRelative: boolean,
  ): void;
  queryWantLabels(query: Pointer): void;
  omitInlines(trace: Pointer): void;
  queryFree(query: Pointer): void;
}

type ListKey = keyof typeof QUERY_LISTS;

const LISTS = Object.keys(QUERY_LISTS) as ListKey[];
const MEMBERS: readonly string[] = ['order', ...LISTS, 'from', 'to', 'where', 'labels'];
const LAST_TIME = 2n ** 64n - 1n;

/** @internal */
export function refuseQuery(what: string, wanted: string, value: unknown): never {
  return refuse(what, wanted, value, 'bad-query');
}

function checkMembers(query: Query): void {
  if (typeof query !== 'object' || query === null || Array.isArray(query)) {
    refuseQuery('A query', "an object such as { name: 'sched:*' }", query);
  }
  for (const key of Object.keys(query)) {
    if (MEMBERS.includes(key)) continue;
    throw new TraceError(
      'bad-query',
      `"${key}" is not a known option. A query can have ${MEMBERS.join(', ')}.`,
    );
  }
  const { order = 'time', where = '', labels = false } = query;
  if (order !== 'time' && order !== 'file') refuseQuery('order', '"time" or "file"', order);
  if (typeof where !== 'string') refuseQuery('where', 'a string', where);
  if (typeof labels !== 'boolean') refuseQuery('labels', 'true or false', labels);
}

function encodeList(key: ListKey, given: unknown): Uint8Array {
  const items: unknown[] = Array.isArray(given) ? given : [given];
  if (key === 'name' || key === 'comm') {
    const globs = items.map((item: unknown): string =>
      typeof item === 'string' && !item.includes('\0')
        ? `${item}\0`
        : refuseQuery(key, 'a string with no NUL, or an array of them', item),
    );
    return new TextEncoder().encode(globs.join(''));
  }
  const numbers = BigInt64Array.from(items, (item: unknown): bigint =>
    Number.isSafeInteger(typeof item === 'bigint' ? Number(item) : item)
      ? BigInt(item as number)
      : refuseQuery(key, 'an integer, or an array of them', item),
  );
  return new Uint8Array(numbers.buffer);
}

/** @internal A time that the core can hold: one beyond its range is moved to the nearer end. */
export function checkedTime(what: string, time: bigint | number): bigint {
  if (typeof time !== 'bigint' && !Number.isInteger(time)) {
    refuseQuery(what, 'a whole number of nanoseconds', time);
  }
  return time < 0 ? 0n : time > LAST_TIME ? LAST_TIME : BigInt(time);
}

/** @internal Seconds, or a number with a unit; a leading `+` makes it count from the first sample. */
export function parseTime(text: string): [nanoseconds: bigint, isRelative: boolean] | undefined {
  const match = /^(\+?)(?=\.?\d)(\d*)(?:\.(\d*))?(s|ms|us|ns)?$/.exec(text);
  if (!match) return undefined;
  const [, plus, whole, fraction = '', unit = 's'] = match;
  const places = 3 * ['ns', 'us', 'ms', 's'].indexOf(unit);
  return [BigInt(whole + fraction.padEnd(places, '0').slice(0, places)), plus === '+'];
}

function encodeTime(what: string, time: QueryTime): [nanoseconds: bigint, isRelative: boolean] {
  if (typeof time !== 'string') return [checkedTime(what, time), false];
  const [nanoseconds = 0n, isRelative] = parseTime(time) ?? [];
  if (!isRelative) refuseQuery(what, "a whole number of nanoseconds, or text such as '+0.5'", time);
  return [checkedTime(what, nanoseconds), true];
}

/** @internal Makes `$function` and `$stack` leave out inlined calls. */
export function omitInlines({ core, pointer }: TraceHandle): void {
  (core as QueryBindings).omitInlines(pointer);
}

/** @internal Checks the query, and lends it to `use` as a `pd_query`, which a job copies. */
export function withQuery<T>(
  core: Core,
  query: Query | undefined = {},
  use: (queryPointer: Pointer) => T,
): T {
  checkMembers(query);
  const bindings = core as QueryBindings;
  setInput(core, new TextEncoder().encode(query.where));
  const pointer = allocated(bindings.queryNew(query.order === 'file'));
  try {
    for (const key of LISTS) {
      if (query[key] === undefined) continue;
      setInput(core, encodeList(key, query[key]));
      bindings.querySetList(pointer, QUERY_LISTS[key]);
    }
    if (query.from !== undefined || query.to !== undefined) {
      const { from = 0n, to = LAST_TIME } = query;
      bindings.querySetRange(pointer, ...encodeTime('from', from), ...encodeTime('to', to));
    }
    if (query.labels) bindings.queryWantLabels(pointer);
    return use(pointer);
  } finally {
    bindings.queryFree(pointer);
  }
}
