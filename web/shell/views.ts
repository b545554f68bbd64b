import type { JSX } from 'preact';
import type { Address } from '../state/address.js';
import type { ViewProps } from '../state/recording.js';
import { EventsView } from '../views/events/index.js';
import { FlameView } from '../views/flame/index.js';
import { LatencyView } from '../views/latency/index.js';
import { OverviewView } from '../views/overview/index.js';
import { TimelineView } from '../views/timeline/index.js';

export interface View {
  readonly id: Address['view'];
  readonly title: string;
  Component(props: ViewProps): JSX.Element;
}

export const VIEWS: readonly View[] = [
  { id: 'overview', title: 'Overview', Component: OverviewView },
  { id: 'timeline', title: 'Timeline', Component: TimelineView },
  { id: 'events', title: 'Events', Component: EventsView },
  { id: 'flame', title: 'Flame graph', Component: FlameView },
  { id: 'latency', title: 'Latency', Component: LatencyView },
];
