import { create } from "zustand";

export interface Notice {
  tone: "success" | "warning" | "error";
  title: string;
  /** A notice with details stays until it is dismissed. One without leaves by itself. */
  details?: string[];
  /** A later notice on the same topic replaces this one. */
  topic: string;
}

export interface Question {
  title: string;
  body: string;
  /** Cancelling is always offered as well, and is the default. */
  choices: { label: string; danger?: boolean }[];
  /** Whether it concerns real aircraft, where it concerns aircraft at all. */
  live?: boolean | null;
}

interface Notices {
  notices: Notice[];
  /** The first is on screen. */
  questions: (Question & { id: number; answer: (choice: number | null) => void })[];
}

const BRIEF_MS = 4000;
let asked = 0;

export const useNotices = create<Notices>(() => ({ notices: [], questions: [] }));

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

/** The index of the user's choice, or null if they cancel. */
export function ask(question: Question): Promise<number | null> {
  const id = ++asked;
  return new Promise((resolve) => {
    const answer = (choice: number | null) => {
      useNotices.setState(({ questions }) => ({ questions: questions.filter((open) => open.id !== id) }));
      resolve(choice);
    };
    useNotices.setState(({ questions }) => ({ questions: [...questions, { ...question, id, answer }] }));
  });
}

export async function confirmDanger(text: { title: string; body: string; action: string }, live?: boolean | null) {
  return (await ask({ ...text, live, choices: [{ label: text.action, danger: true }] })) !== null;
}
