import type { Query } from 'perf-data';
import { formatGrowth } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { pick } from '../../shell/picker.js';
import { type Address, navigate } from '../../state/address.js';
import type { ViewProps } from '../../state/recording.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { visible } from '../../text/names.js';
import { counted } from '../../text/numbers.js';
import { sinceOrigin } from '../../text/time.js';
import { Button } from '../../widgets/button.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { Notice, Unanswered } from '../../widgets/notice.js';
import { Split } from '../../widgets/split.js';
import type { Other, ShownComparison } from '../../worker/stacks/comparison.js';
import { CallTreeTable } from './call-tree.js';
import { Changes } from './changes.js';
import { changesOf, UNZOOMED } from './choices.js';
import { BoxOrder, Notes, Search, SHAPES } from './controls.js';
import { finderOf } from './finder.js';
import { weightText } from './function-text.js';
import { Graph } from './graph.js';
import { linkedName, linkedRecording } from './linked-recording.js';
import { type Stage, useStage } from './stage.js';

const SCALES: readonly Option<Address['scale']>[] = [
  { value: 'absolute', title: 'Amounts' },
  { value: 'shares', title: 'Shares' },
];

function stop(): void {
  navigate({ old: '', new: '', function: '', ...UNZOOMED });
}

function Verdict({ shown, isGraph }: { shown: ShownComparison; isGraph: boolean }): JSX.Element {
  const { profile, notes } = shown;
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
      {isGraph && (
        <span>
          <span class="is-more">Red grew</span> and <span class="is-less">blue shrank</span>. A
          width is old plus new.
        </span>
      )}
      {notes.length > 0 && (
        <Button class="link" onClick={(): void => navigate({ changes: 'notes' })}>
          {counted(notes.length, 'note')} on what may mislead
        </Button>
      )}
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

/** The two clocks have nothing in common, so a range counts from each recording's first sample. */
function forBoth({ recording, address, query }: ViewProps): Query | undefined {
  const since = (time: bigint | undefined): Query['from'] =>
    time === undefined ? undefined : `+${Math.max(0, sinceOrigin(time, recording))}ns`;
  return query && { ...query, from: since(address.from), to: since(address.to) };
}

function Compared(props: ViewProps & { other: Other }): JSX.Element {
  const { recording, address, query, other } = props;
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
        { ...question, query: forBoth(props), changes: changesOf(address) },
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
        <Choice
          label="Scale"
          options={SCALES}
          value={address.scale}
          onChange={(scale: Address['scale']): void => navigate({ scale })}
        />
        {address.shape !== 'tree' && <BoxOrder address={address} />}
        <Search address={address} />
        <Button onClick={stop}>Stop comparing</Button>
      </div>
      <Notes {...{ address, shown }}>
        {shown && <Verdict shown={shown} isGraph={address.shape !== 'tree'} />}
        {(address.from ?? address.to) !== undefined && (
          <span>The range counts from the start of each recording.</span>
        )}
      </Notes>
      {shown ? <Panes {...{ recording, address, shown }} /> : <Unanswered answer={answer} />}
    </div>
  );
}

function Linked({ name, ...props }: ViewProps & { name: string }): JSX.Element {
  const answer = useAnswer((): Promise<Other> => linkedRecording(name), [name]);
  if (answer.value) return <Compared {...props} other={answer.value} />;
  return (
    <Unanswered answer={answer}>
      <Button onClick={stop}>Stop comparing</Button>
    </Unanswered>
  );
}

/** What changed between the open recording and the one that the address names. */
export function ComparisonView(props: ViewProps): JSX.Element {
  const name = props.address.old || props.address.new;
  const other = useStore(props.recording.others).get(name);
  if (other) return <Compared {...props} other={{ ...other, name }} />;
  if (name === linkedName()) return <Linked {...props} name={name} />;
  return (
    <Notice title={`This comparison needs ${visible(name)}`}>
      <Button onClick={(): void => pick('other')}>Choose that recording</Button>
      <Button onClick={stop}>Stop comparing</Button>
    </Notice>
  );
}
