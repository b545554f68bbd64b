const GROUPED = new Intl.NumberFormat('en-US');
const THREE_DIGITS = new Intl.NumberFormat('en-US', {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});

export function formatCount(count: number | bigint): string {
  return GROUPED.format(count);
}

/** "1 event", "1,045 events". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function formatShare(part: number, whole: number): string {
  return `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;
}

/** `units` go up by thousands. */
function scaled(amount: number, units: readonly string[]): string {
  let step = 0;
  while (step < units.length - 1 && amount / 1000 ** step >= 999.5) step++;
  const number = amount / 1000 ** step;
  const isWhole = step === 0 || number >= 100;
  return `${isWhole ? formatCount(Math.round(number)) : THREE_DIGITS.format(number)} ${units[step]}`;
}

export function formatDuration(nanoseconds: number): string {
  return scaled(nanoseconds, ['ns', 'µs', 'ms', 's']);
}

export function formatSize(bytes: number): string {
  return scaled(bytes, ['B', 'kB', 'MB', 'GB', 'TB']);
}

/** A sum of periods, in the unit that the library names. */
export function formatAmount(amount: number, unit: string | undefined): string {
  if (unit === 'nanoseconds') return formatDuration(amount);
  return unit === 'bytes' ? formatSize(amount) : formatCount(amount);
}

export function formatHex(value: number | bigint): string {
  return `0x${value.toString(16)}`;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
