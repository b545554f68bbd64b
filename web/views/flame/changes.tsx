// The tables of a comparison, which are those of `perf-data diff`.
import type {
  Change,
  EventChange,
  FunctionChange,
  IntervalChange,
  WeightChange,
} from 'perf-data/analysis';
import type { JSX } from 'preact';
import { type Address, navigate } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { durationColumn, numberColumn, textColumn } from '../../widgets/list-columns.js';
import { ListTable } from '../../widgets/list-table.js';
import type { ShownComparison } from '../../worker/stacks/comparison.js';
import type { Code } from '../../worker/stacks/flame.js';
import { keyOf } from '../../worker/stacks/paths.js';
import { toggleFunction } from './choices.js';
import {
  binaryColumn,
  changeColumns,
  functionColumn,
  sideColumns,
  weightColumn,
} from './columns.js';
import { Actions } from './controls.js';
import type { Measure } from './function-text.js';
import type { Stage } from './stage.js';
import { shortfall } from './top-functions.js';

function Functions({ shown }: { shown: ShownComparison }): JSX.Element {
  const codeOf = (row: FunctionChange): Code => row;
  const self = (row: FunctionChange): WeightChange => row.self;
  const total = (row: FunctionChange): WeightChange => row.total;
  const measure = (): Measure => shown;
  const columns = [
    ...changeColumns(['Self change', 'Self ±%'], self, measure),
    { ...functionColumn(codeOf), width: '220px' },
    ...sideColumns(self, measure, ' self'),
    weightColumn('Noise', (row: FunctionChange): number => row.self.noise, shown),
    ...changeColumns(['Total change', 'Total ±%'], total, measure),
    binaryColumn(codeOf),
  ];
  const onActivate = (row: FunctionChange): void => toggleFunction(keyOf(row));
  return (
    <ListTable label="Changed functions" rows={shown.functions.rows} {...{ columns, onActivate }} />
  );
}

function Intervals({ label, rows }: { label: string; rows: IntervalChange[] }): JSX.Element {
  const time = (row: IntervalChange): Change => row.time;
  const measure = (): Measure => ({ unit: 'nanoseconds' });
  const columns = [
    ...changeColumns(['Change', '±%'], time, measure),
    textColumn('Name', ({ category, name }: IntervalChange): string =>
      category ? `${category}: ${name}` : name,
    ),
    ...sideColumns(time, measure),
    numberColumn('Old count', (row: IntervalChange): number => row.count.old),
    numberColumn('New count', (row: IntervalChange): number => row.count.new),
    durationColumn('Old p50', (row: IntervalChange): number | undefined => row.oldDurations?.p50),
    durationColumn('New p50', (row: IntervalChange): number | undefined => row.newDurations?.p50),
  ];
  return <ListTable {...{ label, columns, rows }} />;
}

function Events({ rows }: { rows: EventChange[] }): JSX.Element {
  const itself = (row: EventChange): EventChange => row;
  const columns = [
    ...changeColumns(['Change', '±%'], itself, itself),
    textColumn('Event', (row: EventChange): string => row.name),
    ...sideColumns(itself, itself),
  ];
  return <ListTable label="Changed events" {...{ columns, rows }} />;
}

interface Topic extends Option<Address['changes']> {
  readonly length: number;
  readonly table: JSX.Element;
}

export function Changes({ stage }: { stage: Stage<ShownComparison> }): JSX.Element {
  const { address, shown, subject } = stage;
  const { functions, syscalls, spans, events, notes } = shown;
  const all: Topic[] = [
    {
      value: 'functions',
      title: 'Functions',
      length: Number(!!shown.profile),
      table: <Functions shown={shown} />,
    },
    {
      value: 'syscalls',
      title: 'System calls',
      length: syscalls.length,
      table: <Intervals label="Changed system calls" rows={syscalls} />,
    },
    {
      value: 'spans',
      title: 'Spans',
      length: spans.length,
      table: <Intervals label="Changed spans" rows={spans} />,
    },
    { value: 'events', title: 'Events', length: 1, table: <Events rows={events} /> },
    {
      value: 'notes',
      title: `Notes (${notes.length})`,
      length: notes.length,
      table: (
        <section class="comparison-notes" aria-label="Notes" tabIndex={0}>
          <ul>
            {notes.map(
              (text: string): JSX.Element => (
                <li key={text}>{visible(text)}</li>
              ),
            )}
          </ul>
        </section>
      ),
    },
  ];
  const topics = all.filter(({ length }: Topic): boolean => length > 0);
  const topic = topics.find(({ value }: Topic): boolean => value === address.changes) ?? topics[0];
  const onChange = (changes: Address['changes']): void => navigate({ changes });
  return (
    <div class="column">
      <div class="pane-head">
        <Choice label="Changes" options={topics} value={topic.value} onChange={onChange} />
        {topic.value === 'functions' && (
          <span class="muted one-line grow">
            In all stacks. Grey is within noise.
            {shortfall(functions)}
          </span>
        )}
        {shown.profile && <Actions subject={subject} />}
      </div>
      {topic.table}
    </div>
  );
}
