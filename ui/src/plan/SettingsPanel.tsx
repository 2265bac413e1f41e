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

/** `per` is how many of the model's units make one of those shown. The planner has the last word on each range. */
interface Spec {
  unit?: string;
  range: [number, number];
  whole?: boolean;
  per?: number;
}

const FLIGHT = {
  aircraft: { range: [1, 200], whole: true },
  altitude_m: { unit: m, range: [1, 1000] },
  speed_m_s: { unit: mPerS, range: [0.1, 100] },
  spacing_m: { unit: m, range: [0.5, 1000] },
} satisfies Partial<Record<Key, Spec>>;

const PROFILE: Record<keyof AircraftProfile, Spec> = {
  endurance_s: { unit: min, range: [0.5, 1440], per: 60 },
  swap_s: { unit: s, range: [0, 86_400] },
  top_speed_m_s: { unit: mPerS, range: [0.1, 100] },
  acceleration_m_s2: { unit: mPerS2, range: [0.1, 20] },
  climb_m_s: { unit: mPerS, range: [0.1, 30] },
  descent_m_s: { unit: mPerS, range: [0.1, 30] },
  max_mission_items: { range: [10, 65_535], whole: true },
};

const LIMITS: Record<keyof Limits, Spec> = {
  ceiling_m: { unit: m, range: [1, 5000] },
  clearance_m: { unit: m, range: [0, 1000] },
  zone_margin_m: { unit: m, range: [0, 5000] },
  separation_m: { unit: m, range: [0, 1000] },
  reserve_percent: { unit: percent, range: [0, 90] },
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
  const { profile, limits } = settings;
  return (
    <div className="settings">
      <Group title={t.settings.flight} open>
        <Numbers specs={FLIGHT} values={settings} onChange={editSettings} />
        <NumberField
          name="photo_every_m"
          label={t.settings.photos}
          unit={m}
          value={settings.photo_every_m}
          range={[0.1, 10_000]}
          onChange={(photo_every_m) => editSettings({ photo_every_m })}
          empty={{ means: t.settings.noPhotos, onChange: () => editSettings({ photo_every_m: null }) }}
        />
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
      <Group title={t.settings.profile}>
        <Numbers
          specs={PROFILE}
          values={profile}
          onChange={(change) => editSettings({ profile: { ...profile, ...change } })}
        />
      </Group>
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
