/** Actions by `event.key`, with letters in lower case. */
export type KeyMap = Readonly<Record<string, (() => void) | undefined>>;

/** Runs a key's action, and leaves the browser's own shortcuts alone. */
export function handleKey(event: KeyboardEvent, keys: KeyMap): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}
