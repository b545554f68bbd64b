// The events of the selected slice, and the stack of one of them.
import type { Query } from 'perf-data';
import type { Thread } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { navigate } from '../../state/address.js';
import { equals, isOwnedBy, NO_FILTER } from '../../state/filter.js';
import type { Span, ViewProps } from '../../state/recording.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { threadName, visible } from '../../text/names.js';
import { counted } from '../../text/numbers.js';
import { formatTime } from '../../text/time.js';
import { Unanswered } from '../../widgets/notice.js';
import { Table } from '../../widgets/table.js';
import type { Column } from '../../widgets/table-head.js';
import { MATCHING } from '../../worker/timeline/rows.js';
import type { Selection } from '../../worker/timeline/selection.js';
import type { SliceEvent, SliceEvents } from '../../worker/timeline/slice-events.js';
import { Stack } from '../detail/sections.js';
import { conditionOf } from './selection-bar.js';

interface Props extends Pick<ViewProps, 'recording' | 'address' | 'query'> {
  selection: Selection;
  /** The selected time, and the view in which it was chosen. */
  at: bigint;
  view: Span;
}

type Question = Query & { from: bigint; to: bigint };

/** The field in which each scheduler event names the thread that it happens to. */
const NAMING_FIELDS = {
  'sched:sched_waking': 'pid',
  'sched:sched_wakeup': 'pid',
  'sched:sched_wakeup_new': 'pid',
  'sched:sched_migrate_task': 'pid',
  'sched:sched_switch': 'next_pid',
};

/** A click on a row of events takes those within this share of the view. */
const NEAR_SHARE = 1 / 300;

/** A thread's own events, and those by which others wake it, move it or give it a CPU. */
function concerning(thread: Thread, recorded: readonly string[]): string {
  const naming = Object.entries(NAMING_FIELDS)
    .filter(([name]: [string, string]): boolean => recorded.includes(name))
    .map(
      ([name, field]: [string, string]): string =>
        `${equals('$name', name)} && ${equals(field, thread.tid)}`,
    );
  return [isOwnedBy(thread), ...naming].join(' || ');
}

function queryOf({ recording, query, selection: { row, interval }, at, view }: Props): Question {
  if (!interval) {
    const near = BigInt(Math.ceil((view[1] - view[0]) * NEAR_SHARE));
    const chosen = row.id === MATCHING ? query : { where: conditionOf(row) };
    return { ...chosen, from: at > near ? at - near : 0n, to: at + near };
  }
  const { start, duration, thread, kind } = interval;
  const range = { from: start, to: start + BigInt(duration) };
  // A disk's request is no one's while it lasts, so only its two ends belong to it.
  if (!row.thread && row.cpu === undefined) {
    return { ...range, where: `$time == ${range.from} || $time == ${range.to}` };
  }
  if (!thread) return { ...range, where: conditionOf(row) };
  if (kind === 'sampled') {
    const from = start > (recording.origin ?? 0n) ? start + 1n : start;
    return { ...range, from, where: isOwnedBy(thread) };
  }
  return { ...range, where: concerning(thread, recording.recordedEvents) };
}

/** The event whose stack says most: the wake-up of a delay, and otherwise the thread's own first. */
function tellingEvent(
  { selection: { interval, waker }, at }: Props,
  events: readonly SliceEvent[],
): number {
  const isTelling = ({ time, tid, stack }: SliceEvent): boolean => {
    if (!stack?.length) return false;
    if (!interval) return time === at;
    if (interval.kind === 'runnable' && waker) return time === interval.start;
    return tid === (interval.thread?.tid ?? tid);
  };
  return Math.max(0, events.findIndex(isTelling));
}

function ownerOf({ comm, pid, tid }: SliceEvent): string {
  return tid === undefined ? '' : threadName({ comm, pid, tid });
}

/** In characters. */
const WIDEST_COLUMN = 36;

function fitted(
  title: string,
  cell: (event: SliceEvent) => string,
  events: readonly SliceEvent[],
): Column<SliceEvent> {
  const longest = Math.max(
    title.length,
    ...events.map((event: SliceEvent): number => cell(event).length),
  );
  return { id: title, title, cell, width: `${Math.min(longest, WIDEST_COLUMN) + 2.5}ch` };
}

export function EventsAndStack(props: Props): JSX.Element {
  const { recording, address, selection } = props;
  const [chosen, setChosen] = useState<{ of: Selection; index: number }>();
  const answer = useAnswer(async (): Promise<
    SliceEvents & { query: Question; telling: number }
  > => {
    const query = queryOf(props);
    const found = await recording.time.eventsOf(query);
    return { ...found, query, telling: tellingEvent(props, found.events) };
  }, [selection, useStore(recording.symbolsVersion)]);
  if (!answer.value) return <Unanswered answer={answer} />;
  const { count, events, query, telling } = answer.value;
  const index = chosen?.of === selection ? chosen.index : telling;
  const event: SliceEvent | undefined = events[index];
  const columns: Column<SliceEvent>[] = [
    {
      ...{ id: 'time', title: 'Time', isNumeric: true },
      width: address.clock === 'wall' ? '240px' : address.clock === 'clock' ? '140px' : '110px',
      cell: ({ time = 0n }: SliceEvent): string => formatTime(time, recording, address.clock),
    },
    fitted('Thread', ownerOf, events),
    fitted('Event', ({ name }: SliceEvent): string => visible(name), events),
    {
      id: 'text',
      title: 'Text',
      width: '120px',
      grows: true,
      cell: ({ text }: SliceEvent): string => visible(text),
    },
  ];

  function showInTable(): void {
    const { where = '', from, to } = query;
    const name = selection.row.id === MATCHING ? address.event : '';
    navigate({ ...NO_FILTER, view: 'events', event: name, where, from, to, selected: event?.id });
  }

  return (
    <>
      <section class="events" aria-label="The events" aria-busy={answer.isPending}>
        <header>
          <h2>{counted(count, 'event')}</h2>
          <span class="muted grow one-line">
            {count > events.length && `The first ${events.length - 1}, and the last`}
          </span>
          {count > 0 && (
            <button type="button" class="link" onClick={showInTable}>
              Open in Events
            </button>
          )}
        </header>
        {count > 0 && (
          <Table
            label="Events of the selection"
            columns={columns}
            length={events.length}
            content={events}
            rowAt={(row: number): SliceEvent => events[row]}
            selected={index}
            onSelect={(row: number): void => setChosen({ of: selection, index: row })}
          />
        )}
      </section>
      {!!event?.stack?.length && (
        <section class="frames" aria-label="The stack" aria-busy={answer.isPending} tabIndex={0}>
          <h2>
            Stack of {ownerOf(event)} <span class="muted">at {visible(event.name)}</span>
          </h2>
          <Stack frames={event.stack} />
        </section>
      )}
    </>
  );
}
