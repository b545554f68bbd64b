import type { JSX } from 'preact';
import type { Recording } from '../state/recording.js';
import { Button } from '../widgets/button.js';
import { pick, type Wanted } from './picker.js';

type Entry = [what: Wanted, title: string, about: string];

const ALWAYS: Entry[] = [
  ['files', 'Files', 'another recording, or binaries, kallsyms, jitdumps and perf maps'],
  ['folder', 'Folder', 'of symbols for this recording, or from perf record --threads'],
];
const FOR_STACKS: Entry[] = [
  ['other', 'Compare', 'with a second recording, in the flame graph'],
  ['source', 'Source', "a folder of code, to show a function's hot lines"],
];

function item([what, title, about]: Entry): JSX.Element {
  return (
    <button key={what} type="button" popovertarget="open" onClick={(): void => pick(what)}>
      <strong>{title}</strong> <span class="muted">{about}</span>
    </button>
  );
}

export function OpenMenu({ recording }: { recording: Recording }): JSX.Element {
  return (
    <>
      <Button popovertarget="open">Open</Button>
      <dialog id="open" class="popup menu" popover="auto" aria-label="Open">
        {ALWAYS.map(item)}
        {recording.mayHaveStacks && FOR_STACKS.map(item)}
      </dialog>
    </>
  );
}
