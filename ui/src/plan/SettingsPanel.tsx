import { Mountain } from "lucide-react";
import type { ReactNode } from "react";
import type { AircraftProfile, Ground, Limits } from "../api/generated";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { NumberField } from "../components/Field";
import { t } from "../messages";
import { editSettings, useMission } from "../state/editor";
import { loadElevation } from "./files";

const { m, mPerS, mPerS2, min, s, percent } = t.units;

type Key = keyof typeof t.settings.names;

/** `per` is how many of the model's units make one of those shown. Ranges are the planner's to judge. */
interface Spec {
  unit?: string;
  whole?: boolean;
  per?: number;
}

const FLIGHT = {
  altitude_m: { unit: m },
  speed_m_s: { unit: mPerS },
  spacing_m: { unit: m },
} satisfies Partial<Record<Key, Spec>>;

const PROFILE: Record<keyof AircraftProfile, Spec> = {
  endurance_s: { unit: min, per: 60 },
  turn_radius_m: { unit: m },
  tank_l: {},
  swap_s: { unit: s },
  top_speed_m_s: { unit: mPerS },
  acceleration_m_s2: { unit: mPerS2 },
  climb_m_s: { unit: mPerS },
  descent_m_s: { unit: mPerS },
  max_mission_items: { whole: true },
};

const LIMITS: Record<keyof Limits, Spec> = {
  wind_m_s: { unit: mPerS },
  ceiling_m: { unit: m },
  clearance_m: { unit: m },
  zone_margin_m: { unit: m },
  separation_m: { unit: m },
  reserve_percent: { unit: percent },
};

interface NumbersProps<K extends Key> {
  specs: Record<K, Spec>;
  values: Record<NoInfer<K>, number>;
  onChange: (change: Partial<Record<K, number>>) => void;
}

function Numbers<K extends Key>({ specs, values, onChange }: NumbersProps<K>) {
  return (Object.entries(specs) as [K, Spec][]).map(([key, { per = 1, ...spec }]) => (
    <NumberField
      key={key}
      name={key}
      label={t.settings.names[key]}
      value={values[key] / per}
      onChange={(value) => onChange({ [key]: value * per } as Partial<Record<K, number>>)}
      {...spec}
    />
  ));
}

function Group({ title, open, children }: { title: string; open?: boolean; children: ReactNode }) {
  return (
    <details open={open}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

export const stateFlatGround = () => editSettings({ ground: { kind: "flat" } });

function GroundChoice({ ground }: { ground: Ground }) {
  const { flat, flatHint, file, noFile, otherFile } = t.settings.ground;
  return (
    <>
      <Choice name="ground" label={flat} hint={flatHint} checked={ground.kind === "flat"} onChange={stateFlatGround} />
      <Choice
        name="ground"
        label={file}
        hint={ground.kind === "elevation" ? ground.name : noFile}
        checked={ground.kind === "elevation"}
        onChange={loadElevation}
      />
      {ground.kind === "elevation" && (
        <Button icon={Mountain} onClick={loadElevation}>
          {otherFile}
        </Button>
      )}
    </>
  );
}

export function SettingsPanel() {
  const { settings } = useMission();
  const { fleet, limits } = settings;
  return (
    <div className="settings">
      <Group title={t.settings.flight} open>
        <Numbers specs={FLIGHT} values={settings} onChange={editSettings} />
        <Choice
          type="checkbox"
          label={t.settings.repeatable}
          hint={t.settings.repeatableHint}
          checked={settings.repeatable}
          onChange={({ target }) => editSettings({ repeatable: target.checked })}
        />
      </Group>
      <Group title={t.settings.ground.title} open>
        <GroundChoice ground={settings.ground} />
      </Group>
      {fleet.map((group, index) => (
        <Group key={index} title={t.settings.profile}>
          <Numbers
            specs={PROFILE}
            values={group.profile}
            onChange={(change) =>
              editSettings({ fleet: fleet.with(index, { ...group, profile: { ...group.profile, ...change } }) })
            }
          />
        </Group>
      ))}
      <Group title={t.settings.limits}>
        <Numbers
          specs={LIMITS}
          values={limits}
          onChange={(change) => editSettings({ limits: { ...limits, ...change } })}
        />
      </Group>
    </div>
  );
}
