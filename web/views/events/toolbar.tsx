import type { FieldSummary } from 'perf-data';
import type { ComponentChildren, JSX } from 'preact';
import { type Address, navigate } from '../../state/address.js';
import { Button } from '../../widgets/button.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { Select } from '../../widgets/select.js';
import { addPath, isGrouped, pathsIn, removePath, setStep } from './grouping.js';
import { ATTRIBUTE_TITLES, titleOf } from './sources.js';

/** What there is to group by. */
export interface Offers {
  /** Those of the chosen event, or else of every event. */
  fields: readonly FieldSummary[];
  /** The time steps to offer. */
  steps: readonly string[];
}

interface Props extends Offers {
  address: Address;
  /** The controls of the list or of the groups. */
  children?: ComponentChildren;
}

const VALUES: readonly Option<Address['values']>[] = [
  { value: 'labels', title: 'Labels' },
  { value: 'numbers', title: 'Numbers' },
];
/** No path begins like this. */
const STEP = 'every ';

function optionsOf(paths: Iterable<string>, chosen: readonly string[]): Option<string>[] {
  return [...new Set(paths)]
    .filter((path: string): boolean => !chosen.includes(path))
    .map((path: string): Option<string> => ({ value: path, title: titleOf(path) }));
}

function Chip({ title, onRemove }: { title: string; onRemove(): void }): JSX.Element {
  return (
    <Button class="button chip one-line" title={`Remove ${title}`} onClick={onRemove}>
      {title} ×
    </Button>
  );
}

function chipsOf(key: 'group' | 'measure', paths: readonly string[]): JSX.Element[] {
  return paths.map(
    (path: string): JSX.Element => (
      <Chip key={path} title={titleOf(path)} onRemove={(): void => removePath(key, path)} />
    ),
  );
}

/** A key would choose an option of a closed list at once, so it opens the list instead. */
function openList(event: KeyboardEvent): void {
  const { target, key, ctrlKey, metaKey, altKey } = event;
  const chooses = /^(\S|Arrow\w+|Page\w+|End)$/.test(key) && !ctrlKey && !metaKey && !altKey;
  if (!(target instanceof HTMLSelectElement && chooses && target.showPicker)) return;
  event.preventDefault();
  target.showPicker();
}

/** Chooses how the events are grouped, and whether values show as labels. */
export function Toolbar({ address, fields, steps, children }: Props): JSX.Element {
  const [keys, measures] = [address.group, address.measure].map(pathsIn);
  const hasGroups = isGrouped(address);
  const pathOf = ({ path }: FieldSummary): string => path;
  const numbers = fields.filter(({ kind }: FieldSummary): boolean => kind === 'number');
  const keyOptions = [
    { value: '', title: hasGroups ? 'And by…' : 'Group by…' },
    ...optionsOf([...ATTRIBUTE_TITLES.keys(), ...fields.map(pathOf)], keys),
    ...steps.map(
      (step: string): Option<string> => ({ value: STEP + step, title: `Time, every ${step}` }),
    ),
  ];
  const measureOptions = [
    { value: '', title: 'Sum and percentiles of…' },
    ...optionsOf(['$period', ...numbers.map(pathOf)], measures),
  ];
  function addKey(value: string): void {
    if (value.startsWith(STEP)) setStep(value.slice(STEP.length));
    else addPath('group', value);
  }
  return (
    <div class="toolbar events-toolbar" onKeyDown={openList}>
      {hasGroups && <span class="muted">By</span>}
      {address.every && (
        <Chip title={`Every ${address.every}`} onRemove={(): void => setStep('')} />
      )}
      {chipsOf('group', keys)}
      <Select label="Group by" options={keyOptions} value="" onChange={addKey} />
      {hasGroups && measures.length > 0 && <span class="muted">measuring</span>}
      {hasGroups && chipsOf('measure', measures)}
      {hasGroups && (
        <Select
          label="Sum and percentiles of"
          options={measureOptions}
          value=""
          onChange={(path: string): void => addPath('measure', path)}
        />
      )}
      <span class="end" />
      {children}
      {fields.some(({ hasLabels }: FieldSummary): boolean => hasLabels) && (
        <Choice
          label="Show values as"
          options={VALUES}
          value={address.values}
          onChange={(values: Address['values']): void => navigate({ values })}
        />
      )}
    </div>
  );
}
