import { Plus, Trash2 } from "lucide-react";
import type { AircraftGroup, AircraftProfile } from "../api/generated";
import { Button } from "../components/Button";
import { Field } from "../components/Field";
import { Group } from "../components/Group";
import { Numbers, type Specs } from "../components/Numbers";
import { Select } from "../components/Select";
import { parseNames } from "../lib/parse";
import { t } from "../messages";
import { editSettings, useMission, useSettings } from "../state/editor";
import { prefer, usePreferences } from "../state/preferences";
import { stationInfo } from "../state/session";
import { Kept } from "./Kept";

const PROFILE: Required<Specs<AircraftProfile>> = {
  endurance_s: "minutes",
  swap_s: "seconds",
  top_speed_m_s: "speed",
  acceleration_m_s2: "acceleration",
  climb_m_s: "climb",
  descent_m_s: "climb",
  turn_radius_m: "length",
  tank_l: "volume",
  max_mission_items: "count",
};

interface SensorsProps {
  label: string;
  sensors: string[];
  onChange: (sensors: string[]) => void;
}

export function SensorsField({ label, sensors, onChange }: SensorsProps) {
  const onCommit = (text: string) => onChange(parseNames(text));
  const placeholder = t.fleet.sensorsHint;
  return <Field name="sensors" label={label} placeholder={placeholder} text={sensors.join(", ")} onCommit={onCommit} />;
}

function GroupFields({ group, onChange }: { group: AircraftGroup; onChange: (group: AircraftGroup) => void }) {
  const own = usePreferences(({ aircraft }) => aircraft);
  const named = useMission().features.flatMap(({ name, role }) => (role.kind === "launch_site" && name ? name : []));
  const { count, site } = group;
  // A site that was deleted or renamed stays in the list, since the mission still names it.
  const sites = [...new Set(site === null ? named : [...named, site])];
  return (
    <>
      <Numbers of={group} specs={{ count: { quantity: "count", range: [1, 1000] } }} onChange={onChange} />
      <Select
        name="site"
        label={t.fleet.site}
        value={site ?? ""}
        options={[["", t.fleet.anySite], ...sites.map((name) => [name, name] as const)]}
        onChange={(name) => onChange({ ...group, site: name || null })}
      />
      <Field name="type" label={t.fleet.type} text={group.name} onCommit={(name) => onChange({ ...group, name })} />
      <Kept
        label={t.fleet.keptTypes}
        current={{ ...group, count: 1, site: null }}
        own={own}
        onPick={(type) => onChange({ ...type, count, site })}
        onKeep={(aircraft) => prefer({ aircraft })}
      />
      <SensorsField
        label={t.fleet.sensors}
        sensors={group.sensors}
        onChange={(sensors) => onChange({ ...group, sensors })}
      />
      <Numbers of={group.profile} specs={PROFILE} onChange={(profile) => onChange({ ...group, profile })} />
    </>
  );
}

export function FleetPanel() {
  const { fleet } = useSettings();
  const before = (index: number) => fleet.slice(0, index).reduce((sum, { count }) => sum + count, 0);
  return (
    <div className="settings">
      {fleet.map((group, index) => (
        <Group key={index} title={t.fleet.group(before(index) + 1, before(index + 1), group.name)} open>
          <GroupFields group={group} onChange={(changed) => editSettings({ fleet: fleet.with(index, changed) })} />
          {fleet.length > 1 && (
            <Button icon={Trash2} onClick={() => editSettings({ fleet: fleet.toSpliced(index, 1) })}>
              {t.fleet.remove}
            </Button>
          )}
        </Group>
      ))}
      <Button icon={Plus} onClick={() => editSettings({ fleet: fleet.concat(stationInfo().default_settings.fleet) })}>
        {t.fleet.add}
      </Button>
    </div>
  );
}
