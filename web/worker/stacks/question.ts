// What showing a profile and showing a comparison have in common.
import type { Query } from 'perf-data';
import type { Transform } from 'perf-data/analysis';
import type { MarkSummary } from './marks.js';

/** A transform, with the key of its function. */
export type Change = readonly [kind: Transform['kind'], key: string];

export interface Question {
  readonly query: Query | undefined;
  /** Empty for the main event. */
  readonly event: string;
  readonly changes: readonly Change[];
}

/** What the page needs of any tree. The rest it asks for, a screenful at a time. */
export interface Shown extends MarkSummary {
  readonly flame: number;
  readonly whole: number;
  readonly unit?: string | undefined;
}
