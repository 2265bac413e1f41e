import type { Language } from "../state/preferences";
import { app as enApp } from "./en/app";
import { fly as enFly } from "./en/fly";
import { mission as enMission } from "./en/mission";
import { plan as enPlan } from "./en/plan";
import { app as zhApp } from "./zh/app";
import { fly as zhFly } from "./zh/fly";
import { mission as zhMission } from "./zh/mission";
import { plan as zhPlan } from "./zh/plan";

// Each part of a translation has the type of its English part, so a missing text does not compile.
const LANGUAGES = {
  en: { ...enApp, ...enMission, ...enPlan, ...enFly },
  zh: { ...zhApp, ...zhMission, ...zhPlan, ...zhFly },
};

/** Every word that the interface shows. Read it while rendering, never while a module loads: it changes. */
export let t = LANGUAGES.en;

export function speak(language: Language) {
  t = LANGUAGES[language];
}
