import { create } from "zustand";

export interface Notice {
  tone: "success" | "warning" | "error";
  title: string;
  /** A notice with details stays until it is dismissed. One without leaves by itself. */
  details?: string[];
  /** A later notice on the same topic replaces this one. */
  topic: string;
}

const BRIEF_MS = 4000;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

function drop(unwanted: (notice: Notice) => boolean) {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => !unwanted(notice)) }));
}

export const dismiss = (topic: string) => drop((notice) => notice.topic === topic);

export function notify(notice: Notice) {
  dismiss(notice.topic);
  useNotices.setState(({ notices }) => ({ notices: [...notices, notice] }));
  if (!notice.details) setTimeout(() => drop((shown) => shown === notice), BRIEF_MS);
}

export const causeOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function notifyFailure(topic: string, title: string, error: unknown) {
  notify({ tone: "error", topic, title, details: [causeOf(error)] });
}

/** Runs something that the user asked for, and shows the cause under `title` if it fails. */
export function attempt(topic: string, title: string, action: () => Promise<unknown>) {
  action().catch((error: unknown) => notifyFailure(topic, title, error));
}

/** Says that something was done, with whatever the user should know about it. */
export function notifyDone(topic: string, title: string, notes: string[] = []) {
  notify(notes.length > 0 ? { tone: "warning", topic, title, details: notes } : { tone: "success", topic, title });
}
