import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { navigate } from '../../state/address.js';
import { Button } from '../../widgets/button.js';
import { setShown, shownAmong } from './layout.js';
import type { Source } from './sources.js';

/** A button that opens a list of the columns, each with a box to tick. */
export function ColumnChooser(props: {
  sources: readonly Source[];
  isChanged: boolean;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const shown = shownAmong(props.sources);
  function option(source: Source): JSX.Element {
    const isShown = shown.includes(source);
    return (
      <label key={source.path} class="tick">
        <input
          type="checkbox"
          checked={isShown}
          disabled={isShown && shown.length === 1}
          onChange={(): void => setShown(source, !isShown)}
        />
        <span class="one-line">{source.title}</span>
      </label>
    );
  }
  /** The bars above the button come and go, so its place is only known when it is pressed. */
  function place({ currentTarget }: MouseEvent): void {
    const { bottom, right } = (currentTarget as HTMLElement).getBoundingClientRect();
    const { style } = document.getElementById('columns') as HTMLElement;
    style.inset = `${bottom + 4}px ${innerWidth - right}px auto auto`;
    style.maxHeight = `${innerHeight - bottom - 16}px`;
  }
  return (
    <>
      <Button popovertarget="columns" onClick={place}>
        Columns
      </Button>
      <dialog
        id="columns"
        class="popup column-chooser"
        popover="auto"
        aria-label="Columns"
        onToggle={({ newState }: ToggleEvent): void => setOpen(newState === 'open')}
      >
        {isOpen && props.sources.map(option)}
        <Button disabled={!props.isChanged} onClick={(): void => navigate({ columns: '' })}>
          Reset columns and widths
        </Button>
      </dialog>
    </>
  );
}
