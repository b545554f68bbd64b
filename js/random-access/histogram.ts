/** The values from `from` up to but not including `to`. */
export interface HistogramBin {
  readonly from: number | bigint;
  readonly to: number | bigint;
  readonly count: number;
}

/** The values that have one label. */
export interface LabelCount {
  readonly label: string;
  /** Their number; `undefined` if they have several, or are not numbers. */
  readonly value: number | bigint | undefined;
  readonly count: number;
}

/** Its bounds are exact, and are bigints where the field has 64 bits. */
export interface Histogram {
  /** The number of values. Each element of an array counts, and NaN and infinities do not. */
  readonly count: number;
  /** Both are `undefined` when there is no value. */
  readonly min: number | bigint | undefined;
  readonly max: number | bigint | undefined;
  /** In rising order, with no gaps. */
  readonly bins: readonly HistogramBin[];
  /** Only for a field that has labels: the commonest first, and no more than the `bins` option. */
  readonly labels?: readonly LabelCount[];
  /** The number of different labels, listed or not. */
  readonly labelCount?: number;
}

/** @internal What core/index/histogram.c writes. */
export interface HistogramDocument {
  readonly count: number;
  readonly isBigInt: boolean;
  readonly min?: string;
  readonly max?: string;
  /** The number of the first bin. */
  readonly first?: string;
  readonly width?: string;
  readonly counts?: readonly number[];
  readonly labels?: readonly LabelDocument[];
  readonly labelCount?: number;
}

interface LabelDocument {
  readonly label: string;
  readonly value?: string;
  readonly count: number;
}

function octaveStart(bin: bigint): bigint {
  return bin > 0n ? 1n << (bin - 1n) : bin < 0n ? -(1n << (-bin - 1n)) : 0n;
}

/** @internal */
export function histogramFrom(document: HistogramDocument, logarithmic: boolean): Histogram {
  const { count, isBigInt, min, max, first = '0', width = '1', counts = [] } = document;
  const typed = isBigInt ? BigInt : Number;
  const edge = (offset: number): number | bigint => {
    const bin = BigInt(first) + BigInt(offset);
    if (logarithmic) return typed(octaveStart(bin));
    return isBigInt ? bin * BigInt(width) : Number(bin) * Number(width);
  };
  const labels = document.labels?.map(
    (row: LabelDocument): LabelCount => ({
      label: row.label,
      value: row.value === undefined ? undefined : typed(row.value),
      count: row.count,
    }),
  );
  return {
    ...(labels && { labels, labelCount: document.labelCount as number }),
    count,
    min: min === undefined ? undefined : typed(min),
    max: max === undefined ? undefined : typed(max),
    bins: counts.map(
      (inBin: number, at: number): HistogramBin => ({
        from: edge(at),
        to: edge(at + 1),
        count: inBin,
      }),
    ),
  };
}
