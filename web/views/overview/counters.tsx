// The overview of a recording that `perf stat record` made.
import { type Amount, type Counter, formatCounter } from 'perf-data/analysis';
import type { JSX } from 'preact';
import type { ViewProps } from '../../state/recording.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { formatDuration, formatShare } from '../../text/numbers.js';
import { numberColumn, textColumn } from '../../widgets/list-columns.js';
import { type ListColumn, ListTable } from '../../widgets/list-table.js';
import { NothingMatches, Unanswered } from '../../widgets/notice.js';

function amountColumn<Row>(
  title: string,
  amountOf: (row: Row) => Amount | undefined,
  counterOf: (row: Row) => Counter,
): ListColumn<Row> {
  const width = `${Math.max(130, 8 * title.length + 24)}px`;
  return {
    ...numberColumn(title, (row: Row): number | undefined => amountOf(row)?.value, String, width),
    cell: (row: Row): string => formatCounter(amountOf(row), counterOf(row)),
  };
}

function card<Row>(title: string, columns: ListColumn<Row>[], rows: Row[]): JSX.Element {
  return (
    <section key={title} class={columns.length > 4 ? 'card wide' : 'card'}>
      <h2>{title}</h2>
      <ListTable label={title} mostRows={24} columns={columns} rows={rows} />
    </section>
  );
}

function totals(counters: Counter[]): JSX.Element {
  const itself = (counter: Counter): Counter => counter;
  const ranFor = ({ enabled, running }: Counter): number | undefined =>
    enabled > 0n ? Number(running) / Number(enabled) : undefined;
  const columns = [
    textColumn('Counter', ({ name }: Counter): string => name),
    amountColumn('Total', itself, itself),
    { ...textColumn('Unit', ({ unit }: Counter): string => unit), grows: false },
    numberColumn('Ran for', ranFor, (share: number): string => formatShare(share, 1)),
  ];
  return card('Counters', columns, counters);
}

/** A row for each interval, CPU or thread, and a column for each counter. */
function breakdown<Key extends number | bigint>(
  title: string,
  counters: Counter[],
  amounts: (counter: Counter) => ReadonlyMap<Key, Amount>,
  [heading, name]: [heading: string, name: (key: Key) => string],
): JSX.Element | false {
  const keys = new Set(counters.flatMap((counter: Counter): Key[] => [...amounts(counter).keys()]));
  type Row = { key: Key };
  const column = (counter: Counter, index: number): ListColumn<Row> => ({
    ...amountColumn(
      visible(counter.unit ? `${counter.name} (${counter.unit})` : counter.name),
      ({ key }: Row): Amount | undefined => amounts(counter).get(key),
      (): Counter => counter,
    ),
    id: String(index),
  });
  const first = {
    ...textColumn(heading, ({ key }: Row): string => name(key)),
    key: ({ key }: Row): Key => key,
  };
  const rows = [...keys]
    .sort((a: Key, b: Key): number => (a < b ? -1 : 1))
    .map((key: Key): Row => ({ key }));
  return keys.size > 1 && card(title, [first, ...counters.map(column)], rows);
}

export function Counters({ recording, query }: ViewProps): JSX.Element {
  const answer = useAnswer((): Promise<Counter[]> => recording.counters(query), [query]);
  const counters = answer.value;
  if (!counters) return <Unanswered answer={answer} />;
  if (counters.length === 0) return <NothingMatches what="counts" />;
  const thread = (tid: number): string => `${counters[0].threads.get(tid)?.comm ?? ''} ${tid}`;
  return (
    <>
      {totals(counters)}
      {breakdown('By interval', counters, (each: Counter): Counter['intervals'] => each.intervals, [
        'Up to',
        (time: bigint): string => formatDuration(Number(time)),
      ])}
      {breakdown('By CPU', counters, (each: Counter): Counter['cpus'] => each.cpus, [
        'CPU',
        (cpu: number): string => `CPU ${cpu}`,
      ])}
      {breakdown('By thread', counters, (each: Counter): Counter['threads'] => each.threads, [
        'Thread',
        thread,
      ])}
    </>
  );
}
