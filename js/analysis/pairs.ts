import { refuse } from '../base/error.js';

/** Two events that mark the start and the end of a span. */
export interface Pair {
  /** The events' whole names. A `*` in both stands for the same text in both. */
  readonly start: string;
  readonly end: string;
  /**
   * The fields in which the two must agree, named as in a filter. `'a=b'` is `a` of the start and
   * `b` of the end. By default `['$tid']`.
   */
  readonly on?: readonly string[] | undefined;
  /** A field of the start. Each of its labels gets a name of its own. */
  readonly by?: string | undefined;
}

/** @internal What `pd_analysis_choose_pairs()` takes. */
export function encodePairs(pairs: readonly Pair[] = []): string {
  if (!Array.isArray(pairs)) refuse('pairs', 'an array', pairs);
  const checked = (member: string, text: unknown, pattern: RegExp, wanted: string): string =>
    typeof text === 'string' && pattern.test(text)
      ? text
      : refuse(`A pair's ${member}`, wanted, text);
  const event = (member: string, name: unknown): string =>
    checked(member, name, /^(?=.)[^\0*]*\*?[^\0*]*$/, "an event's name, with at most one *");
  const key = (field: unknown): string =>
    checked('on', field, /^[^\0,=]+(=[^\0,=]+)?$/, 'a list of fields').replace(/\s/g, '');
  return pairs
    .map((pair: Pair): string => {
      const { start, end, on = ['$tid'], by = '' } = pair ?? {};
      if (!Array.isArray(on)) refuse("A pair's on", 'an array of fields', on);
      const texts = [event('start', start), event('end', end), on.map(key).join()];
      return `${texts.join('\0')}\0${checked('by', by, /^[^\0]*$/, 'a field')}\0`;
    })
    .join('');
}
