import type { ReactNode } from "react";

/** Fields under a heading that folds them away. */
export function Group({ title, open, children }: { title: string; open?: boolean; children: ReactNode }) {
  return (
    <details className="group" open={open}>
      <summary>{title}</summary>
      <div>{children}</div>
    </details>
  );
}
