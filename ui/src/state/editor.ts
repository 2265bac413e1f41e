import { create } from "zustand";
import type { Feature, Geometry, LatLon, Mission, Settings } from "../api/generated";
import { missionVertices, removeVertex, type VertexPath } from "../lib/geometry";
import { back, begin, forward, record, type History } from "../lib/history";
import { roleFor } from "../lib/roles";
import { t } from "../messages";
import { notify } from "./notices";

export type DrawTool = "waypoint" | "scan" | "no_fly" | "launch_site";

export interface Selection {
  feature: number;
  vertex?: VertexPath;
}

interface Editor {
  history: History<Mission>;
  /** The versions that can be had again from a file or a button. */
  kept: WeakSet<Mission>;
  /** The version last written to a file. */
  saved: Mission | null;
  selection: Selection | null;
  /** Without one, clicks select. */
  tool: DrawTool | null;
  /** Where the map was last asked to go. A marked place gets a pin. */
  focus: { places: LatLon[]; marked: boolean };
  /** The sortie that the pointer is on in the timeline. */
  highlight: number | null;
}

// Nothing is rendered from the store until `startEditing` has filled it.
export const useEditor = create<Editor>(() => ({}) as Editor);

export const currentMission = () => useEditor.getState().history.present;
export const useMission = () => useEditor(({ history }) => history.present);
export const isUnsaved = ({ history, kept, saved }: Editor) => history.present !== saved && !kept.has(history.present);

export function startEditing(mission: Mission, kept: boolean) {
  useEditor.setState({
    history: begin(mission),
    kept: new WeakSet(kept ? [mission] : []),
    saved: null,
    selection: null,
    tool: null,
    focus: { places: missionVertices(mission), marked: false },
    highlight: null,
  });
}

export const select = (selection: Selection | null) => useEditor.setState({ selection });
export const pickTool = (tool: DrawTool | null) => useEditor.setState(tool ? { tool, selection: null } : { tool });
export const showPlaces = (places: LatLon[]) => useEditor.setState({ focus: { places, marked: false } });
export const markPlace = (place: LatLon) => useEditor.setState({ focus: { places: [place], marked: true } });

export function edit(change: (mission: Mission) => Mission, gesture?: symbol) {
  useEditor.setState(({ history }) => ({ history: record(history, change(history.present), gesture) }));
}

/** Puts another mission in place of the open one, as a step that can be undone. */
export function replaceMission(mission: Mission) {
  useEditor.getState().kept.add(mission);
  useEditor.setState({ selection: null, tool: null });
  edit(() => mission);
  showPlaces(missionVertices(mission));
}

function travel(step: (history: History<Mission>) => History<Mission>) {
  const { history: from, selection } = useEditor.getState();
  const history = step(from);
  const [before, after] = [from.present.features, history.present.features];
  // A vertex's index may mean another vertex now, and a feature's another feature.
  const sameList = before.length === after.length;
  useEditor.setState({ history, selection: selection && sameList ? { feature: selection.feature } : null });
  const common = new Set(before);
  const replaced = !after.some((feature) => common.has(feature)) && from.present.settings !== history.present.settings;
  if (replaced) showPlaces(missionVertices(history.present));
}

export const undo = () => travel(back);
export const redo = () => travel(forward);

export function editSettings(change: Partial<Settings>) {
  edit((mission) => ({ ...mission, settings: { ...mission.settings, ...change } }));
}

export function editFeatures(change: (feature: Feature, index: number) => Feature, gesture?: symbol) {
  edit((mission) => {
    const features = mission.features.map(change);
    return features.every((feature, index) => feature === mission.features[index]) ? mission : { ...mission, features };
  }, gesture);
}

export function editFeature(index: number, change: (feature: Feature) => Feature, gesture?: symbol) {
  editFeatures((feature, at) => (at === index ? change(feature) : feature), gesture);
}

export function editGeometry(index: number, change: (geometry: Geometry) => Geometry, gesture?: symbol) {
  editFeature(index, (feature) => ({ ...feature, geometry: change(feature.geometry) }), gesture);
}

export function addFeatures(added: Feature[]) {
  edit((mission) => ({ ...mission, features: mission.features.concat(added) }));
}

export function addDrawn(tool: DrawTool, geometry: Geometry) {
  const taken = new Set(currentMission().features.map(({ name }) => name));
  let number = 1;
  while (taken.has(t.shapes.numbered(t.tools[tool], number))) number++;
  addFeatures([{ name: t.shapes.numbered(t.tools[tool], number), notes: "", geometry, role: roleFor(tool) }]);
  if (!useEditor.getState().tool) select({ feature: currentMission().features.length - 1 });
}

/** Deletes a vertex, or the whole shape if no vertex is named. */
export function remove({ feature: index, vertex }: Selection) {
  const geometry = currentMission().features[index]?.geometry;
  if (!geometry) return;
  if (!vertex || geometry.kind === "point") {
    select(null);
    edit((mission) => ({ ...mission, features: mission.features.filter((_, at) => at !== index) }));
    return;
  }
  const smaller = removeVertex(geometry, vertex);
  if (smaller === geometry) {
    notify({ tone: "warning", topic: "edit", title: t.shapes.tooFewVertices });
    return;
  }
  select({ feature: index });
  editGeometry(index, () => smaller);
}
