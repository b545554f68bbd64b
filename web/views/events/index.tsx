import type { EventSummary, FieldSummary } from 'perf-data';
import type { JSX } from 'preact';
import type { ViewProps } from '../../state/recording.js';
import { isGrouped, stepsFor } from './grouping.js';
import { Groups } from './groups.js';
import { EventList } from './list.js';

export function EventsView(props: ViewProps): JSX.Element {
  const { address, eventTypes, timeline } = props;
  const fields = (eventTypes.value ?? []).flatMap(
    ({ name, fields }: EventSummary): readonly FieldSummary[] =>
      !address.event || name === address.event ? fields : [],
  );
  const { from = 0n, to = 0n } = timeline.value ?? {};
  const steps = stepsFor(Number((address.to ?? to) - (address.from ?? from)));
  const View = isGrouped(address) ? Groups : EventList;
  return <View {...props} fields={fields} steps={steps} />;
}
