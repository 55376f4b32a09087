const KEY = "theme";
const systemIsDark = () => matchMedia("(prefers-color-scheme: dark)");

function apply(dark: boolean) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}

/** Follows the system's theme, unless `chosen` overrides it. */
export function followTheme(chosen: () => string | null = () => null) {
  const update = () => apply(chosen() === null ? systemIsDark().matches : chosen() === "dark");
  systemIsDark().addEventListener("change", update);
  update();
}

export const savedTheme = () => localStorage.getItem(KEY);

/** Switching back to the system's theme follows the system again. */
export function switchTheme() {
  const dark = document.documentElement.dataset.theme !== "dark";
  if (dark === systemIsDark().matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, dark ? "dark" : "light");
  apply(dark);
}
