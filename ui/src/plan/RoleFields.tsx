import type { Pattern, Role } from "../api/generated";
import { Choice } from "../components/Choice";
import { Field } from "../components/Field";
import { Numbers, numberText } from "../components/Numbers";
import { optionsOf, Select } from "../components/Select";
import { parseNumbers } from "../lib/parse";
import { unitOf } from "../lib/units";
import { t } from "../messages";
import { editFeatures } from "../state/editor";

function Heights({ heights, onChange }: { heights: number[]; onChange: (heights: number[]) => void }) {
  const { symbol, shown, stored } = unitOf("length");
  return (
    <Field
      name="heights_m"
      label={t.patterns.heights}
      unit={symbol}
      placeholder={t.patterns.missionAltitude}
      text={heights.map((height) => numberText(shown(height))).join(" ")}
      check={(text) => (parseNumbers(text) ? null : t.fields.notNumbers)}
      onCommit={(text) => onChange(parseNumbers(text)?.map(stored) ?? [])}
    />
  );
}

function PatternFields({ pattern, onChange }: { pattern: Pattern; onChange: (pattern: Pattern) => void }) {
  switch (pattern.kind) {
    case "waypoint":
      return null;
    case "corridor":
      return (
        <Numbers
          of={pattern}
          specs={{ left_m: "length", right_m: "length", structure_height_m: "length" }}
          onChange={onChange}
        />
      );
    case "orbit":
      return (
        <>
          <Numbers
            of={pattern}
            specs={{ radius_m: "length", turns: "laps", target_height_m: "length" }}
            onChange={onChange}
          />
          <Heights heights={pattern.heights_m} onChange={(heights_m) => onChange({ ...pattern, heights_m })} />
        </>
      );
    case "scan":
      return (
        <>
          <Numbers
            of={pattern}
            specs={{
              direction_deg: { quantity: "angle", range: [0, 360], unset: t.patterns.quickest },
              overshoot_m: "length",
            }}
            onChange={onChange}
          />
          <Select
            name="holes"
            label={t.patterns.holes}
            value={pattern.holes ?? "automatic"}
            options={optionsOf(t.patterns.holeMeanings)}
            onChange={(holes) => onChange({ ...pattern, holes: holes === "automatic" ? null : holes })}
          />
          <Choice
            type="checkbox"
            label={t.patterns.crossHatch}
            checked={pattern.cross_hatch}
            onChange={({ target }) => onChange({ ...pattern, cross_hatch: target.checked })}
          />
        </>
      );
  }
}

/** What differs in `after`, so that setting one number for several shapes leaves their others alone. */
function changes<T extends object>(before: T, after: T): object {
  return Object.fromEntries(Object.entries(after).filter(([key, value]) => before[key as keyof T] !== value));
}

/** The parameters of a role that the shapes share. It shows those of the first. */
export function RoleFields({ indices, role }: { indices: number[]; role: Role }) {
  const editRoles = (change: (own: Role) => Role) =>
    editFeatures(indices, (feature) => ({ ...feature, role: change(feature.role) }));
  const setRole = (changed: Role) => editRoles((own) => ({ ...own, ...changes(role, changed) }));
  switch (role.kind) {
    case "work": {
      const setPattern = (changed: Pattern) =>
        editRoles((own) =>
          own.kind === "work" ? { ...own, pattern: { ...own.pattern, ...changes(role.pattern, changed) } } : own,
        );
      return <PatternFields pattern={role.pattern} onChange={setPattern} />;
    }
    case "no_fly":
      return <Numbers of={role} specs={{ radius_m: "length" }} onChange={setRole} />;
    case "obstacle":
      return <Numbers of={role} specs={{ height_m: "length", radius_m: "length" }} onChange={setRole} />;
    default:
      return null;
  }
}
