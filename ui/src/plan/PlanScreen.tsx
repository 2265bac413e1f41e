import { Shapes, SlidersHorizontal } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "../components/Button";
import { settleFields } from "../components/Field";
import { t } from "../messages";
import { redo, remove, select, undo, useEditor } from "../state/editor";
import { FileBar } from "./FileBar";
import { openMission, saveMission } from "./files";
import { isForPage } from "./keys";
import { PlanMap } from "./PlanMap";
import { Rehearse } from "./Rehearse";
import { SettingsPanel } from "./SettingsPanel";
import { ShapeList } from "./ShapeList";
import { Summary } from "./Summary";

function shortcut(event: KeyboardEvent): (() => void) | undefined {
  if (document.querySelector("dialog[open]")) return;
  const command = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : null;
  if (command === "s") return saveMission;
  if (command === "o") return openMission;
  const { selection, tool } = useEditor.getState();
  if (!isForPage(event) || tool) return;
  if (command === "z") return event.shiftKey ? redo : undo;
  if (command === "y") return redo;
  if (event.key === "Escape" && selection) return () => select(null);
  if (event.key === "Delete" && selection) return () => remove(selection);
}

function onKeyDown(event: KeyboardEvent) {
  const action = shortcut(event);
  if (action) event.preventDefault();
  action?.();
}

const TABS = [
  ["shapes", Shapes],
  ["settings", SlidersHorizontal],
] as const;

function SidePanel() {
  const [tab, setTab] = useState<"shapes" | "settings">("shapes");
  const show = (name: typeof tab) => {
    if (settleFields()) setTab(name);
  };
  return (
    <aside className="side">
      <div className="tabs">
        {TABS.map(([name, icon]) => (
          <Button key={name} icon={icon} look="quiet" aria-current={tab === name} onClick={() => show(name)}>
            {t[name].title}
          </Button>
        ))}
      </div>
      {tab === "shapes" ? <ShapeList /> : <SettingsPanel />}
    </aside>
  );
}

export function PlanScreen({ active }: { active: boolean }) {
  useEffect(() => {
    if (!active) return;
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [active]);

  return (
    <div className="screen plan-screen" inert={!active}>
      <FileBar />
      <SidePanel />
      <PlanMap />
      <div className="dock">
        <Summary />
        <Rehearse />
      </div>
    </div>
  );
}
