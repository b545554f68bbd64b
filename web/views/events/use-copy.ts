import { useLayoutEffect, useState } from 'preact/hooks';

export interface Copier {
  /** For a moment after a copy, this says how it went. */
  readonly outcome: string | undefined;
  /** `text` has been through text/pasting.ts. */
  copy(what: string, text: string | Promise<string>): Promise<void>;
}

const SHOWN_MILLISECONDS = 2500;

export function useCopy(): Copier {
  const [last, setLast] = useState<{ outcome: string }>();
  useLayoutEffect((): (() => void) => {
    const timer = setTimeout(setLast, SHOWN_MILLISECONDS, undefined);
    return (): void => clearTimeout(timer);
  }, [last]);

  async function copy(what: string, text: string | Promise<string>): Promise<void> {
    try {
      await navigator.clipboard.writeText(await text);
      setLast({ outcome: `Copied the ${what}` });
    } catch {
      const cause = isSecureContext ? '' : ', since the page is not served over HTTPS';
      setLast({ outcome: `The browser did not let the ${what} be copied${cause}` });
    }
  }
  return { outcome: last?.outcome, copy };
}
