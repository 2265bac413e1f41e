import { create } from "zustand";
import { speak, t } from "../messages";
import { languageOf, usePreferences, type Theme } from "./preferences";

/** The preferences with "system" worked out. `wording` changes when every text must be written afresh. */
export const useLook = create<{ theme: Theme; wording: string }>(() => ({ theme: "light", wording: "" }));

export function followPreferences() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  function apply() {
    const preferences = usePreferences.getState();
    const system = systemIsDark.matches ? "dark" : "light";
    const theme = preferences.theme === "system" ? system : preferences.theme;
    speak(languageOf(preferences));
    document.documentElement.lang = t.locale;
    document.documentElement.dataset.theme = theme;
    useLook.setState({ theme, wording: `${t.locale} ${preferences.units}` });
  }
  systemIsDark.addEventListener("change", apply);
  usePreferences.subscribe(apply);
  apply();
}

const styles = new Map<string, string>();

/** A variable of the style sheet, for drawing on a canvas. */
export function themed(name: string): string {
  const key = `${useLook.getState().theme} ${name}`;
  const value = styles.get(key) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  styles.set(key, value);
  return value;
}
