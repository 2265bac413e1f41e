import { FileUp } from "lucide-react";
import { create } from "zustand";
import { transport } from "../api/client";
import { t } from "../messages";
import { notifyFailure } from "../state/notices";
import { takeFiles } from "./files";

const useHovering = create(() => false);

export function watchFiles() {
  transport.watchDrops({
    hovering: (over) => useHovering.setState(over),
    dropped: takeFiles,
    failed: (error) => notifyFailure("file", t.files.openFailed, error),
  });
}

export function DropTarget() {
  if (!useHovering()) return null;
  return (
    <div className="drop-target empty">
      <FileUp />
      <h2>{t.files.dropHere}</h2>
    </div>
  );
}
