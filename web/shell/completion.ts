// What the filter box offers for the word at the caret.
import { type EventSummary, filterLiteral } from 'perf-data';

export interface Suggestion {
  readonly text: string;
  readonly note: string;
}

export interface Completion {
  /** A suggestion replaces the text from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
  readonly suggestions: Suggestion[];
}

const ATTRIBUTES: Readonly<Record<string, string>> = {
  $name: "the event's name",
  $comm: "the thread's name",
  $tid: 'thread id',
  $pid: 'process id',
  $cpu: 'CPU',
  $time: 'nanoseconds on the clock',
  $period: "the sample's weight",
  $ip: 'instruction address',
  $text: "the event's text",
  $function: "the stack's innermost function",
  $binary: "that function's binary",
  $stack: 'any function of the stack',
  $provider: 'EventHeader',
  $level: 'EventHeader',
  $keyword: 'EventHeader',
  $opcode: 'EventHeader',
  $activity: 'EventHeader',
};
const MOST_SUGGESTIONS = 50;

/** A value after `name ==`, and the first word of a comparison. */
const NAME_VALUE = /(?:^|[\s(!&|])\$?name\s*(?:==|!=|~)\s*("?[^"\s]*)$/;
const SUBJECT = /(?:^|&&|\|\|)[\s(!]*([^\s"=<>~&|()!]*)$/;

function subjects(events: readonly EventSummary[]): Suggestion[] {
  const byPath = new Map<string, string>();
  for (const { name, fields } of events) {
    for (const { path, kind } of fields) {
      byPath.set(path, byPath.has(path) || events.length === 1 ? kind : `${kind}, in ${name}`);
    }
  }
  return [...byPath, ...Object.entries(ATTRIBUTES)].map(
    ([text, note]: [string, string]): Suggestion => ({ text, note }),
  );
}

/** Returns the suggestions that contain `word`, and puts those that start with it first. */
function matching(all: Suggestion[], word: string): Suggestion[] {
  const bare = (text: string): string => text.toLowerCase().replace(/^["$`]/, '');
  const place = ({ text }: Suggestion): number => bare(text).indexOf(bare(word));
  return all
    .filter(
      (one: Suggestion): boolean => place(one) >= 0 && (word[0] !== '$' || one.text[0] === '$'),
    )
    .sort((a: Suggestion, b: Suggestion): number => Math.sign(place(a)) - Math.sign(place(b)))
    .slice(0, MOST_SUGGESTIONS);
}

export function complete(
  text: string,
  caret: number,
  events: readonly EventSummary[],
): Completion | undefined {
  const before = text.slice(0, caret);
  const value = NAME_VALUE.exec(before)?.[1];
  const isInString = before.replace(/"(\\.|[^"\\])*"/g, '').includes('"');
  const word = value ?? (isInString ? undefined : SUBJECT.exec(before)?.[1]);
  if (word === undefined) return undefined;

  const named = (prefix: string): Suggestion[] =>
    events.map(
      ({ name }: EventSummary): Suggestion => ({
        text: prefix + filterLiteral(name),
        note: 'event',
      }),
    );
  const all =
    value === undefined ? [...subjects(events), ...(word ? named('$name == ') : [])] : named('');
  const suggestions = matching(all, word);
  const rest = /^[^\s=<>~&|()!]*/.exec(text.slice(caret))?.[0] ?? '';
  return suggestions.length > 0
    ? { start: caret - word.length, end: caret + rest.length, suggestions }
    : undefined;
}
