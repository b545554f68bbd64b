import { formatGrowth } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { pick } from '../../shell/picker.js';
import { type Address, navigate } from '../../state/address.js';
import type { ViewProps } from '../../state/recording.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { Button } from '../../widgets/button.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { Notice, Unanswered } from '../../widgets/notice.js';
import { Select } from '../../widgets/select.js';
import { Split } from '../../widgets/split.js';
import type { Other, ShownComparison } from '../../worker/stacks/comparison.js';
import { CallTreeTable } from './call-tree.js';
import { Changes } from './changes.js';
import { changesOf, UNZOOMED } from './choices.js';
import { BoxOrder, Notes, Search, SHAPES } from './controls.js';
import { finderOf } from './finder.js';
import { weightText } from './function-text.js';
import { Graph } from './graph.js';
import { type Stage, useStage } from './stage.js';

const SCALES: readonly Option<Address['scale']>[] = [
  { value: 'absolute', title: 'Same work' },
  { value: 'shares', title: 'Compare shares' },
];

function stop(): void {
  navigate({ old: '', new: '', function: '', ...UNZOOMED });
}

function Verdict({ shown }: { shown: ShownComparison }): JSX.Element {
  const { profile } = shown;
  if (!profile)
    return <span>They have no profile in common, so only counts and times are compared.</span>;
  const text = (amount: number): string => weightText(amount, shown);
  return (
    <>
      <span id="verdict">
        {visible(profile.event)} went from {text(profile.old)} to {text(profile.new)}:{' '}
        {formatGrowth(profile.old, profile.new)}, {profile.isNoise ? 'within' : 'beyond'} the noise
        of {text(profile.noise)}.
      </span>
      <span>
        <span class="is-more">Red grew</span> and <span class="is-less">blue shrank</span>. A width
        is old plus new.
      </span>
    </>
  );
}

function Panes(
  props: Pick<Stage<ShownComparison>, 'recording' | 'address' | 'shown'>,
): JSX.Element {
  const stage = useStage(props);
  if (!stage.shown.profile) return <Changes stage={stage} />;
  const main =
    stage.address.shape === 'tree' ? <CallTreeTable stage={stage} /> : <Graph stage={stage} />;
  return <Split side="bottom" share={38} main={main} pane={<Changes stage={stage} />} />;
}

function Compared({ recording, address, query, other }: ViewProps & { other: Other }): JSX.Element {
  const { profile: event, search } = address;
  const question = {
    query,
    event,
    isOtherOld: !!address.old,
    normalize: address.scale === 'shares',
  };
  const answer = useAnswer(
    (): Promise<ShownComparison> =>
      recording.stacks.showComparison(
        other,
        { ...question, changes: changesOf(address) },
        { search, chosen: address.function },
        finderOf(recording.startWorker),
      ),
    [
      ...Object.values(question),
      ...[other.files, address.transforms, search, address.function],
      useStore(recording.symbolsVersion),
    ],
  );
  const shown = answer.value;
  const [old, latest] = address.old ? [other.name, recording.name] : [recording.name, other.name];
  return (
    <div class="column" aria-busy={answer.isPending}>
      <div class="toolbar flame-toolbar">
        <Choice
          label="Shape"
          options={SHAPES.slice(0, 2)}
          value={address.shape === 'tree' ? 'tree' : 'graph'}
          onChange={(shape: Address['shape']): void => navigate({ shape })}
        />
        <span class="one-line" id="sides">
          From <strong>{visible(old)}</strong> to <strong>{visible(latest)}</strong>
        </span>
        <Button onClick={(): void => navigate({ old: address.new, new: address.old })}>Swap</Button>
        <Select
          label="Scale"
          options={SCALES}
          value={address.scale}
          onChange={(scale: Address['scale']): void => navigate({ scale })}
        />
        {address.shape !== 'tree' && <BoxOrder address={address} />}
        <Search address={address} />
        <Button onClick={stop}>Stop comparing</Button>
      </div>
      <Notes {...{ address, shown }}>{shown && <Verdict shown={shown} />}</Notes>
      {shown ? <Panes {...{ recording, address, shown }} /> : <Unanswered answer={answer} />}
    </div>
  );
}

/** What changed between the open recording and the one that the address names. */
export function ComparisonView(props: ViewProps): JSX.Element {
  const name = props.address.old || props.address.new;
  const other = useStore(props.recording.others).get(name);
  if (other) return <Compared {...props} other={{ ...other, name }} />;
  return (
    <Notice title={`This comparison needs ${visible(name)}`}>
      <Button onClick={(): void => pick('other')}>Choose that recording</Button>
      <Button onClick={stop}>Stop comparing</Button>
    </Notice>
  );
}
