import { useLayoutEffect, useState } from 'preact/hooks';

type Theme = 'light' | 'dark';

const STORAGE_KEY = 'kernlet-theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (prefersDark.matches ? 'dark' : 'light');

/** Browsers throw where storage is blocked. The choice then lasts for the visit. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Follows the system until the visitor chooses. */
export function ThemeButton() {
  const [system, setSystem] = useState(systemTheme);
  const [chosen, setChosen] = useState(() => withStorage((storage) => storage.getItem(STORAGE_KEY)));
  const theme = chosen === 'light' || chosen === 'dark' ? chosen : system;
  const other = theme === 'dark' ? 'light' : 'dark';
  useLayoutEffect(() => prefersDark.addEventListener('change', () => setSystem(systemTheme())), []);
  useLayoutEffect(() => document.documentElement.setAttribute('data-theme', theme), [theme]);
  const toggle = (): void => {
    setChosen(other);
    withStorage((storage) => storage.setItem(STORAGE_KEY, other));
  };
  return (
    <button type="button" class="quiet theme" aria-label={`Use the ${other} theme`} onClick={toggle}>
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
