import { CircleHelp, FlaskConical, Radio } from "lucide-react";
import { t } from "../messages";

/** Null is an aircraft that has not said what it is, and so is treated as real. */
export const modeOf = (live: boolean | null): keyof typeof ICONS =>
  live === null ? "unknown" : live ? "live" : "rehearsal";

const ICONS = { live: Radio, rehearsal: FlaskConical, unknown: CircleHelp };

/** Rehearsal or live, in a word, an icon and a colour. */
export function ModeBadge({ live }: { live: boolean | null }) {
  const mode = modeOf(live);
  const Icon = ICONS[mode];
  return (
    <span className={`mode ${mode}`}>
      <Icon />
      {t.mode[mode]}
    </span>
  );
}

export function Progress({ of: { flown_m, route_m } }: { of: { flown_m: number; route_m: number } }) {
  return <progress aria-label={t.jobs.flown} max={route_m || 1} value={flown_m} />;
}

export function Figure({ label, value, low }: { label: string; value: string | number; low?: boolean }) {
  return (
    <div className={low ? "figure low" : "figure"}>
      <dt>{label}</dt>
      <dd>{value}</dd>
    </div>
  );
}
