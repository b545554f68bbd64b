import type { Address } from '../state/address.js';

export interface Example {
  readonly title: string;
  readonly about: string;
  /** The view that shows it best. */
  readonly view: Address['view'];
  readonly hasSymbols?: boolean;
}

/** By the name of the file in examples/. */
export const EXAMPLES: ReadonlyMap<string, Example> = new Map([
  [
    'scheduler',
    { title: 'Scheduler', about: 'Who ran on each CPU, and who had to wait', view: 'timeline' },
  ],
  [
    'profile',
    {
      title: 'Profile',
      about: 'Where five small programs spent their time',
      view: 'flame',
      hasSymbols: true,
    },
  ],
  [
    'eventheader',
    { title: 'EventHeader', about: 'Typed events and activities of a mock shop', view: 'events' },
  ],
]);
