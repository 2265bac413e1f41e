import { pathsOf } from "../lib/geometry";
import type { Shortcut } from "../lib/keys";
import { onlyFeature, redo, remove, selectFeatures, selectVertices, undo, useEditor } from "../state/editor";
import { cancelSketch, pickTool, takeBack, useSketch, type Tool } from "../state/sketch";
import { showExport } from "./ExportDialog";
import { openMission, saveMission } from "./files";

export const TOOL_KEYS: Record<Tool, string> = {
  waypoint: "R",
  scan: "F",
  corridor: "C",
  orbit: "O",
  launch_site: "L",
  no_fly: "N",
  circle: "Z",
  obstacle: "B",
  fence: "E",
  hole: "H",
  measure: "M",
};

function selectAll() {
  const editor = useEditor.getState();
  const geometry = onlyFeature(editor)?.geometry;
  if (geometry && geometry.kind !== "point") selectVertices(pathsOf(geometry));
  else selectFeatures([...editor.history.present.features.keys()]);
}

function selectLess() {
  const { features, vertices } = useEditor.getState().selection;
  selectFeatures(vertices.length > 0 ? features : []);
}

const DRAWING: Shortcut[] = [
  ["Escape", cancelSketch],
  ["Enter", () => pickTool(null)],
  ["Backspace", takeBack],
  ["Ctrl+Z", takeBack],
];

const SELECTING: Shortcut[] = [
  ["Ctrl+Z", undo],
  ["Ctrl+Y", redo],
  ["Ctrl+Shift+Z", redo],
  ["Ctrl+A", selectAll],
  ["Escape", selectLess],
  ["Delete", () => remove(useEditor.getState().selection)],
];

export const planShortcuts = (): Shortcut[] => [
  ...(useSketch.getState().tool ? DRAWING : SELECTING),
  ...(Object.entries(TOOL_KEYS) as [Tool, string][]).map(([tool, key]): Shortcut => [key, () => pickTool(tool)]),
  ["V", () => pickTool(null)],
  ["G", () => document.querySelector<HTMLElement>("[name=go-to]")?.focus()],
  ["Ctrl+S", saveMission, true],
  ["Ctrl+O", openMission, true],
  ["Ctrl+E", showExport, true],
];
