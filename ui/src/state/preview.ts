import { create } from "zustand";
import { api } from "../api/client";
import type { Mission, Preview } from "../api/generated";
import { latestOnly } from "../lib/latest";
import { useMission } from "./editor";
import { causeOf } from "./notices";

interface Planned {
  /** The version that was planned. */
  mission: Mission | null;
  preview: Preview | null;
  failure: string | null;
}

const usePlanned = create<Planned>(() => ({ mission: null, preview: null, failure: null }));

export const requestPlan = latestOnly(api.plan, (mission, outcome) => {
  usePlanned.setState(
    "reply" in outcome
      ? { mission, preview: outcome.reply, failure: null }
      : { mission, preview: null, failure: causeOf(outcome.error) },
  );
});

/** The newest plan. While it is `pending` it belongs to an earlier version of the mission. */
export function usePreview() {
  const { mission, preview, failure } = usePlanned();
  const pending = useMission() !== mission;
  return { preview, failure, pending, unplannable: !pending && !preview?.sorties.length };
}
