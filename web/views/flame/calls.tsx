import type { JSX } from 'preact';
import { navigate } from '../../state/address.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { formatShare } from '../../text/numbers.js';
import { shareColumn } from '../../widgets/list-columns.js';
import { ListTable } from '../../widgets/list-table.js';
import type { Code } from '../../worker/stacks/flame.js';
import { keyOf } from '../../worker/stacks/paths.js';
import type { Call, Subject, Tables } from '../../worker/stacks/tables.js';
import { functionColumn, weightColumn } from './columns.js';
import { nameOf, weightText } from './function-text.js';
import type { Stage } from './stage.js';

export const NOT_HERE = 'None of these stacks has that function.';

export function SubjectNote({ stage, subject }: { stage: Stage; subject: Subject }): JSX.Element {
  const { code, total, self } = subject;
  return (
    <p class="pane-note one-line" id="subject">
      <strong title={visible(code.fullName ?? '')}>{visible(nameOf(code))}</strong> 100% is its{' '}
      {weightText(total, stage.shown)} in all stacks. Its own code has {formatShare(self, total)}.
    </p>
  );
}

/** Who calls the selected function and what it calls, in all stacks. A row selects its function. */
export function Calls({ stage, subject }: { stage: Stage; subject: string }): JSX.Element {
  const { recording, shown } = stage;
  const { value, failure, isPending } = useAnswer(
    (): ReturnType<Tables['calls']> => recording.stacks.tables.calls(subject),
    [shown.flame, subject],
  );
  function table(label: string, heading: string, rows: Call[]): JSX.Element {
    const weight = (call: Call): number => call.weight;
    const columns = [
      { ...shareColumn('Share', weight, value?.total ?? 0), width: '66px' },
      weightColumn('Weight', weight, shown),
      functionColumn(
        ({ code }: Call): Code => code,
        heading,
        ({ name }: Call): string => name,
      ),
    ];
    const select = ({ code }: Call): void => navigate({ function: keyOf(code) });
    return <ListTable {...{ label, columns, rows }} onActivate={select} />;
  }
  return (
    <div class="column" aria-busy={isPending}>
      {value && <SubjectNote stage={stage} subject={value} />}
      {value ? (
        <div class="calls">
          {table('Callers', 'Caller', value.callers)}
          {table('Callees', 'Callee', value.callees)}
        </div>
      ) : (
        !isPending && <p class="pane-note">{failure?.message ?? NOT_HERE}</p>
      )}
    </div>
  );
}
