import { type FieldSummary, type FilterValue, filterLiteral } from 'perf-data';

/** Whether the numbers at a path are written in hex by every event that has it. */
export function isHexPath(path: string, fields: readonly FieldSummary[]): boolean {
  const whole = path.replace(/\[\d+\]/g, '');
  const named = fields.filter((field: FieldSummary): boolean => field.path === whole);
  if (named.length === 0) return ['$ip', '$keyword'].includes(path);
  return named.every(({ isHex }: FieldSummary): boolean => isHex);
}

/** A value that has come without its event, written as the event's own cell would be. */
export function formatValue(value: FilterValue, isHex: boolean): string {
  if (value instanceof Uint8Array) return filterLiteral(value).slice(1, -1);
  const isNatural = (typeof value === 'bigint' || Number.isInteger(value)) && Number(value) >= 0;
  return isHex && isNatural ? `0x${(value as bigint).toString(16).toUpperCase()}` : String(value);
}
