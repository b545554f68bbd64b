import type { EventSummary } from 'perf-data';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { navigate } from '../state/address.js';
import { visible } from '../text/names.js';
import { handleKey, type KeyMap } from '../widgets/keys.js';
import type { Failure } from '../worker/failure.js';
import { type Completion, complete, type Suggestion } from './completion.js';

interface Props {
  where: string;
  /** Those whose names and fields are offered. */
  events: readonly EventSummary[];
  /** What is wrong with `where`. */
  failure: Failure | undefined;
}

/** Takes a filter in the library's language. Enter applies it. */
export function FilterBox({ where, events, failure }: Props): JSX.Element {
  const element = useRef<HTMLInputElement>(null);
  const [completion, setCompletion] = useState<Completion>();
  const [active, setActive] = useState(-1);
  const input = (): HTMLInputElement => element.current as HTMLInputElement;
  const suggestions = completion?.suggestions ?? [];
  const close = (): void => setCompletion(undefined);

  useLayoutEffect((): void => {
    input().value = where;
  }, [where]);
  useLayoutEffect((): void => {
    if (failure?.offset !== undefined) input().setSelectionRange(failure.offset, failure.offset);
  }, [failure]);
  useLayoutEffect((): void => {
    document.getElementById(`suggestion-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [active]);

  function offer(): void {
    setCompletion(complete(input().value, input().selectionStart ?? 0, events));
    setActive(-1);
  }
  function onInput(): void {
    if (input().value === '') apply();
    else offer();
  }
  function apply(): void {
    close();
    navigate({ where: input().value.trim() });
  }
  function accept({ text }: Suggestion): void {
    input().setRangeText(`${text} `, completion?.start ?? 0, completion?.end ?? 0, 'end');
    close();
  }
  function keys(event: KeyboardEvent): KeyMap {
    if (!completion) return { Enter: apply, ArrowDown: offer };
    const { length } = suggestions;
    return {
      ArrowDown: (): void => setActive((active + 1) % length),
      ArrowUp: (): void => setActive((active > 0 ? active : length) - 1),
      Enter: (): void => (active < 0 ? apply() : accept(suggestions[active])),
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
        role="combobox"
        aria-label="Filter"
        aria-autocomplete="list"
        aria-expanded={completion !== undefined}
        aria-controls="suggestions"
        aria-activedescendant={completion && active >= 0 ? `suggestion-${active}` : undefined}
        aria-invalid={failure !== undefined}
        aria-describedby={failure && 'filter-error'}
        placeholder={'Filter, such as  $comm ~ "kworker*" && $cpu == 0'}
        autocomplete="off"
        spellcheck={false}
        onInput={onInput}
        onClick={offer}
        onBlur={close}
        onKeyDown={(event: KeyboardEvent): void => handleKey(event, keys(event))}
      />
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
