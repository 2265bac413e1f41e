import { CircleAlert } from "lucide-react";
import { useId, useState, type KeyboardEvent } from "react";
import { parseNumber } from "../lib/parse";
import { t } from "../messages";
import { dismiss, notify } from "../state/notices";

/**
 * Makes the mission agree with the screen: takes what is being typed, and if any field holds
 * something that was refused, goes there and returns false.
 */
export function settleFields(): boolean {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  const refused = document.querySelector<HTMLElement>(".plan-screen [aria-invalid=true]");
  if (!refused) {
    dismiss("field");
    return true;
  }
  refused.closest("details")?.setAttribute("open", "");
  refused.focus();
  notify({ tone: "error", topic: "field", title: t.fields.mendFirst });
  return false;
}

interface Props {
  name: string;
  label: string;
  text: string;
  /** Why a text is refused, if it is. */
  check?: (text: string) => string | null;
  onCommit: (text: string) => void;
  unit?: string;
  placeholder?: string;
  layout?: "row" | "stacked" | "bare";
}

/** A text that is taken on Enter or on leaving, so that half of a number is never used. Escape puts it back. */
export function Field({ name, label, text, check, onCommit, unit, placeholder, layout = "row" }: Props) {
  const id = useId();
  const [draft, setDraft] = useState<{ over: string; typed: string } | null>(null);
  if (draft && draft.over !== text) setDraft(null);
  const refusal = draft && check?.(draft.typed);

  const commit = () => {
    if (!draft || refusal) return;
    setDraft(null);
    if (draft.typed !== text) onCommit(draft.typed);
  };
  const onKeyDown = ({ key, nativeEvent }: KeyboardEvent) => {
    if (nativeEvent.isComposing) return;
    if (key === "Enter") commit();
    if (key === "Escape") setDraft(null);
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

interface NumberProps extends Pick<Props, "name" | "label" | "unit" | "layout"> {
  value: number | null;
  range?: [least: number, most: number];
  whole?: boolean;
  onChange: (value: number) => void;
  /** Lets the field be left empty, and says what that means. */
  empty?: { means: string; onChange: () => void };
}

export function NumberField({ value, range = [0, 999_999], whole, onChange, empty, ...rest }: NumberProps) {
  const [least, most] = range;
  const check = (text: string) => {
    if (empty && text.trim() === "") return null;
    const number = parseNumber(text);
    if (number === null) return whole ? t.fields.notWhole : t.fields.notNumber;
    if (whole && !Number.isInteger(number)) return t.fields.notWhole;
    return number < least || number > most ? t.fields.outOfRange(least, most) : null;
  };
  const onCommit = (text: string) => {
    const number = parseNumber(text);
    if (number === null) empty?.onChange();
    else onChange(number);
  };
  const text = value === null ? "" : String(Number(value.toPrecision(10)));
  return <Field {...rest} text={text} check={check} onCommit={onCommit} placeholder={empty?.means} />;
}
