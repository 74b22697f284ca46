export const themes = ["system", "light", "dark"];

const KEY = "sundew.theme";

export const currentTheme = () => localStorage.getItem(KEY) ?? "system";

export function applyTheme(): void {
  document.documentElement.dataset.theme = currentTheme();
}

export function chooseTheme(theme: string): void {
  localStorage.setItem(KEY, theme);
  applyTheme();
}
