import { TraceError } from '../base/error.js';
import { type Query, refuseQuery, withQuery } from '../query/query.js';
import { Has } from '../wasm/constants.js';
import { type Core, type Pointer, setInput } from '../wasm/module.js';
import type { FieldLayout } from '../wasm/values.js';
import { sampleDetailNames } from './sample-details.js';

/** A query for a loop over events or tables, which can also say what it will read. */
export interface SelectingQuery extends Query {
  /**
   * The fields that the loop needs, and after a `$` any members such as `'$callchain'` or
   * `'$stack'`. The rest is not kept, and reading it throws `not-selected`. An event always has its
   * name, time, CPU, pid, tid, thread name and period.
   */
  readonly select?: readonly string[] | undefined;
}

const WHOLE_RECORD = Has.id | Has.ip | Has.callchain | Has.raw;
const ALWAYS_GIVEN = 'kind name type time wallTime cpu pid tid comm period'.split(' ');
/** These are made from the record. */
const OF_THE_RECORD = 'raw bytes text stack header commonFields labels'.split(' ');

/** The parts of an event that a member needs; `undefined` for a name that is no member. */
function partsOf(member: string): number | undefined {
  if (member === 'id') return Has.id;
  if (member === 'ip') return Has.ip;
  if (member === 'callchain') return Has.callchain;
  if (OF_THE_RECORD.includes(member)) return WHOLE_RECORD;
  return ALWAYS_GIVEN.includes(member) || isDetail(member) ? 0 : undefined;
}

const isDetail = (member: string): boolean => (sampleDetailNames as string[]).includes(member);

/** @internal `name` is what `select` should have had. */
export function notSelected(what: string, name: string): TraceError {
  return new TraceError(
    'not-selected',
    `${what} was left out by the query's select. Add ${JSON.stringify(name)} to it.`,
  );
}

/** @internal Makes each of `names` a hidden property that throws when it is read. */
export function forbid<T extends object>(
  object: T,
  names: readonly string[],
  prefix: string = '',
  selectedAs?: string,
): T {
  for (const name of names) {
    Object.defineProperty(object, name, {
      enumerable: false,
      get(): never {
        throw notSelected(prefix ? name : `The field ${name}`, prefix + (selectedAs ?? name));
      },
      set(this: object, value: unknown): void {
        const plain = { value, writable: true, enumerable: true, configurable: true };
        Object.defineProperty(this, name, plain);
      },
      configurable: true,
    });
  }
  return object;
}

/** @internal A checked `select`: a `pd_selection`. */
export class Selection {
  /** The flags of the parts that are not kept. */
  readonly leftOut: number = WHOLE_RECORD;
  /** Of fields, and after a `$` of details. */
  readonly #names = new Set<string>();

  constructor(select: unknown) {
    const isName = (item: unknown): boolean => typeof item === 'string' && !item.includes('\0');
    if (!Array.isArray(select) || ![...select].every(isName)) {
      refuseQuery('select', "an array of names, such as ['next_pid']", select);
    }
    for (const name of select as string[]) {
      const parts = name.startsWith('$') ? partsOf(name.slice(1)) : 0;
      if (parts === undefined) {
        const members = ['id', 'ip', 'callchain', ...OF_THE_RECORD].join(', $');
        throw new TraceError(
          'bad-query',
          `An event has no member ${name}. select takes $${members} and sample fields such as $addr.`,
        );
      }
      this.leftOut &= ~parts;
      if (!name.startsWith('$') || isDetail(name.slice(1))) this.#names.add(name);
    }
  }

  /** Whether events have this member. */
  gives(member: string): boolean {
    if (isDetail(member)) return this.#names.has(`$${member}`);
    // The core looks for faults unless it needs nothing of the payload.
    if (member === 'error') return this.#names.size > 0 || this.leftOut !== WHOLE_RECORD;
    return ((partsOf(member) ?? 0) & this.leftOut) === 0;
  }

  /** The selected ones of a shape's fields, or with `'$'` of its details; and the others' names. */
  divide(
    fields: readonly FieldLayout[],
    prefix: string = '',
  ): [kept: FieldLayout[], leftOut: string[]] {
    const isKept = ({ name }: FieldLayout): boolean =>
      this.#names.has(prefix + name) && (prefix !== '' || !name.startsWith('$'));
    const others = fields.filter((field: FieldLayout): boolean => !isKept(field));
    return [fields.filter(isKept), others.map(({ name }: FieldLayout): string => name)];
  }

  encode(): Uint8Array {
    return new TextEncoder().encode([...this.#names, ''].join('\0'));
  }
}

/** @internal The two halves of a selecting query. Nothing is checked until a loop starts. */
export class SelectedQuery {
  readonly #query: Query | undefined;
  readonly #select: unknown;
  #selection: Selection | undefined;

  constructor(given: SelectingQuery | undefined) {
    this.#query = given;
    if (typeof given !== 'object' || given === null || !('select' in given)) return;
    const { select, ...query } = given;
    [this.#query, this.#select] = [query, select];
  }

  get selection(): Selection | undefined {
    if (this.#select !== undefined) this.#selection ??= new Selection(this.#select);
    return this.#selection;
  }

  /** `start` calls a binding that reads the selected names from the core's input buffer. */
  startJob(core: Core, start: (query: Pointer, leftOut: number) => Pointer): Pointer {
    const { selection } = this;
    return withQuery(core, this.#query, (query: Pointer): Pointer => {
      if (selection) setInput(core, selection.encode());
      return start(query, selection?.leftOut ?? -1);
    });
  }
}
