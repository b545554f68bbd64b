import type {
  CallTree,
  PathStep,
  Profile,
  ProfileFunction,
  ProfileLine,
  TreeView,
} from 'perf-data/analysis';
import type { Failure } from '../failure.js';
import { type Code, type Flame, flameOfTree, ROOT, type Weight } from './flame.js';
import { functionAt, keyOf, nodeAtPath } from './paths.js';

/** The heaviest of a list that may be too long to hand to the page. */
export interface Heaviest<Row> {
  readonly rows: Row[];
  readonly count: number;
}

export interface Call {
  readonly name: string;
  readonly code: Code;
  readonly weight: number;
}

/** The weights of one function in all stacks, whatever the zoom. */
export interface Subject {
  readonly code: Code;
  readonly total: number;
  readonly self: number;
}

export type View = TreeView & { readonly event: string; readonly weight: Weight };

const MOST_ROWS = 1000;
const LEAST_CALL_PERCENT = 0.01;
const NO_NODES = { minPercent: 101 } as const;
const SUPERSEDED: Failure = { code: 'aborted', message: 'A newer question was asked.' };

/** Keeps, in their order, the rows that are among the largest by any of the measures. */
export function heaviest<Row>(rows: Row[], ...measures: ((row: Row) => number)[]): Heaviest<Row> {
  const kept = new Set(
    measures.flatMap((measure: (row: Row) => number): Row[] =>
      rows.toSorted((a: Row, b: Row): number => measure(b) - measure(a)).slice(0, MOST_ROWS),
    ),
  );
  return { rows: rows.filter((row: Row): boolean => kept.has(row)), count: rows.length };
}

/** Answers for the tables below the graph. Each is another view of the profile's stacks. */
export class Tables {
  readonly #profile: Profile;
  readonly #view: View;
  readonly #flame: Flame;
  /** The keys of the functions that the search found. */
  readonly #found: ReadonlySet<string> | undefined;
  readonly #turns = new Map<string, number>();

  constructor(profile: Profile, view: View, flame: Flame, found: readonly Code[] | undefined) {
    this.#profile = profile;
    this.#view = view;
    this.#flame = flame;
    this.#found = found && new Set(found.map(keyOf));
  }

  /** A view of a large profile keeps the worker busy, so it waits until the user stops zooming. */
  async #pause(question: string): Promise<void> {
    const turn = (this.#turns.get(question) ?? 0) + 1;
    const milliseconds = Math.min(this.#flame.end(ROOT) / 2000, 600);
    this.#turns.set(question, turn);
    await new Promise((resolve: (value: unknown) => void): unknown =>
      setTimeout(resolve, milliseconds),
    );
    if (this.#turns.get(question) !== turn) throw SUPERSEDED;
  }

  #weightsOf(code: Code): { self: number; total: number } {
    const { selfSamples, selfPeriod, totalSamples, totalPeriod } = code as ProfileFunction;
    return this.#view.weight === 'samples'
      ? { self: selfSamples, total: totalSamples }
      : { self: selfPeriod, total: totalPeriod };
  }

  /** The functions of the stacks that pass through the zoomed box, whose weight is `whole`. */
  async functions(zoom: string): Promise<Heaviest<Subject> & { whole: number; within?: string }> {
    const flame = this.#flame;
    const zoomed = nodeAtPath(flame, zoom);
    let { functions } = flame;
    if (zoomed !== ROOT) {
      await this.#pause('functions');
      const path = flame.lineage(zoomed).map((node: number): PathStep => {
        return { ...(flame.function(node) as Code), isInline: flame.isInline(node) };
      });
      ({ functions } = this.#profile.tree({ ...this.#view, ...NO_NODES, path }) as CallTree);
    }
    const rows = functions
      .filter((code: Code): boolean => !code.isThread && (this.#found?.has(keyOf(code)) ?? true))
      .map((code: Code): Subject => ({ code, ...this.#weightsOf(code) }));
    return {
      ...heaviest(
        rows,
        ({ self }: Subject): number => self,
        ({ total }: Subject): number => total,
      ),
      whole: flame.weights.total(zoomed),
      ...(zoomed !== ROOT && { within: flame.name(zoomed) }),
    };
  }

  #subject(key: string): Subject | undefined {
    const code = functionAt(this.#flame.functions, key);
    return code && { code, ...this.#weightsOf(code) };
  }

  async calls(key: string): Promise<(Subject & Record<'callers' | 'callees', Call[]>) | undefined> {
    const subject = this.#subject(key);
    if (!subject) return undefined;
    const view = { ...this.#view, byThread: false, top: 0, minPercent: LEAST_CALL_PERCENT };
    const callsOf = async (side: 'callers' | 'callees'): Promise<Call[]> => {
      await this.#pause('calls');
      const flame = flameOfTree(this.#profile[side](subject.code, view) as CallTree, view.weight);
      const call = (node: number): Call => ({
        name: flame.name(node),
        code: flame.function(node) as Code,
        weight: flame.weights.total(node),
      });
      return flame.end(ROOT) > 0 ? flame.children(0, true).slice(0, MOST_ROWS).map(call) : [];
    };
    return { ...subject, callers: await callsOf('callers'), callees: await callsOf('callees') };
  }

  async lines(key: string): Promise<(Subject & { lines: ProfileLine[] }) | undefined> {
    const subject = this.#subject(key);
    if (!subject) return undefined;
    await this.#pause('lines');
    const view = { ...this.#view, ...NO_NODES, top: 0, linesOf: subject.code };
    return { ...subject, lines: (this.#profile.tree(view) as CallTree).lines };
  }
}
