import { Backpack, BookOpen, Download, FilePlus, FolderOpen, Import, Library, Redo2, Save, Undo2 } from "lucide-react";
import { Button, IconButton } from "../components/Button";
import { Field } from "../components/Field";
import { t } from "../messages";
import { edit, isUnsaved, redo, undo, useEditor } from "../state/editor";
import { useSketch } from "../state/sketch";
import { showExport } from "./ExportDialog";
import { showFieldPack } from "./FieldPackDialog";
import { addFromFile, newMission, openMission, openSample, saveMission } from "./files";
import { showLibrary } from "./LibraryDialog";

const ACTIONS = [
  ["new", FilePlus, newMission],
  ["sample", BookOpen, openSample],
  ["open", FolderOpen, openMission],
  ["add", Import, addFromFile],
  ["save", Save, saveMission],
  ["library", Library, showLibrary],
  ["export", Download, showExport],
  ["field", Backpack, showFieldPack],
] as const;

export function FileBar() {
  const { past, present, future } = useEditor((state) => state.history);
  const unsaved = useEditor(isUnsaved);
  const drawing = useSketch(({ tool }) => tool !== null);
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
      {ACTIONS.map(([name, icon, action]) => (
        <Button key={name} icon={icon} look="quiet" aria-label={t.files[name]} title={t.files[name]} onClick={action}>
          <span>{t.files[name]}</span>
        </Button>
      ))}
      <span className="save-state muted clip">{unsaved && t.files.notSaved}</span>
      <IconButton icon={Undo2} label={t.tools.undo} disabled={drawing || past.length === 0} onClick={undo} />
      <IconButton icon={Redo2} label={t.tools.redo} disabled={drawing || future.length === 0} onClick={redo} />
    </div>
  );
}
