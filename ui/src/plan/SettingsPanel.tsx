import { Mountain } from "lucide-react";
import type { Ground, Limits } from "../api/generated";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { Group } from "../components/Group";
import { Numbers, type Specs } from "../components/Numbers";
import { t } from "../messages";
import { editSettings, useSettings } from "../state/editor";
import { loadElevation } from "./files";
import { SensorsField } from "./FleetPanel";
import { PayloadFields } from "./PayloadFields";

const LIMITS: Required<Specs<Limits>> = {
  ceiling_m: "length",
  clearance_m: "length",
  zone_margin_m: "length",
  separation_m: "length",
  reserve_percent: "percent",
  wind_m_s: "speed",
};

export const setGround = (kind: "flat" | "tiles") => editSettings({ ground: { kind } });

function GroundChoice({ ground }: { ground: Ground }) {
  const { kinds, file, noFile, otherFile } = t.settings.ground;
  return (
    <>
      {(["flat", "tiles"] as const).map((kind) => (
        <Choice
          key={kind}
          name="ground"
          {...kinds[kind]}
          checked={ground.kind === kind}
          onChange={() => setGround(kind)}
        />
      ))}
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
  const settings = useSettings();
  const { payload, needs, wind, limits } = settings;
  // What the payload decides is not offered twice.
  const setsHeight = payload.kind === "survey" && payload.ground_resolution_cm !== null;
  const setsSpacing = payload.kind === "survey" || payload.kind === "spray";
  return (
    <div className="settings">
      <Group title={t.settings.flight} open>
        <Numbers
          of={settings}
          specs={{
            ...(!setsHeight && { altitude_m: "length" }),
            speed_m_s: "speed",
            ...(!setsSpacing && { spacing_m: "length" }),
          }}
          onChange={editSettings}
        />
      </Group>
      <Group title={t.payload.title} open>
        <PayloadFields />
      </Group>
      <Group title={t.settings.ground.title} open>
        <GroundChoice ground={settings.ground} />
      </Group>
      <Group title={t.settings.wind}>
        <Numbers
          of={wind}
          specs={{
            speed_m_s: { quantity: "speed", label: t.settings.windSpeed },
            from_deg: { quantity: "angle", range: [0, 360] },
          }}
          onChange={(wind) => editSettings({ wind })}
        />
      </Group>
      <Group title={t.settings.limits}>
        <Numbers of={limits} specs={LIMITS} onChange={(limits) => editSettings({ limits })} />
      </Group>
      <Group title={t.settings.needs}>
        <SensorsField
          label={t.fleet.sensors}
          sensors={needs.sensors}
          onChange={(sensors) => editSettings({ needs: { ...needs, sensors } })}
        />
        <Numbers
          of={needs}
          specs={{
            min_cpu_cores: "count",
            alarm_temp: { quantity: "temperature", range: [-50, 2000], unset: t.settings.noAlarm },
          }}
          onChange={(needs) => editSettings({ needs })}
        />
        {payload.kind !== "spray" && (
          <Choice
            type="checkbox"
            label={t.settings.repeatable}
            hint={t.settings.repeatableHint}
            checked={settings.repeatable}
            onChange={({ target }) => editSettings({ repeatable: target.checked })}
          />
        )}
      </Group>
    </div>
  );
}
