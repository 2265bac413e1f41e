import { create } from "zustand";
import type { Geometry, LatLon, Role } from "../api/generated";
import { LEAST_VERTICES, samePlace, shape } from "../lib/geometry";
import { contains, metresBetween } from "../lib/measure";
import { ROLES } from "../lib/roles";
import { t } from "../messages";
import { addFeatures, currentMission, editGeometry, selectFeatures } from "./editor";
import { notify } from "./notices";

/** What each tool draws. An obstacle is a mast, a line or, once closed, an area. */
export const DRAWS = {
  waypoint: "line",
  scan: "polygon",
  corridor: "line",
  orbit: "circle",
  launch_site: "point",
  no_fly: "polygon",
  circle: "circle",
  obstacle: "any",
  fence: "polygon",
  hole: "polygon",
  measure: "line",
} as const;

export type Tool = keyof typeof DRAWS;

interface Sketch {
  /** Without one, clicks select. */
  tool: Tool | null;
  places: LatLon[];
}

const IDLE: Sketch = { tool: null, places: [] };

/** The shape that is being drawn. It joins the mission, as one step, when it is finished. */
export const useSketch = create(() => IDLE);

export const cancelSketch = () => useSketch.setState(IDLE);
export const takeBack = () => useSketch.setState(({ places }) => ({ places: places.slice(0, -1) }));

export function isEnough({ tool, places }: Sketch): boolean {
  const kind = tool ? DRAWS[tool] : "point";
  return places.length >= (kind === "any" || kind === "circle" ? 1 : LEAST_VERTICES[kind]);
}

function add(tool: Tool, geometry: Geometry | null, role: Role) {
  if (!geometry) return;
  const { features } = currentMission();
  const taken = new Set(features.map(({ name }) => name));
  let number = 1;
  while (taken.has(t.shapes.numbered(t.tools.names[tool], number))) number++;
  addFeatures([{ name: t.shapes.numbered(t.tools.names[tool], number), notes: "", geometry, role }]);
  selectFeatures([features.length]);
}

/** Cuts the hole out of the area around it, preferring one that is flown. False if there is none. */
function cutHole(hole: LatLon[]): boolean {
  const { features } = currentMission();
  const around = features.filter(
    ({ geometry }) => geometry.kind === "polygon" && hole.every((place) => contains(geometry.outer, place)),
  );
  const feature = around.findLast(({ role }) => role.kind === "work") ?? around.at(-1);
  if (!feature) return false;
  const index = features.indexOf(feature);
  editGeometry(index, (area) => (area.kind === "polygon" ? { ...area, holes: [...area.holes, hole] } : area));
  selectFeatures([index]);
  return true;
}

const CIRCLE_RADIUS_M = 100;

function addCircle(tool: "orbit" | "circle", [centre, edge]: LatLon[]) {
  if (!centre) return;
  const radius = edge && { radius_m: Math.max(1, Math.round(metresBetween(centre, edge))) };
  const role: Role =
    tool === "orbit" && ROLES.orbit.kind === "work"
      ? { kind: "work", pattern: { ...ROLES.orbit.pattern, ...radius } }
      : { kind: "no_fly", radius_m: CIRCLE_RADIUS_M, ...radius };
  add(tool, { kind: "point", at: centre }, role);
}

/** Keeps what was drawn, if it is enough for a shape. `closed` says that it was ended on its first point. */
export function finishSketch(closed = false) {
  const sketch = useSketch.getState();
  const { tool, places } = sketch;
  if (tool === "hole" && isEnough(sketch) && !cutHole(places)) {
    notify({ tone: "warning", topic: "edit", title: t.tools.holeOutside });
    return;
  }
  cancelSketch();
  if (!tool || tool === "hole" || tool === "measure") return;
  const free = closed ? "polygon" : places.length > 1 ? "line" : "point";
  if (tool === "orbit" || tool === "circle") addCircle(tool, places);
  else add(tool, shape(tool === "obstacle" ? free : DRAWS[tool], [places]), ROLES[tool]);
}

/** A second click on the last point ends the shape, and one on the first closes it. */
export function addPlace(place: LatLon) {
  const { tool, places } = useSketch.getState();
  if (!tool) return;
  const kind = DRAWS[tool];
  if (samePlace(place, places.at(-1))) {
    if (tool !== "measure" && isEnough({ tool, places })) finishSketch();
  } else if (kind !== "line" && places.length >= LEAST_VERTICES.polygon && samePlace(place, places[0])) {
    finishSketch(true);
  } else {
    useSketch.setState({ places: [...places, place] });
    if (kind === "point" || (kind === "circle" && places.length === 1)) finishSketch();
  }
}

/** Changing tools loses nothing that was drawn. */
export function pickTool(tool: Tool | null) {
  finishSketch();
  useSketch.setState({ tool, places: [] });
  if (tool) selectFeatures([]);
}
