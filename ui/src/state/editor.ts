import { create } from "zustand";
import type { Feature, Geometry, LatLon, Mission, Settings, Vertex } from "../api/generated";
import { changeVertices, missionVertices, type VertexPath } from "../lib/geometry";
import { back, begin, forward, record, type History } from "../lib/history";
import { t } from "../messages";
import { notify } from "./notices";

/** Shapes by their index. Vertices are selected only within a single shape. */
export interface Selection {
  features: number[];
  vertices: VertexPath[];
}

export const NOTHING: Selection = { features: [], vertices: [] };

interface Editor {
  history: History<Mission>;
  /** The versions that can be had again from a file, the library or a button. */
  kept: WeakSet<Mission>;
  selection: Selection;
  /** Where the map was last asked to go. A marked place gets a pin. */
  focus: { places: LatLon[]; marked: boolean };
  /** Counts saves, since `kept` changes in place. */
  saves: number;
}

// Nothing is rendered from the store until `startEditing` has filled it.
export const useEditor = create<Editor>(() => ({}) as Editor);

export const currentMission = () => useEditor.getState().history.present;
export const useMission = () => useEditor(({ history }) => history.present);
export const useSettings = () => useEditor(({ history }) => history.present.settings);
export const isUnsaved = ({ history, kept }: Editor) => !kept.has(history.present);

/** The index of the selected shape, if just one is. */
export const onlyIndex = ({ selection }: Editor) =>
  selection.features.length === 1 ? selection.features[0] : undefined;
export const onlyFeature = (editor: Editor) => editor.history.present.features[onlyIndex(editor) ?? -1];

export function startEditing(mission: Mission, kept: boolean) {
  useEditor.setState({
    history: begin(mission),
    kept: new WeakSet(kept ? [mission] : []),
    selection: NOTHING,
    focus: { places: missionVertices(mission), marked: false },
    saves: 0,
  });
}

export function noteSaved(mission: Mission) {
  useEditor.setState(({ kept, saves }) => ({ kept: kept.add(mission), saves: saves + 1 }));
}

export const selectFeatures = (features: number[]) => useEditor.setState({ selection: { features, vertices: [] } });
export const showPlaces = (places: LatLon[]) => useEditor.setState({ focus: { places, marked: false } });
export const markPlace = (place: LatLon) => useEditor.setState({ focus: { places: [place], marked: true } });

export function selectVertices(vertices: VertexPath[]) {
  useEditor.setState(({ selection }) => ({ selection: { ...selection, vertices } }));
}

export function edit(change: (mission: Mission) => Mission, gesture?: symbol) {
  useEditor.setState(({ history }) => ({ history: record(history, change(history.present), gesture) }));
}

/** Puts another mission in place of the open one, as a step that can be undone. */
export function replaceMission(mission: Mission) {
  noteSaved(mission);
  selectFeatures([]);
  edit(() => mission);
  showPlaces(missionVertices(mission));
}

function travel(step: (history: History<Mission>) => History<Mission>) {
  const { history: from, selection } = useEditor.getState();
  const history = step(from);
  const [before, after] = [from.present.features, history.present.features];
  // A vertex's index may mean another vertex now, and a feature's another feature.
  const sameList = before.length === after.length;
  useEditor.setState({ history, selection: sameList ? { ...selection, vertices: [] } : NOTHING });
  const common = new Set(before);
  const replaced = !after.some((feature) => common.has(feature)) && from.present.settings !== history.present.settings;
  if (replaced) showPlaces(missionVertices(history.present));
}

export const undo = () => travel(back);
export const redo = () => travel(forward);

export function editSettings(change: Partial<Settings>, gesture?: symbol) {
  edit((mission) => ({ ...mission, settings: { ...mission.settings, ...change } }), gesture);
}

export function editFeatures(indices: number[], change: (feature: Feature) => Feature, gesture?: symbol) {
  const chosen = new Set(indices);
  edit((mission) => {
    const features = mission.features.map((feature, index) => (chosen.has(index) ? change(feature) : feature));
    return features.every((feature, index) => feature === mission.features[index]) ? mission : { ...mission, features };
  }, gesture);
}

export function editGeometry(index: number, change: (geometry: Geometry) => Geometry, gesture?: symbol) {
  editFeatures([index], (feature) => ({ ...feature, geometry: change(feature.geometry) }), gesture);
}

export function editVertices(index: number, paths: VertexPath[], change: (vertex: Vertex) => Vertex) {
  editGeometry(index, (geometry) => changeVertices(geometry, paths, change));
}

export function addFeatures(added: Feature[], gesture?: symbol) {
  edit((mission) => ({ ...mission, features: mission.features.concat(added) }), gesture);
}

/** Deletes the vertices, or the whole shapes if no vertex is named. */
export function remove({ features, vertices }: Selection) {
  const [index = -1] = features;
  const geometry = currentMission().features[index]?.geometry;
  if (!geometry) return;
  if (vertices.length === 0 || geometry.kind === "point") {
    const gone = new Set(features);
    selectFeatures([]);
    edit((mission) => ({ ...mission, features: mission.features.filter((_, at) => !gone.has(at)) }));
    return;
  }
  const smaller = changeVertices(geometry, vertices, () => null);
  if (smaller === geometry) {
    notify({ tone: "warning", topic: "edit", title: t.shapes.tooFewVertices });
    return;
  }
  selectFeatures([index]);
  editGeometry(index, () => smaller);
}
