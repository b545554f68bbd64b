import type { JSX } from 'preact';
import { titleOf } from './describe.js';
import type { Band, Placing, Stage } from './stage.js';

function item({ lane }: Placing): JSX.Element {
  const fold = lane.isOpen === undefined ? '' : lane.isOpen ? ', open' : ', closed';
  return <li key={lane.id}>{titleOf(lane) + fold}</li>;
}

function list(label: string, { placings }: Band): JSX.Element | false {
  return placings.length > 0 && <ul aria-label={label}>{placings.map(item)}</ul>;
}

/** The rows on the canvas, for those who cannot see it. */
export function RowList({ stage }: { stage: Stage }): JSX.Element {
  return (
    <div class="row-list">
      {list('Pinned rows', stage.pinned)}
      {list('Rows in view', stage.scrolled)}
      {list('Related rows', stage.related)}
    </div>
  );
}
