import { type JSX, render } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Loader, Opened } from '../loading/loader.js';
import { address as addressStore, navigate } from '../state/address.js';
import { useStore } from '../state/store.js';
import { visible } from '../text/names.js';
import { handleKey } from '../widgets/keys.js';
import { isTyping } from '../widgets/use-focus.js';
import { keepFocus } from './focus.js';
import { MessageBanner } from './message-banner.js';
import { Picker, pick } from './picker.js';
import { Attempts, RunningJobs } from './progress.js';
import { TopBar } from './top-bar.js';
import { useDrop, type Zone } from './use-drop.js';
import { VIEWS } from './views.js';
import { Welcome } from './welcome.js';
import { Workspace } from './workspace.js';

function listenForKeys(): void {
  const keys: Record<string, () => void> = {
    '/': (): void => document.getElementById('filter')?.focus(),
    '?': (): unknown => document.getElementById('help')?.togglePopover(),
    o: (): void => pick('files'),
  };
  for (const [index, { id }] of VIEWS.entries())
    keys[index + 1] = (): void => navigate({ view: id });
  addEventListener('keydown', (event: KeyboardEvent): void => {
    if (!isTyping(event.target)) handleKey(event, keys);
  });
}

function DropVeil({ zone, opened }: { zone: Zone; opened: Opened | undefined }): JSX.Element {
  return (
    <div class="drop-veil">
      <div class={zone === 'open' ? 'is-target' : ''}>
        Drop a recording{opened && ', or symbols or source code for this one'}
      </div>
      {opened?.recording.mayHaveStacks && (
        <div class={zone === 'compare' ? 'is-target' : ''}>
          Drop here to compare with {visible(opened.recording.name)}
        </div>
      )}
    </div>
  );
}

function App({ loader }: { loader: Loader }): JSX.Element {
  const { opened, message } = useStore(loader.state);
  const address = useStore(addressStore);
  const zone = useDrop(loader);
  useLayoutEffect((): void => {
    document.title = opened ? `${visible(opened.recording.name)} – perf-data` : 'perf-data';
  }, [opened]);
  const dismiss = (): void => loader.say(undefined);
  return (
    <>
      <TopBar {...{ loader, opened, address }} />
      {message && <MessageBanner message={message} onClose={dismiss} />}
      {opened ? (
        <Workspace key={opened.recording.id} {...{ opened, address }} />
      ) : (
        <Welcome {...{ loader, address }} />
      )}
      <aside class="jobs" aria-label="Progress">
        <Attempts loader={loader} />
        {opened && <RunningJobs {...{ opened, loader }} />}
      </aside>
      {zone && <DropVeil {...{ zone, opened }} />}
      <Picker loader={loader} />
    </>
  );
}

export function start(loader: Loader): void {
  document.getElementById('unstarted')?.remove();
  listenForKeys();
  keepFocus();
  render(<App loader={loader} />, document.getElementById('app') as HTMLElement);
}
