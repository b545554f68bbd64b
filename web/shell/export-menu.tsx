import { type Format, formats } from 'perf-data/export';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Loader } from '../loading/loader.js';
import { type Address, fragmentOf } from '../state/address.js';
import { queryOf } from '../state/filter.js';
import type { Recording } from '../state/recording.js';
import { visible } from '../text/names.js';
import { Button } from '../widgets/button.js';
import type { Kind } from '../worker/exporter.js';
import { failureOf } from '../worker/failure.js';

type Entry = [kind: string, format: Pick<Format, 'description'>];

const { html, symbols, ...others } = formats;
const OF_EVENTS: Entry[] = [
  ['json', { description: 'one line of JSON for each event' }],
  ['script', { description: 'the text of perf script' }],
  ...Object.entries(others),
];
const WITH_LABELS: readonly Kind[] = ['json', 'csv', 'arrow', 'parquet'];
const KEEP_MILLISECONDS = 60_000;

function save(blob: Blob, download: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout((): void => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}

export function ExportMenu(props: {
  loader: Loader;
  recording: Recording;
  address: Address;
}): JSX.Element {
  const { loader, recording, address } = props;
  const query = queryOf(address);
  const [labels, setLabels] = useState(false);

  async function start(kind: Kind): Promise<void> {
    const choices = {
      title: recording.name,
      view: fragmentOf({ ...address, file: '', size: '' }),
      weight: address.weight,
      event: address.profile || undefined,
    };
    const chosen = labels && WITH_LABELS.includes(kind) ? { ...query, labels } : query;
    if (loader.state.value.message?.isError) loader.say(undefined);
    try {
      const { blob, extension } = await recording.exporter.export(
        kind,
        kind === 'html' || kind === 'symbols' ? undefined : chosen,
        choices,
      );
      save(blob, recording.name.replace(/\.(data|mprof)(\.gz)?$/, '') + extension);
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code !== 'aborted') loader.say({ isError: true, text: message });
    }
  }
  const item = ([kind, { description }]: Entry): JSX.Element => (
    <button
      key={kind}
      type="button"
      popovertarget="export"
      onClick={(): Promise<void> => start(kind as Kind)}
    >
      <strong>{kind}</strong> <span class="muted">{description}</span>
    </button>
  );
  return (
    <>
      <Button popovertarget="export">Export</Button>
      <dialog id="export" class="popup export-menu" popover="auto" aria-label="Export">
        <section>
          <h2>{query ? 'The filtered events' : 'All events'}, in time order</h2>
          {address.sort && (
            <p class="muted">The table's order, by {visible(address.sort)}, is not kept.</p>
          )}
          {OF_EVENTS.map(item)}
          <label class="tick">
            <input type="checkbox" checked={labels} onChange={(): void => setLabels(!labels)} />
            Labels in place of numbers, in JSON and tables
          </label>
        </section>
        <section>
          <h2>To send to someone</h2>
          {loader.host.hasFiles && item(['html', html])}
          {item(['symbols', symbols])}
        </section>
      </dialog>
    </>
  );
}
