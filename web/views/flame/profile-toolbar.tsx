import type { ProfileThread } from 'perf-data/analysis';
import type { JSX } from 'preact';
import { pick } from '../../shell/picker.js';
import { type Address, navigate } from '../../state/address.js';
import { visible } from '../../text/names.js';
import { counted, formatShare } from '../../text/numbers.js';
import { Button } from '../../widgets/button.js';
import { Choice, type Option } from '../../widgets/choice.js';
import { Select } from '../../widgets/select.js';
import type { ShownProfile } from '../../worker/stacks/profile-tree.js';
import { tidsOf, toggleThread, UNZOOMED } from './choices.js';
import { BoxOrder, Chip, Notes, Search, SHAPES } from './controls.js';
import { profileThreadName, weightText } from './function-text.js';
import { isChart } from './stage.js';

const DIRECTIONS: readonly Option<Address['stacks']>[] = [
  { value: 'top-down', title: 'Top down' },
  { value: 'inverted', title: 'Inverted' },
];
const OFF_CPU_NEEDS = 'Record with -g -e sched:sched_switch --switch-events';

interface Props {
  address: Address;
  events: readonly string[];
  shown: ShownProfile | undefined;
}

/** perf's own `--off-cpu` has the second name. */
function isOffCpu(event: string): boolean {
  return event === 'off-cpu' || event === 'offcpu-time';
}

function Weights({ address, events, shown }: Props): JSX.Element {
  type Value = Address['weight'] | 'off-cpu';
  const offCpu = events.find(isOffCpu);
  const isWaiting =
    isOffCpu(address.profile || (shown?.event ?? '')) && address.weight === 'period';
  const options: Option<Value>[] = [
    { value: 'period', title: 'Period' },
    { value: 'samples', title: 'Samples' },
    { value: 'off-cpu', title: 'Off-CPU', ...(!offCpu && { obstacle: OFF_CPU_NEEDS }) },
  ];
  function onChange(weight: Value): void {
    if (weight === 'off-cpu') navigate({ weight: 'period', profile: offCpu ?? '' });
    else navigate({ weight, ...(isOffCpu(address.profile) && { profile: '' }) });
  }
  return (
    <Choice
      label="Weight"
      {...{ options, onChange }}
      value={isWaiting ? 'off-cpu' : address.weight}
    />
  );
}

function TreeNotes({ shown }: { shown: ShownProfile }): JSX.Element {
  const { event, whole, addedEvents = [], unknownWaits } = shown;
  const [all, cut] =
    shown.weight === 'samples'
      ? [shown.allSamples, shown.cutSamples]
      : [shown.allPeriod, shown.cutPeriod];
  const left =
    whole < all ? `, which is ${formatShare(whole, all)} of the weight before these changes` : '';
  return (
    <>
      <span id="whole">
        100% is {weightText(whole, shown)} of {visible(event)}
        {left}.
      </span>
      {addedEvents.length > 1 && <span>The sum of {visible(addedEvents.join(' and '))}</span>}
      {cut > 0 && (
        <span id="cut-share">
          {formatShare(cut, whole)} of the stacks stop early, so totals may be too low.
        </span>
      )}
      {unknownWaits && (
        <span>This leaves out {counted(unknownWaits, 'wait')} with no known end.</span>
      )}
      {!shown.hasStacks && <span>It was recorded without -g, so there are no callers.</span>}
    </>
  );
}

export function ProfileToolbar(props: Props): JSX.Element {
  const { address, events, shown } = props;
  const shape = address.shape === 'chart' && !isChart(address) ? 'graph' : address.shape;
  function threadChip(tid: number): JSX.Element {
    const thread = shown?.threads.rows.find((each: ProfileThread): boolean => each.tid === tid);
    return (
      <Chip key={tid} onRemove={(): void => toggleThread(tid)}>
        {thread ? profileThreadName(thread) : `thread ${tid}`}
      </Chip>
    );
  }
  function setShape(value: Address['shape']): void {
    const isUprighted = value === 'chart' && address.stacks === 'inverted';
    navigate({ shape: value, ...(isUprighted && { stacks: 'top-down', ...UNZOOMED }) });
  }
  return (
    <>
      <div class="toolbar flame-toolbar">
        <Choice label="Shape" options={SHAPES} value={shape} onChange={setShape} />
        {events.length > 1 && (
          <Select
            label="Profiled event"
            options={events.map(
              (event: string): Option<string> => ({ value: event, title: event }),
            )}
            value={address.profile || events[0]}
            onChange={(profile: string): void => navigate({ profile })}
          />
        )}
        <Weights {...props} />
        {shape !== 'chart' && (
          <Choice
            label="Direction"
            options={DIRECTIONS}
            value={address.stacks}
            onChange={(stacks: Address['stacks']): void => navigate({ stacks, ...UNZOOMED })}
          />
        )}
        {shape === 'graph' && <BoxOrder address={address} />}
        <Search address={address} />
        <Button
          title="Choose a second recording, to see what changed"
          onClick={(): void => pick('other')}
        >
          Compare…
        </Button>
      </div>
      <Notes {...{ address, shown }} whole="the stacks">
        {tidsOf(address).map(threadChip)}
        {shown && <TreeNotes shown={shown} />}
      </Notes>
    </>
  );
}
