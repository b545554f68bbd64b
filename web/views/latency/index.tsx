import type { Analysis } from 'perf-data/analysis';
import type { JSX } from 'preact';
import type { ViewProps } from '../../state/recording.js';
import { useAnalysis } from '../../state/use-analysis.js';
import type { Answer } from '../../state/use-answer.js';
import { COMMANDS } from '../../text/commands.js';
import { Command, NothingMatches, Notice, Unanswered } from '../../widgets/notice.js';
import { PairCard } from './pair-form.js';
import { SpanTables } from './spans.js';
import { SyscallTables } from './syscalls.js';
import { WakeUpTables } from './wake-ups.js';

function NothingToTime(): JSX.Element {
  return (
    <Notice title="This recording has no system calls, wake-ups or spans to time">
      <p>For the time that each system call takes:</p>
      <Command>{COMMANDS.syscalls}</Command>
      <p>For how long threads wait for a CPU:</p>
      <Command>{COMMANDS.scheduler}</Command>
    </Notice>
  );
}

/** Advice for when the recording has events for only one end of each interval. */
const ADVICE = {
  syscalls: (
    <>
      No call has both its entry and its return. Record both events:{' '}
      <Command>{COMMANDS.syscalls}</Command>
    </>
  ),
  scheduling: (
    <>
      No wake-up delay could be measured. That needs sched:sched_switch and sched:sched_waking:{' '}
      <Command>{COMMANDS.scheduler}</Command>
    </>
  ),
  spans: 'No span has both its start and its end. Record both the start and the stop events.',
};

function Tables(props: ViewProps & { whole: Analysis; analysis: Answer<Analysis> }): JSX.Element {
  const { recording, address, query, whole, analysis } = props;
  if (!whole.syscalls && !whole.scheduling && !whole.spans) return <NothingToTime />;
  if (!analysis.value) return <Unanswered answer={analysis} />;
  const { syscalls, scheduling, spans } = analysis.value;
  if (query && !syscalls && !scheduling && !spans) {
    return <NothingMatches what="system calls, wake-ups or spans" />;
  }
  const spanTables = spans && (
    <SpanTables
      {...{ recording, address, query, spans }}
      advice={!whole.spans?.slowest.length && ADVICE.spans}
    />
  );
  return (
    <>
      {address.pair && spanTables}
      {syscalls && (
        <SyscallTables
          {...{ recording, address, query, syscalls }}
          advice={!whole.syscalls?.slowest.length && ADVICE.syscalls}
        />
      )}
      {scheduling && (
        <WakeUpTables
          {...{ recording, address, query, scheduling }}
          advice={!whole.scheduling?.delays && ADVICE.scheduling}
        />
      )}
      {!address.pair && spanTables}
    </>
  );
}

export function LatencyView(props: ViewProps): JSX.Element {
  const { timeline } = props;
  const analysis = useAnalysis(props);
  const summary = timeline.value;
  if (!summary) return <Unanswered answer={timeline} />;
  return (
    <div class="cards" aria-busy={analysis.isPending || timeline.isPending}>
      {summary.to > summary.from && <PairCard {...props} />}
      <Tables {...props} whole={summary.analysis} analysis={analysis} />
    </div>
  );
}
