import { Store } from './store.js';

export type Theme = 'light' | 'dark';

const KEY = 'perf-data-theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/** A browser that blocks cookies refuses storage too. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

function preferred(): Theme {
  const chosen = storage()?.getItem(KEY);
  if (chosen === 'light' || chosen === 'dark') return chosen;
  return prefersDark.matches ? 'dark' : 'light';
}

function apply(value: Theme): void {
  document.documentElement.dataset.theme = value;
}

export const theme = new Store<Theme>(preferred());
apply(theme.value);
theme.subscribe(apply);
prefersDark.addEventListener('change', (): void => theme.set(preferred()));

export function toggleTheme(): void {
  theme.set(theme.value === 'dark' ? 'light' : 'dark');
  storage()?.setItem(KEY, theme.value);
}
