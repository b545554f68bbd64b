// What the filter box offers for the word at the caret.
import { type EventSummary, type FieldSummary, filterLiteral } from 'perf-data';
import { exactly } from '../state/filter.js';
import { parseLine } from '../text/filter-line.js';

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

/** The attributes whose texts are worth listing. */
const LISTED = /^\$(name|comm|function|binary|provider|stack(\[\d+\])?)$/;

/** A path with the start of its value, and the first word of a comparison. */
const VALUE = /(?:^|[\s(!&|])((?:[\w#$.[\]]|`[^`]*`)+)\s*(?:==|!=|~)\s*("[^"]*|[^"\s]*)$/;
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

function hasTexts(path: string, events: readonly EventSummary[]): boolean {
  const isText = (field: FieldSummary): boolean =>
    field.path === path && (field.hasLabels || field.kind === 'text');
  return (
    LISTED.test(path) || events.some(({ fields }: EventSummary): boolean => fields.some(isText))
  );
}

/** The path whose value is being typed at the caret, if that value can be a text. */
export function pathAt(
  text: string,
  caret: number,
  events: readonly EventSummary[],
): string | undefined {
  const [, path, value] = VALUE.exec(text.slice(0, caret)) ?? [];
  return path && !/^[\d-]/.test(value) && hasTexts(path, events) ? path : undefined;
}

/** `texts` are those that the path at the caret has. */
export function complete(
  text: string,
  caret: number,
  events: readonly EventSummary[],
  texts: readonly string[],
): Completion | undefined {
  const [before, after] = [text.slice(0, caret), text.slice(caret)];
  const value = VALUE.exec(before)?.[2];
  const isInString = before.replace(/"(\\.|[^"\\])*"/g, '').includes('"');
  const word = value ?? (isInString ? undefined : SUBJECT.exec(before)?.[1]);
  if (word === undefined) return undefined;

  const ofText = (one: string): Suggestion => ({ text: filterLiteral(one), note: '' });
  const ofEvent = ({ name }: EventSummary): Suggestion => ({
    text: `$name == ${filterLiteral(name)}`,
    note: 'event',
  });
  const all =
    value === undefined
      ? [...subjects(events), ...(word ? events.map(ofEvent) : [])]
      : texts.map(ofText);
  const suggestions = matching(all, word);
  if (value === undefined && word && parseLine(text).find === word) {
    const note = 'keep only the events whose text has this';
    suggestions.push({ text: `$text ~ ${filterLiteral(`*${exactly(word)}*`)}`, note });
  }
  const rest = /^[^\s=<>~&|()!]*/.exec(after)?.[0] ?? '';
  return suggestions.length > 0
    ? { start: caret - word.length, end: caret + rest.length, suggestions }
    : undefined;
}
