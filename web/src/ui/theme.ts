const key = "quorate.theme";

export const storedTheme = () => localStorage.getItem(key) ?? "system";

export function applyTheme(theme: string) {
  localStorage.setItem(key, theme);
  document.documentElement.dataset.theme = theme;
}
