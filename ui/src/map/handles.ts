import L from "leaflet";
import type { Geometry, LatLon } from "../api/generated";
import { onGlobe, rings, type VertexPath } from "../lib/geometry";
import type { Chart } from "./chart";

// Geoman's edit mode makes a marker for every vertex, in quadratic time, and knows nothing of height
// references. These handles edit the mission itself, and exist only where they can be told apart.

const MOST = 400;
const VERTEX_GAP_PX = 9;
const MIDDLE_GAP_PX = 44;

export interface HandleActions {
  pick: (path: VertexPath) => void;
  insert: (path: VertexPath, gesture: symbol) => void;
  move: (path: VertexPath, to: LatLon, gesture: symbol) => void;
  remove: (path: VertexPath) => void;
  dragging: (now: boolean) => void;
}

interface Spot {
  path: VertexPath;
  at: L.LatLng;
  /** Halfway along an edge, where a vertex would be inserted. */
  middle: boolean;
}

function spots({ map, place }: Chart, geometry: Geometry): Spot[] {
  const view = map.getBounds();
  const found: Spot[] = [];
  rings(geometry).forEach((vertices, ring) => {
    const places = vertices.map(place);
    let last: L.Point | undefined;
    places.forEach((at, index) => {
      const pixel = map.project(at);
      if (view.contains(at) && (!last || last.distanceTo(pixel) >= VERTEX_GAP_PX)) {
        found.push({ path: { ring, index }, at, middle: false });
        last = pixel;
      }
      const next = places[geometry.kind === "polygon" ? (index + 1) % places.length : index + 1];
      if (!next || map.project(next).distanceTo(pixel) < MIDDLE_GAP_PX) return;
      const halfway = L.latLngBounds(at, next).getCenter();
      if (view.contains(halfway)) found.push({ path: { ring, index: index + 1 }, at: halfway, middle: true });
    });
  });
  const stride = Math.ceil(found.length / MOST);
  return found.filter((_, index) => index % stride === 0);
}

/** Handles for the part of a shape that is in view. */
export function handles(chart: Chart, geometry: Geometry, picked: VertexPath | undefined, actions: HandleActions) {
  return spots(chart, geometry).map(({ path, at, middle }) => {
    const isPicked = picked?.ring === path.ring && picked.index === path.index;
    const className = `handle ${middle ? "middle" : isPicked ? "vertex picked" : "vertex"}`;
    const marker = L.marker(at, {
      icon: L.divIcon({ className, iconSize: [22, 22] }),
      draggable: true,
      keyboard: false,
      zIndexOffset: middle ? 1000 : 2000,
    });
    const gesture = Symbol();
    const take = () => {
      if (middle) actions.insert(path, gesture);
      actions.pick(path);
    };
    return marker
      .on("click", take)
      .on("contextmenu", ({ originalEvent }) => {
        originalEvent.preventDefault();
        if (!middle) actions.remove(path);
      })
      .on("dragstart", () => {
        actions.dragging(true);
        marker.getElement()?.classList.remove("middle");
        take();
      })
      .on("drag", () => {
        const { lat, lng } = marker.getLatLng();
        actions.move(path, onGlobe(lat, lng), gesture);
      })
      .on("dragend", () => actions.dragging(false));
  });
}
