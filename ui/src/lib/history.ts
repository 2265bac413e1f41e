const DEPTH = 200;

/** A value with what came before it and what was undone. */
export interface History<T> {
  past: T[];
  present: T;
  future: T[];
  /** The gesture that made the present value. */
  gesture?: symbol;
}

export const begin = <T>(present: T): History<T> => ({ past: [], present, future: [] });

/** Changes that share a gesture, such as one drag, are undone together. */
export function record<T>(history: History<T>, present: T, gesture?: symbol): History<T> {
  if (present === history.present) return history;
  const continues = gesture !== undefined && gesture === history.gesture;
  const past = continues ? history.past : [...history.past, history.present].slice(-DEPTH);
  return { past, present, future: [], gesture };
}

export function back<T>(history: History<T>): History<T> {
  const present = history.past.at(-1);
  if (present === undefined) return history;
  return { past: history.past.slice(0, -1), present, future: [history.present, ...history.future] };
}

export function forward<T>(history: History<T>): History<T> {
  const [present, ...future] = history.future;
  return present === undefined ? history : { past: [...history.past, history.present], present, future };
}
