import type { Query } from 'perf-data';
import type { JSX } from 'preact';
import { NothingMatches, Notice } from '../../widgets/notice.js';

export function NoEvents({ query }: { query: Query | undefined }): JSX.Element {
  if (query) return <NothingMatches what="events" />;
  return (
    <Notice title="This recording has no events">
      <p>
        None of the recorded events happened, or it holds only counts, as from perf stat record.
      </p>
    </Notice>
  );
}
