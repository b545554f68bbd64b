import type { JSX } from 'preact';
import { pasteable } from '../../text/pasting.js';
import { Button } from '../../widgets/button.js';
import { useCopy } from '../events/use-copy.js';

/** It shows while the pointer or the focus is on its line. */
export function CopyButton({ name, text }: { name: string; text: string }): JSX.Element {
  const { outcome, copy } = useCopy();
  return (
    <>
      <Button
        class="copy-button"
        title="Copy"
        aria-label={`Copy ${name}`}
        onClick={(): Promise<void> => copy('value', pasteable(text))}
      />
      {outcome && <output class="copy-outcome">{outcome}</output>}
    </>
  );
}
