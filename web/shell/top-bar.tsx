import type { JSX } from 'preact';
import type { Loader, LoaderState } from '../loading/loader.js';
import { type Address, fragmentOf, urlOf } from '../state/address.js';
import { useStore } from '../state/store.js';
import { theme, toggleTheme } from '../state/theme.js';
import { visible } from '../text/names.js';
import { Button, SignButton } from '../widgets/button.js';
import { ExportMenu } from './export-menu.js';
import { Help } from './help.js';
import { OpenMenu } from './open-menu.js';
import { PageLink } from './page-link.js';
import { Status } from './status.js';
import { VIEWS, type View } from './views.js';

interface Props {
  loader: Loader;
  opened: LoaderState['opened'];
  address: Address;
}

export function TopBar({ loader, opened, address }: Props): JSX.Element {
  const isDark = useStore(theme) === 'dark';
  function tab({ id, title }: View): JSX.Element {
    const href = `#${fragmentOf({ ...address, view: id })}`;
    return (
      <a key={id} href={href} aria-current={id === address.view ? 'page' : undefined}>
        {title}
      </a>
    );
  }
  return (
    <header class="top-bar">
      <h1>
        {loader.host.hasFiles ? <PageLink href={urlOf('')}>perf-data</PageLink> : 'perf-data'}
      </h1>
      {opened && <nav aria-label="Views">{VIEWS.map(tab)}</nav>}
      <span id="name" class="muted grow one-line">
        {opened && visible(opened.recording.name)}
      </span>
      {opened && (
        <>
          <Status key={opened.recording.id} {...{ opened, address }} />
          <OpenMenu recording={opened.recording} />
          <ExportMenu {...{ loader, address }} recording={opened.recording} />
        </>
      )}
      <SignButton sign="◐" label={isDark ? 'Light theme' : 'Dark theme'} onClick={toggleTheme} />
      <Button class="button sign" aria-label="Help" title="Help" popovertarget="help">
        ?
      </Button>
      <Help host={loader.host} />
    </header>
  );
}
