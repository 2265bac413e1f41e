import { useId } from "react";
import type { Layout } from "./Field";

interface Props<Value extends string> {
  name: string;
  label: string;
  /** Null shows the prompt, which makes the list a menu. */
  value: Value | null;
  options: readonly (readonly [value: Value, label: string])[];
  onChange: (value: Value) => void;
  prompt?: string;
  layout?: Layout;
  disabled?: boolean;
}

/** The options of a list whose labels are a part of the message catalogue. */
export const optionsOf = <Value extends string>(labels: Record<Value, string>) =>
  Object.entries(labels) as [Value, string][];

export function Select<Value extends string>(props: Props<Value>) {
  const { name, label, value, options, onChange, prompt = label, layout = "row", disabled } = props;
  const id = useId();
  const shown = options.findIndex(([option]) => option === value);
  return (
    <div className={`field choose ${layout}`}>
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        name={name}
        disabled={disabled}
        value={shown < 0 ? "\0" : (value ?? "")}
        onChange={({ target }) => onChange(target.value as Value)}
      >
        {shown < 0 && (
          <option value={"\0"} disabled>
            {prompt}
          </option>
        )}
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
