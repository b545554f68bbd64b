// Tells whether two recordings count the same thing, however perf spelled and sampled it.

/** Terms that change how an event is sampled, and not what it counts. */
const SAMPLING_TERM = /\b(?:period|freq|call-graph|stack-size|max-stack)=[^,/]*,?/g;
const MODIFIERS = /(?<=[:/])[ukhIGHpPSDWeb]+(?=\/?$)/;

/** Equal for `cycles:P` and `cpu/cycles,freq=99/`, but not for `cycles:u`, which counts less. */
export function countedBy(event: string): string {
  const modifiers = MODIFIERS.exec(event)?.[0] ?? '';
  const name = event
    .replace(MODIFIERS, '')
    .replace(SAMPLING_TERM, '')
    .replace(/[:,/]+$/, '')
    .replace(/^cpu\//, '')
    .replace(/^cpu-cycles$/, 'cycles');
  const hasUser = modifiers.includes('u');
  return hasUser === modifiers.includes('k') ? name : `${name}:${hasUser ? 'u' : 'k'}`;
}
