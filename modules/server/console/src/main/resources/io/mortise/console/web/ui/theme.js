const STORAGE_KEY = 'mortise-theme';

/** Until the user chooses a theme, the system's applies. */
export function applyStoredTheme() {
  const theme = localStorage.getItem(STORAGE_KEY);
  if (theme) {
    document.documentElement.dataset.theme = theme;
  }
}

export function toggleTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const current = document.documentElement.dataset.theme ?? system;
  localStorage.setItem(STORAGE_KEY, current === 'dark' ? 'light' : 'dark');
  applyStoredTheme();
}

/** Resolves one of the colours in theme.css, for drawing on a canvas. */
export function themeColor(name) {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${name})`;
  const color = getComputedStyle(probe).color;
  probe.remove();
  return color;
}
