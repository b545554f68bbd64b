import type { JSX } from 'preact';
import { type Address, navigate } from '../../state/address.js';
import type { ViewProps } from '../../state/recording.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { COMMANDS } from '../../text/commands.js';
import { visible } from '../../text/names.js';
import { Button } from '../../widgets/button.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { Command, NothingMatches, Notice, Unanswered } from '../../widgets/notice.js';
import { Split } from '../../widgets/split.js';
import type { StackReader } from '../../worker/stack-reader.js';
import type { ShownProfile } from '../../worker/stacks/profile-tree.js';
import { CallTreeTable } from './call-tree.js';
import { Calls } from './calls.js';
import { Chart } from './chart.js';
import { changesOf, tidsOf } from './choices.js';
import { Actions } from './controls.js';
import { finderOf } from './finder.js';
import { Graph } from './graph.js';
import { ProfileToolbar } from './profile-toolbar.js';
import { Source } from './source.js';
import { isChart, type Stage, useStage } from './stage.js';
import { Threads } from './threads.js';
import { TopFunctions } from './top-functions.js';

/** In a narrower window, the side pane's buttons need the larger share to fit on a line. */
const NARROW = 1000;

const TOPICS: readonly Option<Address['about']>[] = [
  { value: 'threads', title: 'Threads' },
  { value: 'calls', title: 'Calls' },
  { value: 'source', title: 'Source' },
];

/** Until the user chooses, it has the threads, or the calls of a function that is selected. */
function SidePane({ stage }: { stage: Stage<ShownProfile> }): JSX.Element {
  const { address, subject } = stage;
  const topic = address.about || (subject ? 'calls' : 'threads');
  function content(): JSX.Element {
    if (topic === 'threads') return <Threads stage={stage} />;
    if (!subject) return <p class="pane-note">Select a function, above or in the table.</p>;
    return topic === 'calls' ? (
      <Calls {...{ stage, subject }} />
    ) : (
      <Source {...{ stage, subject }} />
    );
  }
  const onChange = (about: Address['about']): void => navigate({ about });
  return (
    <div class="column side-pane">
      <div class="pane-head">
        <Choice label="Details" options={TOPICS} value={topic} onChange={onChange} />
        <Actions subject={subject} />
      </div>
      {content()}
    </div>
  );
}

function Panes(props: Pick<Stage<ShownProfile>, 'recording' | 'address' | 'shown'>): JSX.Element {
  const stage = useStage(props);
  const { address, shown } = stage;
  function main(): JSX.Element {
    if (address.shape === 'tree') return <CallTreeTable stage={stage} />;
    if (!isChart(address)) return <Graph stage={stage} />;
    if (shown.chart) return <Chart stage={stage} chart={shown.chart} />;
    if (shown.hasTimes) return <div class="notice is-waiting">Putting the stacks in order…</div>;
    return <Notice title="These samples have no times, so their order is not known" />;
  }
  const isReading = address.about === 'source';
  const tables = (
    <Split
      side="right"
      share={isReading || innerWidth < NARROW ? 62 : 45}
      main={<TopFunctions stage={stage} />}
      pane={<SidePane stage={stage} />}
    />
  );
  return <Split side="bottom" share={isReading ? 55 : 42} main={main()} pane={tables} />;
}

function NoStacks({
  address,
  events,
}: {
  address: Address;
  events: readonly string[];
}): JSX.Element {
  if (address.profile && !events.includes(address.profile)) {
    return (
      <Notice title={`There are no stacks of ${visible(address.profile)} to show`}>
        <Button onClick={(): void => navigate({ profile: '' })}>Show {visible(events[0])}</Button>
      </Notice>
    );
  }
  return (
    <Notice title="The chosen threads and functions leave no stacks">
      <Button onClick={(): void => navigate({ tids: '', transforms: '' })}>Show all stacks</Button>
    </Notice>
  );
}

export function ProfileView({ recording, address, query }: ViewProps): JSX.Element {
  const { profile: event, weight, search } = address;
  const [inverted, inTimeOrder] = [address.stacks === 'inverted', isChart(address)];
  const question = { query, event, weight, inverted, inTimeOrder };
  const answer = useAnswer(
    (): ReturnType<StackReader['showProfile']> =>
      recording.stacks.showProfile(
        { ...question, tids: tidsOf(address), changes: changesOf(address) },
        { search, chosen: address.function },
        finderOf(recording.startWorker),
      ),
    [
      ...Object.values(question),
      ...[address.tids, address.transforms, search, address.function],
      useStore(recording.symbolsVersion),
    ],
  );
  if (!answer.value) return <Unanswered answer={answer} />;
  const { events, shown } = answer.value;
  if (events.length > 0) {
    return (
      <div class="column" aria-busy={answer.isPending}>
        <ProfileToolbar {...{ address, events, shown }} />
        {shown && shown.samples > 0 ? (
          <Panes {...{ recording, address, shown }} />
        ) : (
          <NoStacks {...{ address, events }} />
        )}
      </div>
    );
  }
  if (answer.isPending) return <Unanswered answer={answer} />;
  if (query) return <NothingMatches what="samples with stacks" />;
  return (
    <Notice title="This recording has no stacks">
      <p>A flame graph needs a sampled profile, or tracepoints that were recorded with -g:</p>
      <Command>{COMMANDS.profile}</Command>
    </Notice>
  );
}
