import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { formatCount } from '../../text/numbers.js';
import { shareColumn, textColumn } from '../../widgets/list-columns.js';
import { ListTable } from '../../widgets/list-table.js';
import { useSize } from '../../widgets/use-size.js';
import type { Code } from '../../worker/stacks/flame.js';
import { keyOf } from '../../worker/stacks/paths.js';
import type { Heaviest, Subject, Tables } from '../../worker/stacks/tables.js';
import { toggleFunction } from './choices.js';
import { binaryColumn, functionColumn, keepingEnd, weightColumn } from './columns.js';
import { hottestLine, weightText } from './function-text.js';
import { placeOf, type Stage } from './stage.js';

/** Below this width, only the shares and the name fit. */
const ROOMY = 560;

/** Says so if a table has only some of its rows. */
export function shortfall({ rows, count }: Heaviest<unknown>): string {
  if (rows.length === count) return '';
  return ` These are the largest ${formatCount(rows.length)} of ${formatCount(count)}.`;
}

export function TopFunctions({ stage }: { stage: Stage }): JSX.Element {
  const { recording, address, shown } = stage;
  const element = useRef<HTMLDivElement>(null);
  const isRoomy = useSize(element).width >= ROOMY;
  const { zoom } = placeOf(address);
  const { value, failure, isPending } = useAnswer(
    (): ReturnType<Tables['functions']> => recording.stacks.tables.functions(zoom),
    [shown.flame, shown.search, zoom],
  );
  const { rows = [], whole = 0, within } = value ?? {};
  const hasLines = useMemo(
    (): boolean => rows.some(({ code }: Subject): unknown => code.file),
    [value],
  );
  const codeOf = (row: Subject): Code => row.code;
  const self = (row: Subject): number => row.self;
  const total = (row: Subject): number => row.total;
  const lineColumn = {
    ...textColumn(
      'Hottest line',
      ({ code }: Subject): string | undefined => hottestLine(code),
      '130px',
    ),
    cell({ code }: Subject): JSX.Element {
      const text = hottestLine(code) ?? '';
      return keepingEnd(text, text.lastIndexOf(':'), code.file);
    },
    grows: false,
  };
  const columns = [
    { ...shareColumn('Self %', self, whole), width: '72px' },
    isRoomy && weightColumn('Self', self, shown),
    { ...shareColumn('Total %', total, whole), width: '72px' },
    isRoomy && weightColumn('Total', total, shown),
    functionColumn(codeOf),
    isRoomy && hasLines && lineColumn,
    isRoomy && binaryColumn(codeOf),
  ].filter((column: unknown): boolean => column !== false) as (typeof lineColumn)[];
  const amount = weightText(whole, shown);
  const scope = within === undefined ? `all ${amount}` : `the ${amount} in ${visible(within)}`;
  return (
    <div ref={element} class="column" aria-busy={isPending}>
      <div class="pane-head">
        <h2>Functions</h2>
        <span class="muted one-line" id="functions-scope">
          {value ? `Shares are of ${scope}.${shortfall(value)}` : failure?.message}
        </span>
      </div>
      <ListTable
        label="Top functions"
        columns={columns}
        rows={rows}
        onActivate={({ code }: Subject): void => toggleFunction(keyOf(code))}
      />
    </div>
  );
}
