import type { EventSummary } from 'perf-data';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Recording } from '../state/recording.js';
import { applyLine } from '../state/search.js';
import { formatLine, parseLine } from '../text/filter-line.js';
import { visible } from '../text/names.js';
import { handleKey, type KeyMap } from '../widgets/keys.js';
import type { Failure } from '../worker/failure.js';
import { complete, pathAt, type Suggestion } from './completion.js';
import { focusView } from './focus.js';
import { useTexts } from './use-texts.js';

interface Props {
  recording: Recording;
  /** The chosen event's name, or nothing. */
  event: string;
  /** The filter and the search that apply. */
  line: string;
  /** What is in the box, which is `line` unless the user has typed since. */
  text: string;
  onText(text: string): void;
  /** The events whose names and fields are offered. */
  events: readonly EventSummary[];
  /** What is wrong with the filter. */
  failure: Failure | undefined;
}

/** Takes a filter in the library's language, or a text to search for. Enter applies it, and Escape takes it back. */
export function FilterBox(props: Props): JSX.Element {
  const { recording, event, line, text, onText, events, failure } = props;
  const element = useRef<HTMLInputElement>(null);
  // Suggestions are offered only while there is a caret to offer them for.
  const [caret, setCaret] = useState<number>();
  const texts = useTexts(
    recording,
    event,
    caret === undefined ? caret : pathAt(text, caret, events),
  );
  const completion = caret === undefined ? caret : complete(text, caret, events, texts);
  const [active, setActive] = useState(-1);
  const input = (): HTMLInputElement => element.current as HTMLInputElement;
  const suggestions = completion?.suggestions ?? [];
  const typed = parseLine(text);
  const isApplied = formatLine(typed) === line.trim();
  const close = (): void => setCaret(undefined);

  useLayoutEffect((): void => {
    if (!failure) return;
    input().focus();
    if (failure.offset !== undefined) input().setSelectionRange(failure.offset, failure.offset);
  }, [failure]);
  useLayoutEffect((): void => {
    document.getElementById(`suggestion-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [active]);

  function offer(): void {
    setCaret(input().selectionStart ?? 0);
    setActive(-1);
  }
  function onInput(): void {
    onText(input().value);
    if (input().value === '') apply();
    else offer();
  }
  function apply(): void {
    close();
    applyLine(parseLine(input().value));
  }
  function enter(): void {
    apply();
    // Applying the same invalid filter again gives no new failure to bring the focus back, so the
    // focus stays here.
    if (!(failure && isApplied)) focusView();
  }
  function leave(): void {
    onText(line);
    focusView();
  }
  function accept(suggestion: Suggestion): void {
    const { start = 0, end = 0 } = completion ?? {};
    input().setRangeText(`${suggestion.text} `, start, end, 'end');
    onText(input().value);
    close();
  }
  function keys(event: KeyboardEvent): KeyMap {
    if (!completion) return { Enter: enter, ArrowDown: offer, Escape: leave };
    const { length } = suggestions;
    return {
      ArrowDown: (): void => setActive((active + 1) % length),
      ArrowUp: (): void => setActive((active > 0 ? active : length) - 1),
      Enter: (): void => (active in suggestions ? accept(suggestions[active]) : enter()),
      Tab: event.shiftKey ? undefined : (): void => accept(suggestions[Math.max(active, 0)]),
      Escape: close,
    };
  }

  function option(suggestion: Suggestion, index: number): JSX.Element {
    return (
      <div
        key={suggestion.text}
        id={`suggestion-${index}`}
        role="option"
        aria-selected={index === active}
        onClick={(): void => accept(suggestion)}
      >
        <code>{visible(suggestion.text)}</code>
        <span class="muted">{visible(suggestion.note)}</span>
      </div>
    );
  }
  return (
    <div class="filter-box">
      <input
        ref={element}
        id="filter"
        class="field"
        type="text"
        value={text}
        role="combobox"
        aria-label="Filter"
        aria-autocomplete="list"
        aria-expanded={completion !== undefined}
        aria-controls="suggestions"
        aria-activedescendant={completion && active >= 0 ? `suggestion-${active}` : undefined}
        aria-invalid={failure !== undefined}
        aria-describedby={isApplied ? failure && 'filter-error' : 'unapplied'}
        placeholder={'A word to find, or a filter such as  $comm ~ "kworker*" && $cpu == 0'}
        autocomplete="off"
        spellcheck={false}
        onInput={onInput}
        onClick={offer}
        onBlur={close}
        onKeyDown={(event: KeyboardEvent): void => handleKey(event, keys(event))}
      />
      {!isApplied && <span id="unapplied">Enter to {typed.find ? 'search' : 'apply'}</span>}
      <div
        id="suggestions"
        class="popup"
        role="listbox"
        aria-label="Suggestions"
        hidden={!completion}
        onMouseDown={(event: MouseEvent): void => event.preventDefault()}
      >
        {suggestions.map(option)}
      </div>
    </div>
  );
}
