import type { TraceWarning } from 'perf-data';
import type { JSX } from 'preact';
import type { Opened } from '../loading/loader.js';
import type { Address } from '../state/address.js';
import type { Recording } from '../state/recording.js';
import { useAnswer } from '../state/use-answer.js';
import { useWarnings } from '../state/use-warnings.js';
import { bearsOn, warningTitle } from '../text/warnings.js';
import { Button } from '../widgets/button.js';
import { WarningList } from './warning-list.js';

/** While a time range is set, it leaves out the events that have no time. */
function useUntimed(recording: Recording, { event, from, to }: Address): TraceWarning[] {
  const hasRange = (from ?? to) !== undefined;
  const { value = [] } = useAnswer(
    async (): Promise<string[]> => (hasRange ? recording.events.untimed() : []),
    [hasRange],
  );
  const names = value.filter((name: string): boolean => hasRange && (!event || name === event));
  const message = `The range leaves out the events of ${names.join(', ')}, which have no time.`;
  return names.length > 0 ? [{ code: 'untimed-events', message, count: names.length }] : [];
}

/**
 * One control for every warning. It names the first that bears on the view, and is then yellow. A
 * click lists them all, with what to do.
 */
export function Status({ opened, address }: { opened: Opened; address: Address }): JSX.Element {
  const { warnings, isPending } = useWarnings(opened);
  const all = [...useUntimed(opened.recording, address), ...warnings];
  const matters = (warning: TraceWarning): boolean => bearsOn(address.view, warning);
  const ordered = all.toSorted(
    (a: TraceWarning, b: TraceWarning): number => Number(matters(b)) - Number(matters(a)),
  );
  const [first] = ordered;
  return (
    <>
      <div id="status" role="status" aria-busy={isPending}>
        {first && (
          <Button class={matters(first) ? 'button is-warning' : 'button'} popovertarget="warning">
            <span class="warning-sign" role="img" aria-label="Warning:" />
            {warningTitle(first)}
            {all.length > 1 && <span class="muted"> and {all.length - 1} more</span>}
          </Button>
        )}
      </div>
      {first && (
        <dialog id="warning" class="popup" popover="auto" aria-label="Warnings">
          <WarningList warnings={ordered} />
        </dialog>
      )}
    </>
  );
}
