import type { JSX } from 'preact';
import type { ViewProps } from '../../state/recording.js';
import { ComparisonView } from './comparison.js';
import { ProfileView } from './profile.js';

export function FlameView(props: ViewProps): JSX.Element {
  const { old, new: latest } = props.address;
  return old || latest ? <ComparisonView {...props} /> : <ProfileView {...props} />;
}
