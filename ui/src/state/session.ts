import { create } from "zustand";
import { access, api, failedWith, RequestError, type Caller } from "../api/client";
import type { Camera, Info, Mission } from "../api/generated";
import { RETRY_MS } from "../api/transport";
import { latestOnly } from "../lib/latest";
import { t } from "../messages";
import { currentMission, startEditing, useEditor } from "./editor";
import { loadSources } from "./maps";
import { causeOf, dismiss, notifyFailure } from "./notices";
import { requestPlan } from "./preview";
import { useStation } from "./station";

interface Session {
  /** Set once the mission is open. */
  info: Info | null;
  cameras: Camera[];
  /** Who is signed in. The window has no sign-in, and may do everything. */
  caller: Caller | null;
  signedOut: boolean;
  failure: string | null;
}

export const useSession = create<Session>(() => ({
  info: null,
  cameras: [],
  caller: null,
  signedOut: false,
  failure: null,
}));

const mayAct = ({ caller }: Session) => caller?.role !== "viewer";
export const useMayAct = () => useSession(mayAct);

async function identify() {
  const caller = await api.session().catch((error: unknown) => {
    if (failedWith(error, "not_found")) return null;
    throw error;
  });
  useSession.setState({ caller, signedOut: false });
}

/** The open mission stays as it is while a lapsed session is renewed. */
export async function signIn(name: string, password: string) {
  await api.signIn(name, password);
  await identify();
}

export async function signOut() {
  await api.signOut();
  location.reload();
}

export function stationInfo(): Info {
  const { info } = useSession.getState();
  if (!info) throw new Error("the session has not started");
  return info;
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const DRAFT_REST_MS = 150;

let draftFailed = false;

const saveDraft = latestOnly(
  async (mission: Mission) => {
    if (mayAct(useSession.getState())) await api.saveDraft(mission);
    await pause(DRAFT_REST_MS);
  },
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
  await identify();
  const [info, sample, draft, cameras] = await Promise.all([api.info(), api.sample(), readDraft(), api.cameras()]);
  loadSources().catch((error: unknown) => notifyFailure("maps", t.maps.unreadable, error));
  const mission = draft ?? sample;
  // Whether a draft was ever saved to a file is not known, so it counts as unsaved.
  startEditing(mission, mission.features.length === 0 || JSON.stringify(mission) === JSON.stringify(sample));
  requestPlan(mission);
  useEditor.subscribe(({ history: { present, gesture } }, before) => {
    if (present === before.history.present) return;
    requestPlan(present, gesture !== undefined);
    saveDraft(present);
  });
  useStation.subscribe(({ lost }, before) => {
    // The event stream does not say why it ended, and a lapsed session is one cause.
    if (lost) identify().catch(() => undefined);
    if (lost || !before.lost) return;
    requestPlan(currentMission());
    if (draftFailed) saveDraft(currentMission());
  });
  addEventListener("beforeunload", (event) => {
    if (draftFailed) event.preventDefault();
  });
  useSession.setState({ info, cameras, failure: null });
}

/** Opens the draft, or the sample on a first start, and from then on plans and autosaves each change. */
export async function startSession() {
  access.addEventListener("signed-out", () => useSession.setState({ signedOut: true }));
  while (!useSession.getState().info) {
    await open().catch((error: unknown) => {
      useSession.setState({ failure: causeOf(error) });
      return pause(RETRY_MS);
    });
  }
}
