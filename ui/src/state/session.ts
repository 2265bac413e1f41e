import { create } from "zustand";
import { api, RequestError } from "../api/client";
import type { Info, Mission } from "../api/generated";
import { RETRY_MS } from "../api/transport";
import { latestOnly } from "../lib/latest";
import { t } from "../messages";
import { currentMission, startEditing, useEditor } from "./editor";
import { causeOf, dismiss, notifyFailure } from "./notices";
import { requestPlan } from "./preview";
import { useStation } from "./station";

/** `info` is set once the mission is open. */
export const useSession = create<{ info: Info | null; failure: string | null }>(() => ({ info: null, failure: null }));

export function stationInfo(): Info {
  const { info } = useSession.getState();
  if (!info) throw new Error("the session has not started");
  return info;
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const DRAFT_REST_MS = 150;

let draftFailed = false;

const saveDraft = latestOnly(
  (mission: Mission) => api.saveDraft(mission).then(() => pause(DRAFT_REST_MS)),
  (_, outcome) => {
    draftFailed = "error" in outcome;
    if ("error" in outcome) notifyFailure("draft", t.files.draftFailed, outcome.error);
    else dismiss("draft");
  },
);

async function readDraft(): Promise<Mission | null> {
  try {
    return await api.draft();
  } catch (error) {
    if (!(error instanceof RequestError && error.code)) throw error;
    notifyFailure("file", t.files.draftUnreadable, error);
    return null;
  }
}

async function open() {
  const [info, sample, draft] = await Promise.all([api.info(), api.sample(), readDraft()]);
  const mission = draft ?? sample;
  // Whether a draft was ever saved to a file is not known, so it counts as unsaved.
  startEditing(mission, mission.features.length === 0 || JSON.stringify(mission) === JSON.stringify(sample));
  requestPlan(mission);
  useEditor.subscribe(({ history: { present } }, before) => {
    if (present === before.history.present) return;
    requestPlan(present);
    saveDraft(present);
  });
  useStation.subscribe(({ lost }, before) => {
    if (lost || !before.lost) return;
    requestPlan(currentMission());
    if (draftFailed) saveDraft(currentMission());
  });
  addEventListener("beforeunload", (event) => {
    if (draftFailed) event.preventDefault();
  });
  useSession.setState({ info, failure: null });
}

/** Opens the draft, or the sample on a first start, and from then on plans and autosaves each change. */
export function startSession() {
  open().catch((error: unknown) => {
    useSession.setState({ failure: causeOf(error) });
    setTimeout(startSession, RETRY_MS);
  });
}
