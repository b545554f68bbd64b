import type { JSX } from 'preact';
import { EXAMPLES, type Example } from '../loading/examples.js';
import type { Loader } from '../loading/loader.js';
import { hrefOf, type Visit } from '../loading/visits.js';
import type { Address } from '../state/address.js';
import { useStore } from '../state/store.js';
import { COMMANDS } from '../text/commands.js';
import { visible } from '../text/names.js';
import { counted } from '../text/numbers.js';
import { Button } from '../widgets/button.js';
import { Facts } from '../widgets/facts.js';
import { Command } from '../widgets/notice.js';
import { ManualLink } from './manual-link.js';
import { PageLink } from './page-link.js';
import { pick } from './picker.js';

function exampleLink([name, { title, about, view }]: [string, Example]): JSX.Element {
  return (
    <PageLink key={name} class="card" href={`?example=${name}#view=${view}`}>
      <strong>{title}</strong> <span class="muted">{about}</span>
    </PageLink>
  );
}

function visitLink(visit: Visit): JSX.Element {
  const href = hrefOf(visit);
  return (
    <PageLink key={href} class="card" href={href}>
      <strong class="one-line">{visible(visit.source.name)}</strong>
    </PageLink>
  );
}

/** The page while no recording is open. */
export function Welcome({ loader, address }: { loader: Loader; address: Address }): JSX.Element {
  const isOpening = useStore(loader.attempts.opening.progress) !== undefined;
  const visits = isOpening ? [] : loader.visits.all;
  return (
    <main class="welcome">
      <p id="about">
        This page reads Linux perf recordings, and shows their events, timelines and flame graphs.{' '}
        <ManualLink host={loader.host} page="using-the-viewer">
          Read the manual
        </ManualLink>
      </p>
      {visits.length > 0 && (
        <section id="again">
          <h2>Open again</h2>
          <div class="examples">{visits.map(visitLink)}</div>
        </section>
      )}
      <section class="drop-target">
        <h2>Drop a recording here</h2>
        {address.file && (
          <p id="expected">
            This link is for <strong>{visible(address.file)}</strong>, of{' '}
            {counted(Number(address.size), 'byte')}. Any other recording opens without its filter.
          </p>
        )}
        <p class="muted">
          A perf.data file, a perf record --threads folder or a Mono .mprof log. It is read on this
          machine, and nothing is uploaded.
        </p>
        <Button class="button primary" onClick={(): void => pick('files')}>
          Choose a file
        </Button>
        <Button onClick={(): void => pick('folder')}>Choose a folder</Button>
      </section>
      {loader.host.hasFiles && (
        <section>
          <h2>Or try an example</h2>
          <div class="examples">{[...EXAMPLES].map(exampleLink)}</div>
        </section>
      )}
      <section>
        <h2>Make a recording on Linux</h2>
        <Facts
          facts={[
            ['Where CPU time goes', <Command>{COMMANDS.profile}</Command>],
            ['Why a thread ran late', <Command>{COMMANDS.scheduler}</Command>],
            ['Slow system calls', <Command>{COMMANDS.syscalls}</Command>],
            ['EventHeader events', <Command>{COMMANDS.eventheader}</Command>],
          ]}
        />
        <p class="muted">
          For function names, also drop the binaries, a copy of /proc/kallsyms, a jitdump or a
          perf-PID.map.
        </p>
      </section>
    </main>
  );
}
