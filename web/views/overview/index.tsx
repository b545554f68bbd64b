import type { JSX } from 'preact';
import { WarningList } from '../../shell/warning-list.js';
import type { ViewProps } from '../../state/recording.js';
import { useAnalysis } from '../../state/use-analysis.js';
import { NothingMatches, Unanswered } from '../../widgets/notice.js';
import { Counters } from './counters.js';
import { Counts } from './counts.js';
import { MachineCard, RecordingCard } from './machine.js';

export function OverviewView(props: ViewProps): JSX.Element {
  const { recording, query, timeline, warnings } = props;
  const analysis = useAnalysis(props);
  function counts(): JSX.Element {
    if (!analysis.value) return <Unanswered answer={analysis} />;
    const isEmpty = query && analysis.value.overview.count === 0;
    return isEmpty ? <NothingMatches what="events" /> : <Counts analysis={analysis.value} />;
  }
  return (
    <div class="cards two-up" tabIndex={0} aria-busy={analysis.isPending && !!analysis.value}>
      {warnings.length > 0 && (
        <section class="card wide warnings">
          <h2>Warnings</h2>
          <WarningList warnings={warnings} />
        </section>
      )}
      <RecordingCard recording={recording} whole={timeline.value?.analysis.overview} />
      <MachineCard recording={recording} />
      {recording.hasCounters ? <Counters {...props} /> : counts()}
    </div>
  );
}
