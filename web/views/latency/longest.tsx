// A histogram of durations, beside the longest intervals of the name and the bar that are chosen.
import type { Durations, Interval, PowerBin } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { navigate } from '../../state/address.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { counted, formatDuration } from '../../text/numbers.js';
import type { Option } from '../../widgets/choice.js';
import { Histogram } from '../../widgets/histogram.js';
import type { ListColumn } from '../../widgets/list-table.js';
import { Unanswered } from '../../widgets/notice.js';
import { Select } from '../../widgets/select.js';
import type { LongestList, Moment } from '../../worker/time-reader.js';
import { type Context, JumpTable } from './parts.js';

/** Durations that can be charted. */
export interface Series {
  readonly name: string;
  readonly durations?: Durations;
  readonly histogram?: PowerBin[];
}

type Timed = Series & { histogram: PowerBin[] };

interface Props<Row> extends Context {
  title: string;
  /** The histogram's name, which is also its key in the address. */
  label: string;
  noun: string;
  list: LongestList;
  /** The first stands for all the intervals, and each other for those of its name. */
  series: readonly Series[];
  columns: readonly ListColumn<Row>[];
  /** The longest of all. */
  rows: readonly Row[];
}

/** A list of more names than this is of no use, and slows the page. */
const MOST_NAMES = 500;
/** Fewer bars would be slabs, with no scale to read them by. */
const FEWEST_BINS = 8;

function padded(histogram: readonly PowerBin[]): PowerBin[] {
  const bins = [...histogram];
  while (bins.length < FEWEST_BINS) {
    const [{ from }, { to }] = [bins[0], bins[bins.length - 1]];
    if (bins.length % 2 === 1 && from > 1) bins.unshift({ from: from / 2, to: from, count: 0 });
    else bins.push({ from: to, to: 2 * to, count: 0 });
  }
  return bins;
}

/** The histogram of several series together. */
export function summed(series: readonly Series[]): PowerBin[] | undefined {
  const bins = series.flatMap(({ histogram = [] }: Series): PowerBin[] => histogram);
  if (bins.length === 0) return undefined;
  const counts = new Map<number, number>();
  for (const { from, count } of bins) counts.set(from, (counts.get(from) ?? 0) + count);
  const sum: PowerBin[] = [];
  for (let from = Math.min(...counts.keys()); from <= Math.max(...counts.keys()); ) {
    const to = Math.max(1, 2 * from);
    sum.push({ from, to, count: counts.get(from) ?? 0 });
    from = to;
  }
  return sum;
}

function summaryOf({ durations, histogram }: Timed, noun: string): string {
  const count = histogram.reduce((sum: number, bin: PowerBin): number => sum + bin.count, 0);
  if (!durations) return counted(count, noun);
  const { p50, p99 } = durations;
  return `${counted(count, noun)}, median ${formatDuration(p50)}, p99 ${formatDuration(p99)}`;
}

/** Changes one histogram's member of a query string. */
function withChoice(choices: string, label: string, choice: string | undefined): string {
  const changed = new URLSearchParams(choices);
  if (choice === undefined) changed.delete(label);
  else changed.set(label, choice);
  return changed.toString();
}

export function Longest<Row extends Interval>(props: Props<Row>): JSX.Element {
  const { recording, address, query, label, noun, list } = props;
  const chosen = (key: 'histograms' | 'bars'): string | null =>
    new URLSearchParams(address[key]).get(label);
  const timed = props.series.filter((one: Series): one is Timed => !!one.histogram);
  const offered = timed.slice(0, MOST_NAMES);
  const wanted = chosen('histograms');
  const named = offered.find((one: Series, i: number): boolean => i > 0 && one.name === wanted);
  const shown: Timed | undefined = named ?? offered[0];
  const bar = shown?.histogram.find(
    ({ from, count }: PowerBin): boolean => count > 0 && String(from) === chosen('bars'),
  );
  const choice = (named || bar) && { name: named?.name, from: bar?.from, to: bar?.to };
  const answer = useAnswer(
    async (): Promise<Interval[] | undefined> =>
      choice && recording.time.longest(list, query, choice),
    [props.rows, named?.name, bar?.from],
  );

  function chooseName(name: string): void {
    const histograms = withChoice(address.histograms, label, name);
    navigate({ histograms, bars: withChoice(address.bars, label, undefined) });
  }
  function chooseBar(bin?: PowerBin): void {
    const from = bin && bin !== bar ? String(bin.from) : undefined;
    navigate({ bars: withChoice(address.bars, label, from) });
  }

  const chart = shown && (
    <Histogram<PowerBin>
      {...{ label, noun }}
      bins={padded(shown.histogram)}
      chosen={bar}
      format={formatDuration}
      summary={summaryOf(shown, noun)}
      onChoose={chooseBar}
    >
      {offered.length > 1 ? (
        <Select
          label={`${label}: of which`}
          options={offered.map(
            ({ name }: Series): Option<string> => ({ value: name, title: name }),
          )}
          value={shown.name}
          onChange={chooseName}
        />
      ) : (
        <span>{visible(shown.name)}</span>
      )}
    </Histogram>
  );
  return (
    <JumpTable
      {...props}
      chart={chart}
      rows={(choice && (answer.value as Row[] | undefined)) || props.rows}
      instead={choice && (answer.isPending || answer.failure) && <Unanswered answer={answer} />}
      momentOf={(row: Row): Moment => row}
    >
      {bar ? (
        <>
          Only those from {formatDuration(bar.from)} to under {formatDuration(bar.to)}.{' '}
          <button type="button" class="link" onClick={(): void => chooseBar()}>
            Show all bars
          </button>
        </>
      ) : (
        shown && 'Choose a bar to list the longest in it.'
      )}
    </JumpTable>
  );
}
