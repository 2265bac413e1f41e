import type { ComponentProps } from "react";

/** A radio button or a check box, with a line on what it means. */
export function Choice({ label, hint, ...input }: ComponentProps<"input"> & { label: string; hint?: string }) {
  return (
    <label className="choice">
      <input type="radio" {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
