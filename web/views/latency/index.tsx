import type { JSX } from 'preact';
import type { ViewProps } from '../../state/recording.js';
import { useAnalysis } from '../../state/use-analysis.js';
import { COMMANDS } from '../../text/commands.js';
import { Command, NothingMatches, Notice, Unanswered } from '../../widgets/notice.js';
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

export function LatencyView(props: ViewProps): JSX.Element {
  const { recording, address, query, timeline } = props;
  const analysis = useAnalysis(props);
  const whole = timeline.value?.analysis;
  if (whole && !whole.syscalls && !whole.scheduling && !whole.spans) return <NothingToTime />;
  if (!analysis.value) return <Unanswered answer={analysis} />;
  const { syscalls, scheduling, spans } = analysis.value;
  if (query && !syscalls && !scheduling && !spans) {
    return <NothingMatches what="system calls, wake-ups or spans" />;
  }
  return (
    <div class="cards" aria-busy={analysis.isPending}>
      {syscalls && <SyscallTables {...{ recording, address, syscalls }} />}
      {scheduling && <WakeUpTables {...{ recording, address, scheduling }} />}
      {spans && <SpanTables {...{ recording, address, spans }} />}
    </div>
  );
}
