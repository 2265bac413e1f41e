import { create } from "zustand";
import { api } from "../api/client";
import type { Mission, Preview } from "../api/generated";
import { latestOnly } from "../lib/latest";
import { useMission } from "./editor";
import { causeOf } from "./notices";

interface Planned {
  /** The version that was planned in full. A quick plan, drawn meanwhile, is not what would be flown. */
  mission: Mission | null;
  preview: Preview | null;
  failure: string | null;
}

/** How long the mission must rest before it is planned in full. */
const REST_MS = 200;

const usePlanned = create<Planned>(() => ({ mission: null, preview: null, failure: null }));

let wanted: Mission | null = null;
let resting: ReturnType<typeof setTimeout> | undefined;
let full = new AbortController();

const planQuickly = latestOnly(
  (mission: Mission) => api.plan(mission, true),
  (_, outcome) => {
    if ("reply" in outcome && usePlanned.getState().mission !== wanted) {
      usePlanned.setState({ mission: null, preview: outcome.reply, failure: null });
    }
  },
);

const planFully = latestOnly(
  (mission: Mission) => api.plan(mission, false, (full = new AbortController()).signal),
  (mission, outcome) => {
    if (mission !== wanted) return;
    if ("reply" in outcome) usePlanned.setState({ mission, preview: outcome.reply, failure: null });
    else if (!full.signal.aborted) usePlanned.setState({ mission, preview: null, failure: causeOf(outcome.error) });
  },
);

/** Plans a version of the mission. While it is `moving`, a quick plan follows the user's hand. */
export function requestPlan(mission: Mission, moving = false) {
  wanted = mission;
  full.abort();
  clearTimeout(resting);
  if (moving) planQuickly(mission);
  resting = setTimeout(() => planFully(mission), moving ? REST_MS : 0);
}

/** The newest plan. While it is `pending` it is a quick one, or belongs to an earlier version of the mission. */
export function usePreview() {
  const { mission, preview, failure } = usePlanned();
  const pending = useMission() !== mission;
  return { preview, failure, pending, unplannable: !pending && !preview?.sorties.length };
}
