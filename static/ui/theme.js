// The light or dark theme.

import { onClick } from "../lib/dom.js";
import { isDarkTheme } from "../state/selection.js";
import { emitChange, state, subscribe, update } from "../state/store.js";

export function initTheme() {
  const deviceQuery = matchMedia("(prefers-color-scheme: dark)");
  state.prefersDark = deviceQuery.matches;
  deviceQuery.addEventListener("change", () => {
    state.prefersDark = deviceQuery.matches;
    emitChange();
  });
  subscribe(() => {
    const theme = isDarkTheme() ? "dark" : "light";
    if (document.documentElement.dataset.theme !== theme) document.documentElement.dataset.theme = theme;
  });
  onClick("theme", () => {
    const isDark = !isDarkTheme();
    update({ theme: isDark === state.prefersDark ? "auto" : isDark ? "dark" : "light" });
  });
}
