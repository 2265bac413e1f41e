import { CircleAlert } from "lucide-react";
import { useId, useState, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { t } from "../messages";
import { causeOf, dismiss, notify } from "../state/notices";

/** Texts that the station has yet to read. */
const commits = new Set<Promise<unknown>>();

/**
 * Makes the mission agree with the screen: takes what is being typed, and if any field holds
 * something that was refused, goes there and returns false.
 */
export async function settleFields(): Promise<boolean> {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  await Promise.all(commits);
  const refused = document.querySelector<HTMLElement>(":is(.plan-screen, dialog) [aria-invalid=true]");
  if (!refused) {
    dismiss("field");
    return true;
  }
  refused.closest("details")?.setAttribute("open", "");
  refused.focus();
  notify({ tone: "error", topic: "field", title: t.fields.mendFirst });
  return false;
}

/** Does something once the mission agrees with the screen, and otherwise not at all. */
export const whenSettled = (action: () => void) => void settleFields().then((settled) => settled && action());

export type Layout = "row" | "stacked" | "bare";

export interface FieldProps {
  name: string;
  label: string;
  text: string;
  /** Why a text is refused, if it is. */
  check?: (text: string) => string | null;
  /** May also refuse the text later, by rejecting. */
  onCommit: (text: string) => unknown;
  unit?: string;
  placeholder?: string;
  layout?: Layout;
}

/** A text that is taken on Enter or on leaving, so that half of a number is never used. Escape puts it back. */
export function Field({ name, label, text, check, onCommit, unit, placeholder, layout = "row" }: FieldProps) {
  const id = useId();
  const [draft, setDraft] = useState<{ over: string; typed: string; refusal?: string } | null>(null);
  if (draft && draft.over !== text) setDraft(null);
  const refusal = draft && (draft.refusal ?? check?.(draft.typed));

  const commit = () => {
    if (!draft || refusal) return;
    setDraft(null);
    const answer = draft.typed !== text && onCommit(draft.typed);
    if (!(answer instanceof Promise)) return;
    const settled = answer
      .catch((error: unknown) => flushSync(() => setDraft({ ...draft, refusal: causeOf(error) })))
      .finally(() => commits.delete(settled));
    commits.add(settled);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing || !draft || !["Enter", "Escape"].includes(event.key)) return;
    // Or the key would also send or close the dialog around the field.
    event.preventDefault();
    if (event.key === "Enter") commit();
    else setDraft(null);
  };

  return (
    <div className={`field ${layout}`}>
      <label htmlFor={id}>{label}</label>
      <span className="input">
        <input
          id={id}
          name={name}
          value={draft?.typed ?? text}
          placeholder={placeholder}
          autoComplete="off"
          spellCheck={false}
          aria-invalid={Boolean(refusal)}
          aria-describedby={refusal ? `${id}-refusal` : undefined}
          onChange={({ target }) => setDraft({ over: text, typed: target.value })}
          onBlur={commit}
          onKeyDown={onKeyDown}
        />
        {unit && <span className="unit">{unit}</span>}
      </span>
      {refusal && (
        <p className="refusal" id={`${id}-refusal`} role="alert">
          <CircleAlert />
          {refusal}
        </p>
      )}
    </div>
  );
}
