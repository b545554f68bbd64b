import type { JSX } from 'preact';
import type { Host } from '../loading/host.js';

/** It opens in a tab of its own, since leaving the page would lose the dropped files. */
export function ManualLink(props: { host: Host; page: string; children: string }): JSX.Element {
  return (
    <a
      class="manual-link"
      href={`${props.host.manual}#${props.page}`}
      target="_blank"
      rel="noreferrer"
    >
      {props.children}
    </a>
  );
}
