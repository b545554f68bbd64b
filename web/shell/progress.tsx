import type { JSX } from 'preact';
import type { Loader, Opened } from '../loading/loader.js';
import { useStore } from '../state/store.js';
import { Button } from '../widgets/button.js';

export function Progress(props: { title: string; done: number; onCancel(): void }): JSX.Element {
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

/** The passes that the workers are making. Without its index, a recording shows nothing. */
export function RunningJobs({ opened, loader }: { opened: Opened; loader: Loader }): JSX.Element {
  const { workers } = opened;
  function job([title, done]: [string, number]): JSX.Element {
    const cancel = (): void => (title === 'Indexing' ? loader.close() : workers.cancel(title));
    return <Progress key={title} title={title} done={done} onCancel={cancel} />;
  }
  return <>{Object.entries(useStore(workers.running)).map(job)}</>;
}
