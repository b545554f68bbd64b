import type { TraceWarning } from 'perf-data';
import type { JSX } from 'preact';
import { navigate } from '../state/address.js';
import { NO_RANGE } from '../state/filter.js';
import { warningText, warningTitle } from '../text/warnings.js';
import { Button } from '../widgets/button.js';
import { pick } from './picker.js';

const COPY_AGAIN = 'If the original is larger, copy it again. The views show what could be read.';

/** What to do, where the library's message does not say. */
const ADVICE: Readonly<Record<string, string>> = {
  truncated: COPY_AGAIN,
  damaged: 'Copy it again, in binary mode, and compare checksums.',
  'bad-compression': 'Copy it again, in binary mode, and compare checksums.',
  unfinished: 'Stop perf with Ctrl+C and wait for it, so that it writes the rest.',
  'missing-formats': 'A whole recording of the same events, from the same boot, has them.',
  'lost-events': 'The timeline marks the gaps.',
  'late-events': 'The table of events shows them in time order.',
};

type Remedy = [title: string, run: () => void];

const ADD_SYMBOLS: Remedy[] = [
  ['Add symbols', (): void => pick('files')],
  ['Add a folder of symbols', (): void => pick('folder')],
];

const REMEDIES: Readonly<Record<string, Remedy[]>> = {
  'symbols-missing': ADD_SYMBOLS,
  'build-id-mismatch': ADD_SYMBOLS,
  'missing-parts': [['Open the folder', (): void => pick('folder')]],
  'missing-formats': [['Choose one', (): void => pick('formats')]],
  'untimed-events': [['Remove the range', (): void => navigate(NO_RANGE)]],
};

function remedy([title, run]: Remedy): JSX.Element {
  return (
    <Button key={title} class="link" onClick={run}>
      {title}
    </Button>
  );
}

function item(warning: TraceWarning): JSX.Element {
  return (
    <li key={warning.code}>
      <strong>{warningTitle(warning)}</strong>
      <p>
        {warningText(warning)} {ADVICE[warning.code]} {REMEDIES[warning.code]?.map(remedy)}
      </p>
    </li>
  );
}

/** Each warning, with what to do about it. */
export function WarningList({ warnings }: { warnings: readonly TraceWarning[] }): JSX.Element {
  return <ul class="warning-list">{warnings.map(item)}</ul>;
}
