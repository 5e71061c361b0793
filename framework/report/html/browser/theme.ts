import { recall, remember } from "./memory.ts";

const { dataset } = document.documentElement;

export function restoreTheme(): void {
  const theme = recall("localStorage", "theme");
  if (theme) dataset.theme = theme;
}

export function switchTheme(): void {
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  remember("localStorage", "theme", dataset.theme);
}
