import type { ProfileThread } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { visible } from '../../text/names.js';
import { numberColumn, shareColumn, textColumn } from '../../widgets/list-columns.js';
import { ListTable } from '../../widgets/list-table.js';
import type { ShownProfile } from '../../worker/stacks/profile-tree.js';
import { tidsOf, toggleThread } from './choices.js';
import { weightColumn } from './columns.js';
import { profileThreadName, weightText } from './function-text.js';
import type { Stage } from './stage.js';
import { shortfall } from './top-functions.js';

export function Threads({
  stage: { address, shown },
}: {
  stage: Stage<ShownProfile>;
}): JSX.Element {
  const { threads } = shown;
  const chosen = tidsOf(address);
  const weight = (thread: ProfileThread): number => thread[shown.weight];
  const nameCell = (thread: ProfileThread): JSX.Element => (
    <span class={chosen.includes(thread.tid as number) ? 'thread is-chosen' : 'thread'}>
      {visible(profileThreadName(thread))}
    </span>
  );
  const columns = [
    { ...shareColumn('Share', weight, threads.whole), width: '72px' },
    weightColumn('Weight', weight, shown),
    { ...textColumn('Thread', profileThreadName), cell: nameCell },
    numberColumn('Process', ({ pid }: ProfileThread): number | undefined => pid, String, '76px'),
  ];
  return (
    <>
      <p class="pane-note">
        Click threads to keep only them. Shares are of all {weightText(threads.whole, shown)}.
        {shortfall(threads)}
      </p>
      <ListTable
        label="Threads"
        columns={columns}
        rows={threads.rows}
        onActivate={({ tid }: ProfileThread): unknown => tid !== undefined && toggleThread(tid)}
      />
    </>
  );
}
