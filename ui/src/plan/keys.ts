import { useStation } from "../state/station";

/** Whether a key is meant for the editor, rather than for a field, a dialog or another screen. */
export function isForPage({ target }: KeyboardEvent): boolean {
  const taken =
    target instanceof Element && target.closest("input:not([type=radio], [type=checkbox]), textarea, dialog");
  return !taken && useStation.getState().screen === "plan";
}
