import { picked } from '../loading/dropped.js';
import type { Loader } from '../loading/loader.js';
import type { Wanted } from '../state/recording.js';

/** Shows the browser's dialog, and opens what the user chooses. */
export function pick(loader: Loader, what: Wanted): void {
  const input = document.getElementById('picker') as HTMLInputElement;
  input.webkitdirectory = what === 'folder';
  input.onchange = (): void => {
    const files = [...(input.files ?? [])];
    input.value = '';
    if (files.length === 0) return;
    if (what === 'formats') loader.borrowFormats(files);
    else loader.take(picked(files));
  };
  input.click();
}
