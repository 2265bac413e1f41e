import { BookOpen, ChevronDown, Download, FilePlus, FolderOpen, Import, Redo2, Save, Undo2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "../components/Button";
import { Field } from "../components/Field";
import { t } from "../messages";
import { edit, isUnsaved, redo, undo, useEditor } from "../state/editor";
import { usePreview } from "../state/preview";
import { addFromFile, exportPlan, newMission, openMission, openSample, PLAN_ENDINGS, saveMission } from "./files";

const ACTIONS = [
  [t.files.new, FilePlus, newMission],
  [t.files.sample, BookOpen, openSample],
  [t.files.open, FolderOpen, openMission],
  [t.files.add, Import, addFromFile],
  [t.files.save, Save, saveMission],
] as const;

function ExportMenu() {
  const [open, setOpen] = useState(false);
  const { unplannable } = usePreview();
  return (
    <div
      className="menu"
      onBlur={({ currentTarget, relatedTarget }) => setOpen(open && currentTarget.contains(relatedTarget))}
      onKeyDown={({ key }) => key === "Escape" && setOpen(false)}
    >
      <Button icon={Download} look="quiet" aria-expanded={open} disabled={unplannable} onClick={() => setOpen(!open)}>
        {t.files.export}
        <ChevronDown />
      </Button>
      {open && (
        <div className="floating">
          {PLAN_ENDINGS.map((ending) => (
            <Button
              key={ending}
              look="quiet"
              onClick={() => {
                setOpen(false);
                exportPlan(ending);
              }}
            >
              {t.files.formats[ending]}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

export function FileBar() {
  const { past, present, future } = useEditor((state) => state.history);
  const unsaved = useEditor(isUnsaved);
  const drawing = useEditor((state) => state.tool !== null);
  return (
    <div className="file-bar">
      <Field
        name="mission"
        layout="bare"
        label={t.files.missionName}
        placeholder={t.files.missionName}
        text={present.name}
        onCommit={(name) => edit((mission) => ({ ...mission, name }))}
      />
      {ACTIONS.map(([label, icon, action]) => (
        <Button key={label} icon={icon} look="quiet" onClick={action}>
          {label}
        </Button>
      ))}
      <ExportMenu />
      <span className="save-state muted">{unsaved && t.files.notSaved}</span>
      <IconButton icon={Undo2} label={t.tools.undo} disabled={drawing || past.length === 0} onClick={undo} />
      <IconButton icon={Redo2} label={t.tools.redo} disabled={drawing || future.length === 0} onClick={redo} />
    </div>
  );
}
