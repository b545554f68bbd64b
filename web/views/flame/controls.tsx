// The controls that a profile and a comparison both have.
import type { ComponentChildren, JSX } from 'preact';
import { type Address, adjust, navigate } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { counted, formatShare } from '../../text/numbers.js';
import { Button } from '../../widgets/button.js';
import type { Option } from '../../widgets/choice.js';
import { SearchBox } from '../../widgets/search-box.js';
import { Select } from '../../widgets/select.js';
import { nameInKey } from '../../worker/stacks/paths.js';
import type { Change, Shown } from '../../worker/stacks/question.js';
import { ACTIONS, type Action, actionOf, changesOf, setChanges, transform } from './choices.js';

export const SHAPES: readonly Option<Address['shape']>[] = [
  { value: 'graph', title: 'Graph' },
  { value: 'tree', title: 'Call tree' },
  { value: 'chart', title: 'Time order' },
];
const ORDERS: readonly Option<Address['boxes']>[] = [
  { value: 'by-name', title: 'By name' },
  { value: 'heaviest', title: 'Heaviest first' },
];
const SEARCH_FAULTS = {
  invalid: 'It is not a valid regular expression, so it was taken as plain text.',
  slow: 'As a regular expression it takes too long, so it was taken as plain text.',
};

export function BoxOrder({ address }: { address: Address }): JSX.Element {
  const onChange = (boxes: Address['boxes']): void => navigate({ boxes });
  return (
    <Select label="Order of boxes" options={ORDERS} value={address.boxes} onChange={onChange} />
  );
}

export function Search({ address }: { address: Address }): JSX.Element {
  const onChange = (search: string): void => adjust('search', { search, function: '' });
  return <SearchBox label="Find a function" value={address.search} onChange={onChange} />;
}

export function Chip(props: { children: string; onRemove(): void }): JSX.Element {
  const text = visible(props.children);
  return (
    <Button
      class="button chip"
      aria-label={`Undo: ${text}`}
      title={`Undo: ${text}`}
      onClick={props.onRemove}
    >
      <span class="one-line">{text}</span> ×
    </Button>
  );
}

interface NotesProps {
  address: Address;
  shown: Shown | undefined;
  /** What the weight of the marked functions is a share of. Without it, no share is given. */
  whole?: string;
  children?: ComponentChildren;
}

/** The line below the toolbar: the transforms in their order, and what the search has found. */
export function Notes({ address, shown, whole, children }: NotesProps): JSX.Element {
  const changes = changesOf(address);
  const chip = ([kind, key]: Change, index: number): JSX.Element => (
    <Chip key={index} onRemove={(): void => setChanges(changes.toSpliced(index, 1))}>
      {`${actionOf(kind)?.title} ${nameInKey(key)}`}
    </Chip>
  );
  const { marked, searchFault } = shown ?? {};
  const share =
    shown && marked && whole ? `, in ${formatShare(marked.weight, shown.whole)} of ${whole}` : '';
  return (
    <div class="flame-notes">
      {changes.map(chip)}
      {children}
      {searchFault && <span id="search-fault">{SEARCH_FAULTS[searchFault]}</span>}
      <output class="end">{marked && counted(marked.count, 'function') + share}</output>
    </div>
  );
}

export function Actions({ subject }: { subject: string | undefined }): JSX.Element {
  const button = ({ kind, title, key, about }: Action): JSX.Element => (
    <Button
      key={kind}
      disabled={!subject}
      title={`${about} (${key.toUpperCase()})`}
      onClick={(): void => transform(kind, subject ?? '')}
    >
      {title}
    </Button>
  );
  return (
    <fieldset class="function-actions end" aria-label="Change the selected function">
      {ACTIONS.map(button)}
    </fieldset>
  );
}
