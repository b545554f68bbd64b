import type { Group } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { navigate } from '../../state/address.js';
import { chooseEvent, narrow } from '../../state/filter.js';
import type { ViewProps } from '../../state/recording.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { counted, formatCount } from '../../text/numbers.js';
import { pasteableRow } from '../../text/pasting.js';
import { Button } from '../../widgets/button.js';
import { handleKey } from '../../widgets/keys.js';
import { ListTable } from '../../widgets/list-table.js';
import { Unanswered } from '../../widgets/notice.js';
import type { Grouped, Grouping } from '../../worker/group-reader.js';
import { COUNT_ID, type GroupColumn, groupColumns } from './group-columns.js';
import { NO_GROUPS, pathsIn } from './grouping.js';
import { NoEvents } from './no-events.js';
import { titleOf } from './sources.js';
import { type Offers, Toolbar } from './toolbar.js';
import { useCopy } from './use-copy.js';

interface Answered extends Grouped {
  readonly grouping: Grouping;
  readonly total: number;
}

const ungroup = (): void => navigate(NO_GROUPS);

/** A group of one event alone chooses that event, so that its fields get columns. */
function showEvents({ by, time, where }: Group): void {
  const change = { ...NO_GROUPS, selected: undefined };
  const isOfEvent = Object.keys(by).join() === '$name' && time === undefined;
  if (isOfEvent) chooseEvent(String(by.$name), change);
  else narrow(where, change);
}

function summaryOf({ groups, isCut, grouping }: Answered): string {
  const [measure] = grouping.measures;
  const size = measure ? `the largest sum of ${titleOf(measure)}` : 'the most events';
  const order = grouping.every ? 'in time order' : `${size} first`;
  if (!isCut) return `${counted(groups.length, 'group')}, ${order}`;
  const which = grouping.every ? 'earliest groups' : `groups with ${size}`;
  return `Only the ${formatCount(groups.length)} ${which} are here`;
}

function GroupTable(props: ViewProps & Offers & { answered: Answered }): JSX.Element {
  const { recording, address, fields, eventTypes, answered } = props;
  const { groups } = answered;
  const { outcome, copy } = useCopy();
  const columns = useMemo(
    (): GroupColumn[] =>
      groupColumns({ ...answered, fields, base: recording, clock: address.clock }),
    [answered, address.clock, eventTypes.value],
  );
  function copyAll(): void {
    // A terminal may run each line that is pasted, so a line must not begin with text from the file.
    const isCount = ({ id }: GroupColumn): number => Number(id === COUNT_ID);
    const ordered = columns.toSorted(
      (a: GroupColumn, b: GroupColumn): number => isCount(b) - isCount(a),
    );
    const lineOf = (group: Group): string[] =>
      ordered.map(({ text }: GroupColumn): string => text(group));
    const titles = ordered.map(({ title }: GroupColumn): string => title.replaceAll(' ', '_'));
    copy('groups', [titles, ...groups.map(lineOf)].map(pasteableRow).join('\n'));
  }
  return (
    <>
      <ListTable
        label="Groups"
        takesFocus
        columns={columns}
        rows={groups}
        onActivate={showEvents}
      />
      <div class="selection-bar">
        <span class="muted grow">{summaryOf(answered)}. Choose one to see its events.</span>
        <output id="copied">{outcome}</output>
        <Button onClick={copyAll}>Copy the groups</Button>
      </div>
    </>
  );
}

/** The query's events, counted by their values. */
export function Groups(props: ViewProps & Offers): JSX.Element {
  const { recording, address, query } = props;
  const { group, measure, every, values } = address;
  const answer = useAnswer(async (): Promise<Answered> => {
    const [by, measures] = [group, measure].map(pathsIn);
    const grouping = { by, measures, every, labels: values === 'labels' };
    const [grouped, total] = await Promise.all([
      recording.groups.groups(query, grouping),
      recording.events.length({ query }),
    ]);
    return { ...grouped, grouping, total };
  }, [query, group, measure, every, values, useStore(recording.symbolsVersion)]);

  function content(): JSX.Element {
    if (!answer.value) return <Unanswered answer={answer} />;
    // The counts of perf stat make groups, though they are not events.
    if (answer.value.total === 0) return <NoEvents query={query} />;
    return <GroupTable {...props} answered={answer.value} />;
  }
  return (
    <div
      class="column"
      onKeyDown={(event: KeyboardEvent): void => handleKey(event, { Escape: ungroup })}
    >
      <Toolbar {...props}>
        <Button onClick={ungroup}>Ungroup</Button>
      </Toolbar>
      <div class="column events" aria-busy={answer.isPending}>
        {content()}
      </div>
    </div>
  );
}
