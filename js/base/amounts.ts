// Counts, durations and sizes as people read them. `Intl` is avoided, since it is slow to start.

/** Puts a comma between thousands. */
export function grouped(count: number | bigint): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** The prefixed forms of each unit, each a thousand times the one before it. */
const SCALES: ReadonlyMap<string | undefined, readonly string[]> = new Map([
  ['nanoseconds', ['ns', 'µs', 'ms', 's']],
  ['bytes', ['B', 'kB', 'MB', 'GB', 'TB']],
]);

/**
 * Writes an amount as the reports and the viewer show it. Nanoseconds and bytes are rounded to three
 * digits, as in "1.25 ms" and "340 kB". An amount in any other unit is a plain count, as in "1,045".
 */
export function formatAmount(amount: number, unit?: string): string {
  const scale = SCALES.get(unit);
  if (!scale) return grouped(Math.round(amount));
  let step = 0;
  while (step < scale.length - 1 && amount / 1000 ** step >= 999.5) step++;
  const scaled = amount / 1000 ** step;
  const isWhole = step === 0 || scaled >= 99.95;
  const digits = isWhole ? grouped(Math.round(scaled)) : scaled.toFixed(scaled < 9.995 ? 2 : 1);
  return `${digits} ${scale[step]}`;
}

/** How much a figure grew or shrank, as in "+12.5%". One that was zero is "new". */
export function formatGrowth(old: number, latest: number): string {
  if (old === latest) return '0%';
  if (old === 0) return 'new';
  const size = (100 * Math.abs(latest - old)) / old;
  return `${latest > old ? '+' : '-'}${size < 99.95 ? size.toFixed(1) : grouped(Math.round(size))}%`;
}
