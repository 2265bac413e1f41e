import { Drone, Shapes, SlidersHorizontal } from "lucide-react";
import { useEffect, useState } from "react";
import { whenSettled } from "../components/Field";
import { Tabs } from "../components/Tabs";
import { listenForKeys } from "../lib/keys";
import { t } from "../messages";
import { useEditor } from "../state/editor";
import { Dock } from "./Dock";
import { FileBar } from "./FileBar";
import { FleetPanel } from "./FleetPanel";
import { planShortcuts } from "./keys";
import { PlanMap } from "./PlanMap";
import { SettingsPanel } from "./SettingsPanel";
import { ShapeList } from "./ShapeList";

const TABS = { shapes: Shapes, flight: SlidersHorizontal, fleet: Drone };
const PANELS = { shapes: ShapeList, flight: SettingsPanel, fleet: FleetPanel };

function SidePanel() {
  const [tab, setTab] = useState<keyof typeof TABS>("shapes");
  useEffect(
    () =>
      useEditor.subscribe(({ selection }, before) => {
        if (selection.features !== before.selection.features && selection.features.length > 0) setTab("shapes");
      }),
    [],
  );
  const Panel = PANELS[tab];
  return (
    <div className="side">
      <Tabs icons={TABS} labels={t.plan.panels} current={tab} onPick={(name) => whenSettled(() => setTab(name))} />
      <Panel />
    </div>
  );
}

export function PlanScreen({ active }: { active: boolean }) {
  useEffect(() => (active ? listenForKeys(planShortcuts) : undefined), [active]);
  return (
    <div className="screen plan-screen" inert={!active}>
      <FileBar />
      <SidePanel />
      <PlanMap />
      <Dock />
    </div>
  );
}
