import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { AircraftGroup, Camera } from "../api/generated";

export type Language = "en" | "zh";
export type Theme = "light" | "dark";

/** What this user likes on this computer. Nothing here changes how a mission is flown. */
export interface Preferences {
  language: Language | "system";
  theme: Theme | "system";
  units: "metric" | "imperial";
  sound: boolean;
  snap: boolean;
  /** The id of a map source. */
  map: string | null;
  /** Types kept for other missions. A mission holds its own copy. */
  aircraft: AircraftGroup[];
  cameras: Camera[];
}

const DEFAULTS: Preferences = {
  language: "system",
  theme: "system",
  units: "metric",
  sound: true,
  snap: true,
  map: null,
  aircraft: [],
  cameras: [],
};

export const usePreferences = create(persist(() => DEFAULTS, { name: "artex.preferences" }));
export const prefer = (change: Partial<Preferences>) => void usePreferences.setState(change);

/** The first of the system's languages that ARTEX speaks. */
export function languageOf({ language }: Preferences, system: readonly string[] = navigator.languages): Language {
  if (language !== "system") return language;
  return system
    .find((tag) => /^(en|zh)\b/i.test(tag))
    ?.toLowerCase()
    .startsWith("zh")
    ? "zh"
    : "en";
}
