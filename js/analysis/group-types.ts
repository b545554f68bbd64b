import type { OneOrMore } from '../query/query.js';
import type { RunOptions } from '../wasm/run.js';

/** Each field is a path as in a filter: `call_site`, `customer.city`, `args[0]` or `$comm`. */
export interface GroupOptions<
  By extends string = string,
  Sum extends string = string,
  Stats extends string = string,
> extends RunOptions {
  /** The fields whose values make a group. With none, all the events are one group. */
  readonly by?: OneOrMore<By> | undefined;
  /** The fields to add up. The first one orders the groups; with none, the count does. */
  readonly sum?: OneOrMore<Sum> | undefined;
  /** The fields to give percentiles of. */
  readonly stats?: OneOrMore<Stats> | undefined;
  /** Also groups by time steps of this length: nanoseconds, or text such as `'100ms'`. */
  readonly every?: bigint | number | string | undefined;
  /** How many of the largest groups to give, of each time step. By default, all. */
  readonly top?: number | undefined;
  /** `false` groups by a field's value even where it has a label. */
  readonly labels?: boolean | undefined;
  /** Adds a `histogram` to each of the `stats`. */
  readonly histograms?: boolean | undefined;
}

/** A field's label, or else its value. It is `null` for the events that lack the field. */
export type GroupKey = string | number | bigint | boolean | null | Uint8Array | GroupKey[];

/** The values between two powers of two. It includes its end that is nearer to zero. */
export interface PowerBin {
  readonly from: number;
  readonly to: number;
  readonly count: number;
}

/**
 * These are bigints for a field of 64 bits. Percentiles are by nearest rank: exact up to 4,096
 * distinct values in the group, and within 1% past that.
 */
export interface GroupStats {
  readonly min: number | bigint;
  readonly p50: number | bigint;
  readonly p90: number | bigint;
  readonly p99: number | bigint;
  readonly max: number | bigint;
  readonly histogram?: PowerBin[];
}

export interface Group<
  By extends string = string,
  Sum extends string = string,
  Stats extends string = string,
> {
  readonly by: Record<By, GroupKey>;
  /** With `every`, when the step begins, as an `event.time`. Events with no time have `null`. */
  readonly time?: bigint | null;
  /** The same, in nanoseconds from the recording's first sample. */
  readonly elapsed?: bigint | null;
  readonly count: number;
  /** An exact bigint for integers, and a number for floats. `null` if no event had the field. */
  readonly sum: Record<Sum, bigint | number | null>;
  readonly stats: Record<Stats, GroupStats | null>;
  /** A filter that picks exactly this group's events from those of the query. */
  readonly where: string;
}
