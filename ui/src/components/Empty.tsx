import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** Stands where a list would, and says what to do next. */
export function Empty(props: { icon?: LucideIcon; title?: string; hint: string; children?: ReactNode }) {
  const { icon: Icon, title, hint, children } = props;
  return (
    <div className="empty">
      {Icon && <Icon />}
      {title && <h2>{title}</h2>}
      <p>{hint}</p>
      {children}
    </div>
  );
}
