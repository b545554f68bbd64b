import type { JSX } from 'preact';
import type { Host } from '../loading/host.js';
import { type Fact, Facts } from '../widgets/facts.js';
import { ManualLink } from './manual-link.js';

const SECTIONS: Readonly<Record<string, readonly Fact[]>> = {
  Everywhere: [
    ['1 to 5', 'Choose a view'],
    ['/', 'Go to the filter'],
    ['Enter, Esc', 'Apply what was typed there, or drop it'],
    ['O', 'Open a recording, or add symbols'],
    ['?', 'Show this help'],
  ],
  Tables: [
    ['↑ ↓ PgUp PgDn', 'Select a row'],
    ['Home End', 'First and last row'],
    ['Enter', 'Follow the row'],
    ['Esc', 'Close the details'],
  ],
  Events: [
    ['← →', 'Choose a column'],
    ['M, right-click', "Open the value's menu"],
    ['F, Shift+F', 'Keep or remove the value'],
    ['C, Ctrl+C', 'Copy the value, or the row'],
    ['G, H, + -', 'Group by, hide or resize the column'],
    ['N, Shift+N', 'Next and previous match'],
  ],
  Timeline: [
    ['W S, Ctrl+wheel', 'Zoom'],
    ['A D, Shift+drag', 'Pan'],
    ['↑ ↓ ← →', 'Select a track, and a slice'],
    ['Enter, P', 'Open or close a process, pin a row'],
    ['F, 0', 'Zoom to the selection, or to all'],
    ['M, drag', 'Filter by time, and give totals'],
  ],
  'Flame graph': [
    ['↑ ↓ ← →', 'Select a function'],
    ['Enter, click', 'Zoom to it'],
    ['Esc', 'Show all'],
    ['F, M, X, C', 'Focus, merge, drop or collapse it'],
    ['← → in the call tree', 'Close or open a row'],
    ['W S, A D', 'Zoom and pan, in time order'],
  ],
  Filters: [
    ['openat', 'A bare word finds the rows that have it'],
    ['prev_pid == 0', 'A field, with == != < <= > >= or &'],
    ['$comm ~ "k*"', "The thread's name, by a glob"],
    ['$cpu $pid $tid', "The event's own"],
    ['&& || ! ( )', 'Combine comparisons'],
  ],
};

function section([title, facts]: [string, readonly Fact[]]): JSX.Element {
  return (
    <section key={title}>
      <h2>{title}</h2>
      <Facts facts={facts} />
    </section>
  );
}

export function Help({ host }: { host: Host }): JSX.Element {
  return (
    <dialog id="help" class="popup help" popover="auto" aria-label="Keys and filters">
      {Object.entries(SECTIONS).map(section)}
      <section>
        <ManualLink host={host} page="reference/viewer">
          Read the manual
        </ManualLink>
      </section>
    </dialog>
  );
}
