import type { JSX } from 'preact';
import type { Attempt } from '../loading/attempt.js';
import type { Loader, Opened } from '../loading/loader.js';
import { useStore } from '../state/store.js';
import { Button } from '../widgets/button.js';

function Progress(props: { title: string; done: number; onCancel(): void }): JSX.Element {
  const { title, done, onCancel } = props;
  return (
    <div class="progress">
      <span>{title}</span>
      <progress aria-label={title} value={done} />
      <Button aria-label={`Cancel: ${title}`} onClick={onCancel}>
        Cancel
      </Button>
    </div>
  );
}

function AttemptProgress({ attempt }: { attempt: Attempt }): JSX.Element | null {
  const progress = useStore(attempt.progress);
  return progress ? <Progress {...progress} onCancel={(): void => attempt.cancel()} /> : null;
}

/** What the page itself is doing. */
export function Attempts({ loader }: { loader: Loader }): JSX.Element {
  const item = ([key, attempt]: [string, Attempt]): JSX.Element => (
    <AttemptProgress key={key} attempt={attempt} />
  );
  return <>{Object.entries(loader.attempts).map(item)}</>;
}

/** The passes that the worker is making. Without its index, a recording shows nothing. */
export function RunningJobs({ opened, loader }: { opened: Opened; loader: Loader }): JSX.Element {
  const { decoder } = opened;
  function job([title, done]: [string, number]): JSX.Element {
    const cancel = (): void => (title === 'Indexing' ? loader.close() : decoder.cancel(title));
    return <Progress key={title} title={title} done={done} onCancel={cancel} />;
  }
  return <>{Object.entries(useStore(decoder.running)).map(job)}</>;
}
