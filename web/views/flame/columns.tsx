// The columns that the tables of functions share.
import { type Change, formatGrowth } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { baseName, visible } from '../../text/names.js';
import { numberColumn, textColumn } from '../../widgets/list-columns.js';
import type { ListColumn } from '../../widgets/list-table.js';
import type { Code } from '../../worker/stacks/flame.js';
import { formatWeight, type Measure, nameOf, placeOfNamesake } from './function-text.js';

/** A cell that, where it does not fit, gives up the part before `at` first. */
export function keepingEnd(text: string, at: number, title: string | undefined): JSX.Element {
  return (
    <span class="keeping-end" title={title && visible(title)}>
      {at > 0 && <span class="lead">{visible(text.slice(0, at))}</span>}
      <span>{visible(text.slice(Math.max(0, at)))}</span>
    </span>
  );
}

/** Its namespaces and class matter less than the function's own part. */
function functionName(text: string, { name, fullName }: Code): JSX.Element {
  const own = name.lastIndexOf('::');
  return keepingEnd(text, own > 0 ? text.indexOf(name.slice(own)) : 0, fullName);
}

export function functionColumn<Row>(
  codeOf: (row: Row) => Code,
  title: string = 'Function',
  textOf: (row: Row) => string = (row: Row): string => nameOf(codeOf(row)),
): ListColumn<Row> {
  return {
    ...textColumn(title, textOf, '120px'),
    cell: (row: Row): JSX.Element => functionName(textOf(row), codeOf(row)),
  };
}

export function binaryColumn<Row>(codeOf: (row: Row) => Code | undefined): ListColumn<Row> {
  function binaryOf(row: Row): string {
    const code = codeOf(row);
    return (code && placeOfNamesake(code)) ?? baseName(code?.binary ?? '');
  }
  return { ...textColumn('Binary', binaryOf, '130px'), grows: false };
}

export function weightColumn<Row>(
  title: string,
  key: (row: Row) => number | undefined,
  measure: Measure,
): ListColumn<Row> {
  const format = (amount: number): string => formatWeight(amount, measure);
  return numberColumn(
    title,
    key,
    format,
    measure.unit || measure.weight === 'samples' ? '80px' : '120px',
  );
}

type Judged = Pick<Change, 'old' | 'new'> & { readonly isNoise?: boolean };

/** The change as an amount and as a share of the old figure. One that is within noise is grey. */
export function changeColumns<Row>(
  [amountTitle, growthTitle]: readonly [string, string],
  pick: (row: Row) => Judged,
  measureOf: (row: Row) => Measure,
): ListColumn<Row>[] {
  const changeOf = (row: Row): number => pick(row).new - pick(row).old;
  function toned(row: Row, text: string): JSX.Element {
    const { isNoise } = pick(row);
    const tone =
      isNoise || changeOf(row) === 0 ? 'muted' : changeOf(row) > 0 ? 'is-more' : 'is-less';
    return (
      <span class={tone} title={isNoise ? 'Within noise' : undefined}>
        {text}
      </span>
    );
  }
  function amount(row: Row): JSX.Element {
    const sign = ['-', '', '+'][Math.sign(changeOf(row)) + 1];
    return toned(row, sign + formatWeight(Math.abs(changeOf(row)), measureOf(row)));
  }
  const ratio = (row: Row): number => (changeOf(row) === 0 ? 1 : pick(row).new / pick(row).old);
  return [
    { ...numberColumn(amountTitle, changeOf), width: '110px', cell: amount },
    {
      ...numberColumn(growthTitle, ratio),
      cell: (row: Row): JSX.Element => toned(row, formatGrowth(pick(row).old, pick(row).new)),
    },
  ];
}

export function sideColumns<Row>(
  pick: (row: Row) => Judged,
  measureOf: (row: Row) => Measure,
  suffix: string = '',
): ListColumn<Row>[] {
  const column = (title: string, side: 'old' | 'new'): ListColumn<Row> => ({
    ...numberColumn(title, (row: Row): number => pick(row)[side]),
    width: '100px',
    cell: (row: Row): string => formatWeight(pick(row)[side], measureOf(row)),
  });
  return [column(`Old${suffix}`, 'old'), column(`New${suffix}`, 'new')];
}
