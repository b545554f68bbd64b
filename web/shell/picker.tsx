import type { JSX } from 'preact';
import { picked } from '../loading/dropped.js';
import type { Loader } from '../loading/loader.js';

export type Wanted = 'files' | 'folder' | 'formats' | 'other' | 'source';

/** Shows the browser's dialog. The `Picker` takes what the user chooses. */
export function pick(what: Wanted): void {
  const input = document.getElementById('picker') as HTMLInputElement;
  input.webkitdirectory = what === 'folder' || what === 'source';
  input.name = what;
  input.click();
}

export function Picker({ loader }: { loader: Loader }): JSX.Element {
  function onChange(event: Event): void {
    const input = event.target as HTMLInputElement;
    const files = [...(input.files ?? [])];
    input.value = '';
    if (files.length === 0) return;
    if (input.name === 'formats') loader.borrowFormats(files);
    else if (input.name === 'other') loader.compareWith(picked(files));
    else if (input.name === 'source') loader.keepSource(picked(files));
    else loader.take(picked(files));
  }
  return <input id="picker" type="file" multiple hidden onChange={onChange} />;
}
